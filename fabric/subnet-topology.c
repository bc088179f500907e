// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A subnet, as the topology that the ledger goes by. */
#include "fabric/subnet.h"

static bool is_switch(const struct tg_subnet_node *node)
{
	return node->type == TG_NODE_SWITCH;
}

static uint32_t index_of(const struct tg_topology *topology, const struct tg_subnet_node *node)
{
	return is_switch(node) ? tg_topology_find(topology, node->ports[0].guid) : TG_NOWHERE;
}

static void add_switch(struct tg_topology *topology, const struct tg_subnet_node *node)
{
	const struct tg_switch added = { .guid = node->ports[0].guid,
					 .node_guid = node->guid,
					 .ports = node->last_port + 1,
					 .extended_speeds = node->ports[0].extended_speeds,
					 .extended_info = node->ports[0].extended_info };

	tg_topology_add_switch(topology, &added);
}

static struct tg_topology *make_switches(const struct tg_subnet *subnet)
{
	struct tg_topology *topology;
	uint32_t switches = 0, ports = 0;

	TG_EACH_SUBNET_NODE (subnet, node) {
		switches += is_switch(node);
		ports += is_switch(node) ? node->last_port + 1 : 0;
	}
	topology = tg_topology_new(switches, ports, 0);
	if (!topology)
		return NULL;
	TG_EACH_SUBNET_NODE (subnet, node)
		if (is_switch(node))
			add_switch(topology, node);
	tg_topology_sort(topology);
	return topology;
}

static void add_channels(struct tg_topology *topology, const struct tg_subnet_node *node)
{
	struct tg_switch *sw = &topology->switches[index_of(topology, node)];

	TG_EACH_SUBNET_PORT (node, port) {
		const struct tg_subnet_port *peer = port->peer;
		const uint32_t to = peer ? index_of(topology, peer->node) : TG_NOWHERE;

		topology->channels[sw->first + port->number].cabled = peer;
		topology->channels[sw->first + port->number].disabled = port->disabled;
		if (to != TG_NOWHERE) {
			tg_topology_link(topology, sw->first + port->number,
					 topology->switches[to].first + peer->number, 0);
		} else if (peer) {
			sw->adapters++;
			sw->hosts += !tg_subnet_is_internal(port);
		}
	}
}

static void add_nodes(struct tg_topology *topology, const struct tg_subnet *subnet)
{
	if (!TG_TAKE(&topology->arena, topology->nodes, g_hash_table_size(subnet->by_guid) + 1))
		return;
	TG_EACH_SUBNET_NODE (subnet, node)
		for (unsigned int number = 0; number <= node->last_port; number++) {
			const struct tg_subnet_port *port = &node->ports[number];

			if (port->guid && g_hash_table_lookup(subnet->by_guid, &port->guid) == port)
				topology->nodes[topology->node_count++] = (struct tg_node){
					tg_subnet_describe(port),
					is_switch(node) ? node->last_port : number, port->has_sm,
					!is_switch(node) && port->peer &&
						tg_subnet_is_internal(port),
					node->vendor
				};
		}
}

/* Each link comes up once. */
static void add_link(struct tg_topology *topology, const struct tg_subnet_port *port)
{
	const struct tg_subnet_port *peer = port->peer;
	struct tg_found_link link = { { tg_subnet_id(port) },
				      .active = port->state == TG_PORT_ACTIVE };

	if (peer ? !tg_subnet_is_first_end(port) : !tg_subnet_leads_to_silence(port))
		return;
	if (peer) {
		link.ends[1] = tg_subnet_id(peer);
		link.active &= peer->state == TG_PORT_ACTIVE;
	}
	if (peer && peer->training.speed)
		link.training = tg_training_of_link(port->training, peer->training);
	topology->links[topology->link_count++] = link;
}

static void add_links(struct tg_topology *topology, const struct tg_subnet *subnet)
{
	uint32_t ports = 1;

	TG_EACH_SUBNET_NODE (subnet, node)
		ports += node->last_port;
	if (!TG_TAKE(&topology->arena, topology->links, ports))
		return;
	TG_EACH_SUBNET_NODE (subnet, node)
		TG_EACH_SUBNET_PORT (node, port)
			add_link(topology, port);
}

/* Directed routes start at our own port, which takes the SM's place. */
static void locate_origin(struct tg_topology *topology, const struct tg_subnet_port *own)
{
	const struct tg_subnet_port *entrance = own && !is_switch(own->node) ? own->peer : own;

	if (!entrance)
		return;
	topology->sm_switch = index_of(topology, entrance->node);
	topology->sm_port = entrance == own ? 0 : own->number;
}

struct tg_topology *tg_subnet_topology(const struct tg_subnet *subnet, bool names, bool links)
{
	struct tg_topology *topology = make_switches(subnet);

	if (!topology)
		return NULL;
	TG_EACH_SUBNET_NODE (subnet, node)
		if (is_switch(node))
			add_channels(topology, node);
	locate_origin(topology, subnet->origin);
	topology->complete = true;
	if (names)
		add_nodes(topology, subnet);
	if (links)
		add_links(topology, subnet);
	if (topology->arena.failed)
		tg_topology_free(g_steal_pointer(&topology));
	return topology;
}
