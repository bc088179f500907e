// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Makes the fabric to simulate from a dump. */
#include "tools/cli/input.h"
#include "tools/demo/fabric.h"

#define MAX_NODES 20000
#define MAX_PORTS 500000
#define NAME_BYTES 64

static struct tg_sim_node *copy_node(const struct tg_subnet_node *from)
{
	const enum tg_sim_kind adapter = from->router ? TG_SIM_ROUTER : TG_SIM_HOST;
	struct tg_sim_node *node = tg_sim_add_node(
		from->type == TG_NODE_SWITCH ? TG_SIM_SWITCH : adapter, from->last_port);

	node->id = g_intern_string(from->id);
	node->guid = from->guid;
	node->name = g_strndup(from->name, NAME_BYTES);
	for (unsigned int number = 0; number <= from->last_port; number++) {
		node->ports[number].guid = from->ports[number].guid;
		node->ports[number].lid = from->ports[number].lid;
	}
	return node;
}

static struct tg_sim_port *copy_of(GHashTable *copies, const struct tg_subnet_port *port)
{
	return &((struct tg_sim_node *)g_hash_table_lookup(copies, port->node))
			->ports[port->number];
}

void tg_sim_read_dump(const char *path)
{
	struct tg_subnet *subnet = tg_read_dump((struct tg_dump){ path, MAX_NODES, MAX_PORTS, 0 });
	g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);

	tg_sim.speed = "4xQDR"; /* ibsim knows none above HDR */
	TG_EACH_SUBNET_NODE (subnet, node)
		g_hash_table_insert(copies, node, copy_node(node));
	TG_EACH_SUBNET_NODE (subnet, node)
		TG_EACH_SUBNET_PORT (node, port)
			if (port->peer)
				copy_of(copies, port)->peer = copy_of(copies, port->peer);
	if (subnet->origin) {
		tg_sim.origin_node = subnet->origin->node->guid;
		tg_sim.origin_port = subnet->origin->guid;
	}
	tg_subnet_free(subnet);
}
