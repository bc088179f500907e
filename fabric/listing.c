// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "fabric/listing.h"

struct tg_listing tg_listing_empty(void)
{
	return (struct tg_listing){ g_array_new(FALSE, FALSE, sizeof(struct tg_node)),
				    g_array_new(FALSE, FALSE, sizeof(struct tg_listed_cable)) };
}

void tg_listing_clear(struct tg_listing *listing)
{
	g_clear_pointer(&listing->nodes, g_array_unref);
	g_clear_pointer(&listing->cables, g_array_unref);
}

static void list_nodes(GArray *nodes, const struct tg_topology *found, const GArray *expected)
{
	g_autoptr(GHashTable) present = g_hash_table_new(g_int64_hash, g_int64_equal);

	g_array_append_vals(nodes, found->nodes, found->node_count);
	for (uint32_t i = 0; i < found->node_count; i++)
		g_hash_table_add(present, &found->nodes[i].port.id.guid);
	for (guint i = 0; i < expected->len; i++) {
		struct tg_node node = g_array_index(expected, struct tg_node, i);

		node.port.lid = 0;
		if (!g_hash_table_contains(present, &node.port.id.guid))
			g_array_append_val(nodes, node);
	}
}

static void add_cable(GArray *cables, const struct tg_port_id ends[2], enum tg_port_state state)
{
	const struct tg_listed_cable cable = { { ends[0], ends[1] }, state };

	g_array_append_val(cables, cable);
}

void tg_listing_fill(struct tg_listing *listing, const struct tg_topology *found,
		     const struct tg_inventory_list *expected)
{
	g_autoptr(GHashTable) taken = g_hash_table_new(tg_port_key_hash, tg_port_key_equal);

	list_nodes(listing->nodes, found, expected->nodes);
	for (struct tg_found_link *link = found->links; link < found->links + found->link_count;
	     link++) {
		if (!link->ends[1].guid)
			continue;
		add_cable(listing->cables, link->ends,
			  link->active ? TG_PORT_ACTIVE : TG_PORT_INIT);
		g_hash_table_add(taken, &link->ends[0]);
		g_hash_table_add(taken, &link->ends[1]);
	}
	for (guint i = 0; i < expected->cables->len; i++) {
		const struct tg_port_id *ends =
			g_array_index(expected->cables, struct tg_cable_spec, i).ends;

		if (!g_hash_table_contains(taken, &ends[0]) &&
		    !g_hash_table_contains(taken, &ends[1]))
			add_cable(listing->cables, ends, TG_PORT_DOWN);
	}
}

static void add_node(struct tg_subnet *subnet, const struct tg_node *listed)
{
	const struct tg_port *port = &listed->port;
	struct tg_subnet_node *node =
		tg_subnet_add(subnet, port->type, MAX(listed->last_port, port->id.number));
	struct tg_subnet_port *end =
		&node->ports[port->type == TG_NODE_SWITCH ? 0 : port->id.number];

	node->guid = tg_node_guid(port);
	node->vendor = listed->vendor;
	/* The stored inventory has only its name to go by. */
	node->in_switch =
		listed->in_switch || (!port->lid && strstr(port->name, "Aggregation Node"));
	memcpy(node->name, port->name, sizeof(node->name));
	end->guid = port->id.guid;
	end->lid = port->lid;
	end->lmc = port->lmc;
	end->has_sm = listed->has_sm;
}

struct tg_subnet *tg_listing_subnet(const struct tg_listing *listing)
{
	struct tg_subnet *subnet = tg_subnet_new();

	for (guint i = 0; i < listing->nodes->len; i++)
		add_node(subnet, &g_array_index(listing->nodes, struct tg_node, i));
	tg_subnet_index(subnet);
	for (guint i = 0; i < listing->cables->len; i++) {
		const struct tg_listed_cable *cable =
			&g_array_index(listing->cables, struct tg_listed_cable, i);
		struct tg_subnet_port *one = tg_subnet_find(subnet, cable->ends[0]),
				      *other = tg_subnet_find(subnet, cable->ends[1]);

		if (!one || !other || one == other || one->peer || other->peer || !one->number ||
		    !other->number)
			continue;
		one->peer = other;
		other->peer = one;
		one->state = other->state = cable->state;
	}
	return subnet;
}
