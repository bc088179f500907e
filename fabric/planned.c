// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "fabric/planned.h"

static void add_planned_node(struct tg_inventory *inventory, const struct tg_node *node)
{
	struct tg_known_node *known = tg_inventory_node(inventory, node->port.id.guid);

	if (!known)
		tg_inventory_add_node(inventory, node);
	else if (tg_known_is_switch(known))
		known->node.last_port = MAX(known->node.last_port, node->last_port);
}

/* NULL without room. */
static struct tg_known_cable *add_planned_cable(struct tg_inventory *inventory,
						const struct tg_cable_spec *spec)
{
	struct tg_known_cable *cable = tg_inventory_cable(inventory, spec->ends[0]);

	if (!cable || cable != tg_inventory_cable(inventory, spec->ends[1]))
		cable = tg_inventory_add_cable(inventory, *spec);
	if (!cable) {
		inventory->unlearned++;
		return NULL;
	}
	inventory->planned += !cable->spec.planned;
	cable->spec.planned = true;
	cable->spec.planned_gigabits = spec->planned_gigabits;
	return cable;
}

static bool is_made_up(const struct tg_known_cable *cable)
{
	return tg_is_made_up(cable->spec.ends[0].guid) || tg_is_made_up(cable->spec.ends[1].guid);
}

/* A cable that the plan no longer has stays only if it is there. */
static void leave_plan(struct tg_inventory *inventory, struct tg_known_cable *cable)
{
	if (is_made_up(cable) || (cable->spec.planned && cable->presence != TG_PRESENT)) {
		tg_inventory_drop_cable(inventory, cable);
		return;
	}
	inventory->planned -= cable->spec.planned;
	cable->spec.planned = false;
	cable->spec.planned_gigabits = 0;
}

void tg_inventory_follow_plan(struct tg_inventory *inventory, const struct tg_inventory_list *plan)
{
	g_autoptr(GHashTable) kept = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < plan->nodes->len; i++)
		add_planned_node(inventory, &g_array_index(plan->nodes, struct tg_node, i));
	for (guint i = 0; i < plan->cables->len; i++)
		g_hash_table_add(kept, add_planned_cable(inventory,
							 &g_array_index(plan->cables,
									struct tg_cable_spec, i)));
	for (uint32_t slot = 0; slot < inventory->cables.high; slot++)
		if (!g_hash_table_contains(kept, tg_known_cable_at(inventory, slot)))
			leave_plan(inventory, tg_known_cable_at(inventory, slot));
}
