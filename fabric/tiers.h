/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* How far each switch is from the hosts. */
#ifndef FABRIC_TIERS_H
#define FABRIC_TIERS_H

#include "fabric/subnet.h"

/* The port may be NULL. */
static inline bool tg_subnet_is_switch(const struct tg_subnet_port *port)
{
	return port && port->node->type == TG_NODE_SWITCH;
}

/* An aggregation node is no host. */
bool tg_subnet_leads_to_host(const struct tg_subnet_port *port);

GHashTable *tg_find_tiers(const struct tg_subnet *subnet);

/* From 1 for a leaf; 0 if it has none. */
static inline unsigned int tg_tier_of(GHashTable *tiers, const struct tg_subnet_node *node)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(tiers, node));
}

#endif
