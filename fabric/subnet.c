// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "fabric/subnet.h"

#include <string.h>

#include "fabric/labels.h"

static void free_node(void *data)
{
	struct tg_subnet_node *node = data;

	for (unsigned int number = 0; number <= node->last_port; number++) {
		g_free(node->ports[number].reading);
		g_free(node->ports[number].last_peer);
	}
	g_free(node);
}

struct tg_subnet *tg_subnet_new(void)
{
	struct tg_subnet *subnet = g_new(struct tg_subnet, 1);

	*subnet = (struct tg_subnet){ g_ptr_array_new_with_free_func(free_node),
				      g_hash_table_new(g_int64_hash, g_int64_equal),
				      g_hash_table_new(g_int64_hash, g_int64_equal),
				      g_string_chunk_new(4096), NULL };
	return subnet;
}

void tg_subnet_free(struct tg_subnet *subnet)
{
	if (!subnet)
		return;
	g_ptr_array_unref(subnet->nodes);
	g_hash_table_unref(subnet->by_guid);
	g_hash_table_unref(subnet->by_node_guid);
	g_string_chunk_free(subnet->ids);
	g_free(subnet);
}

struct tg_subnet_node *tg_subnet_add(struct tg_subnet *subnet, enum tg_node_type type,
				     uint8_t last_port)
{
	struct tg_subnet_node *node =
		g_malloc0(sizeof(*node) + (last_port + 1) * sizeof(node->ports[0]));

	node->type = type;
	node->index = subnet->nodes->len;
	node->last_port = last_port;
	for (unsigned int number = 0; number <= last_port; number++)
		node->ports[number] = (struct tg_subnet_port){ node, .number = number };
	g_ptr_array_add(subnet->nodes, node);
	return node;
}

/* Only switches pass a directed route on. */
void tg_subnet_find_entrances(struct tg_subnet *subnet)
{
	g_autoptr(GPtrArray) queue = g_ptr_array_new();
	struct tg_subnet_node *first = subnet->origin->node;

	g_ptr_array_add(queue, first);
	for (guint i = 0; i < queue->len; i++) {
		struct tg_subnet_node *node = queue->pdata[i];

		TG_EACH_SUBNET_PORT (node, port) {
			struct tg_subnet_node *far = port->peer ? port->peer->node : NULL;

			if (!far || far->type != TG_NODE_SWITCH || far->entrance || far == first ||
			    (node->type != TG_NODE_SWITCH && port != subnet->origin))
				continue;
			far->entrance = port->peer;
			g_ptr_array_add(queue, far);
		}
	}
}

void tg_subnet_index(struct tg_subnet *subnet)
{
	TG_EACH_SUBNET_NODE (subnet, node) {
		g_hash_table_replace(subnet->by_node_guid, &node->guid, node);
		for (unsigned int number = 0; number <= node->last_port; number++)
			if (node->ports[number].guid)
				g_hash_table_replace(subnet->by_guid, &node->ports[number].guid,
						     &node->ports[number]);
	}
}

void tg_subnet_mark_shared_names(struct tg_subnet *subnet)
{
	g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);

	TG_EACH_SUBNET_NODE (subnet, node) {
		struct tg_subnet_node *first = g_hash_table_lookup(by_name, node->name);

		if (!first)
			g_hash_table_insert(by_name, node->name, node);
		else if (first->guid != node->guid)
			first->name_shared = true;
	}
	TG_EACH_SUBNET_NODE (subnet, node)
		node->name_shared =
			((struct tg_subnet_node *)g_hash_table_lookup(by_name, node->name))
				->name_shared;
}

struct tg_subnet_port *tg_subnet_find_of_node(const struct tg_subnet *subnet, struct tg_port_id id)
{
	struct tg_subnet_node *node = g_hash_table_lookup(subnet->by_node_guid, &id.guid);

	return node && id.number <= node->last_port ? &node->ports[id.number] : NULL;
}

struct tg_subnet_port *tg_subnet_find(const struct tg_subnet *subnet, struct tg_port_id id)
{
	struct tg_subnet_port *port = g_hash_table_lookup(subnet->by_guid, &id.guid);

	if (!port || port->node->type != TG_NODE_SWITCH)
		return port && port->number == id.number ? port : NULL;
	return id.number <= port->node->last_port ? &port->node->ports[id.number] : NULL;
}

/* The chips of a chassis are "MF0;core:CS8500/L02/U1" and so on. */
static bool share_chassis(const char *one, const char *other)
{
	const char *slot = strchr(one, '/');

	return g_str_has_prefix(one, "MF") && slot && strchr(slot + 1, '/') &&
	       !strncmp(one, other, slot + 1 - one);
}

bool tg_subnet_is_internal(const struct tg_subnet_port *port)
{
	const struct tg_subnet_node *a = port->node, *b = port->peer->node;

	return (a->type == TG_NODE_SWITCH || b->type == TG_NODE_SWITCH) && a != b &&
	       (a->in_switch || b->in_switch ||
		(a->system_guid && a->system_guid == b->system_guid) ||
		share_chassis(a->name, b->name));
}

struct tg_port tg_subnet_describe(const struct tg_subnet_port *port)
{
	struct tg_port described = { tg_subnet_id(port),
				     port->node->guid,
				     tg_subnet_end_port(port)->lid,
				     tg_subnet_end_port(port)->lmc,
				     .type = port->node->type,
				     .name_shared = port->node->name_shared };

	memcpy(described.name, port->node->name, sizeof(described.name));
	described.panel = tg_panel_of(&described, port->node->last_port, port->node->vendor);
	return described;
}

void tg_subnet_snapshot(const struct tg_subnet *subnet, struct tg_port_id id,
			struct tg_port_snapshot *snapshot)
{
	const struct tg_subnet_port *port = tg_subnet_find(subnet, id);

	*snapshot = (struct tg_port_snapshot){ .port.id = id };
	if (!port)
		return;
	*snapshot = (struct tg_port_snapshot){ tg_subnet_describe(port), .linked = port->peer,
					       port->disabled, port->state };
	if (port->peer)
		snapshot->peer = tg_subnet_describe(port->peer);
	else if (port->last_peer)
		snapshot->peer = *port->last_peer;
}

bool tg_subnet_route(const struct tg_subnet *subnet, const struct tg_subnet_port *port,
		     struct tg_route *route)
{
	const struct tg_subnet_port *in =
		port->node->type == TG_NODE_SWITCH ? port->node->entrance : port;
	uint8_t backwards[TG_MOST_HOPS];

	route->length = 0;
	if (!subnet->origin || tg_subnet_end_port(port) == subnet->origin)
		return subnet->origin;
	for (; in && in->peer && route->length < TG_MOST_HOPS; in = in->peer->node->entrance) {
		backwards[route->length++] = in->peer->number;
		if (tg_subnet_end_port(in->peer) != subnet->origin)
			continue;
		for (unsigned int i = 0; i < route->length; i++)
			route->ports[i] = backwards[route->length - 1 - i];
		return true;
	}
	return false;
}

static void remember(const struct tg_subnet *subnet, struct tg_subnet_port *port,
		     const struct tg_port *peer)
{
	const struct tg_subnet_port *now = tg_subnet_find(subnet, peer->id);

	if (!peer->id.guid || (now && now->peer))
		return;
	port->last_peer = g_new(struct tg_port, 1);
	*port->last_peer = now ? tg_subnet_describe(now) : *peer;
	if (!now)
		port->last_peer->lid = 0; /* it may be another's by now */
}

void tg_subnet_remember(struct tg_subnet *subnet, const struct tg_subnet *before)
{
	struct tg_port_snapshot snapshot;

	TG_EACH_SUBNET_NODE (subnet, node)
		TG_EACH_SUBNET_PORT (node, port) {
			if (port->peer)
				continue;
			tg_subnet_snapshot(before, tg_subnet_id(port), &snapshot);
			remember(subnet, port, &snapshot.peer);
		}
}
