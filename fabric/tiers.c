// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "fabric/tiers.h"

bool tg_subnet_leads_to_host(const struct tg_subnet_port *port)
{
	return port->peer && !tg_subnet_is_switch(port->peer) && !tg_subnet_is_internal(port);
}

static bool is_neighbor(const struct tg_subnet_node *node, const struct tg_subnet_node *other)
{
	TG_EACH_SUBNET_PORT (node, port)
		if (port->peer && port->peer->node == other)
			return true;
	return false;
}

static bool has_neighbors_of(const struct tg_subnet_node *leaf, const struct tg_subnet_node *node)
{
	TG_EACH_SUBNET_PORT (node, port)
		if (tg_subnet_is_switch(port->peer) && !is_neighbor(leaf, port->peer->node))
			return false;
	return true;
}

/* A leaf whose hosts are all off is two steps from a host, like a top switch, but hangs from
 * another leaf's spines. */
static bool is_idle_leaf(GHashTable *tiers, const struct tg_subnet_node *node)
{
	TG_EACH_SUBNET_PORT (node, port) {
		if (!tg_subnet_is_switch(port->peer))
			continue;
		TG_EACH_SUBNET_PORT (port->peer->node, down)
			if (tg_subnet_is_switch(down->peer) &&
			    tg_tier_of(tiers, down->peer->node) == 1 &&
			    has_neighbors_of(down->peer->node, node))
				return true;
		break;
	}
	return false;
}

static void add_tier(GHashTable *tiers, GPtrArray *queue, const struct tg_subnet_node *node,
		     unsigned int tier)
{
	if (tg_tier_of(tiers, node))
		return;
	g_hash_table_insert(tiers, (void *)node, GUINT_TO_POINTER(tier));
	g_ptr_array_add(queue, (void *)node);
}

GHashTable *tg_find_tiers(const struct tg_subnet *subnet)
{
	g_autoptr(GPtrArray) queue = g_ptr_array_new();
	GHashTable *tiers = g_hash_table_new(NULL, NULL);

	TG_EACH_SUBNET_NODE (subnet, node)
		TG_EACH_SUBNET_PORT (node, port)
			if (tg_subnet_is_switch(port) && tg_subnet_leads_to_host(port))
				add_tier(tiers, queue, node, 1);
	for (guint i = 0; i < queue->len; i++) {
		const struct tg_subnet_node *node = queue->pdata[i];
		const unsigned int tier = tg_tier_of(tiers, node);

		if (tier == 3 && is_idle_leaf(tiers, node)) {
			g_hash_table_insert(tiers, (void *)node, GUINT_TO_POINTER(1));
			continue;
		}
		TG_EACH_SUBNET_PORT (node, port)
			if (tg_subnet_is_switch(port->peer))
				add_tier(tiers, queue, port->peer->node, tier + 1);
	}
	return tiers;
}
