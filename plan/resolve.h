/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Finds the ports that a plan's rows mean. */
#ifndef PLAN_RESOLVE_H
#define PLAN_RESOLVE_H

#include "fabric/directory.h"
#include "fabric/inventory.h"
#include "plan/plan.h"

struct tg_planned_cable {
	struct tg_port_id ends[2]; /* in the order of the row */
	const struct tg_plan_row *row;
	bool unchecked; /* the host that is plugged in has no name yet, and is taken on trust */
};

struct tg_resolution {
	struct tg_inventory_list list; /* each cable once, and the nodes that may not be there */
	GHashTable *by_port; /* from either end to its struct tg_planned_cable */
	GPtrArray *cables;
	struct tg_plan_problems problems; /* besides those of the plan itself */
};

/*
 * The topology has its links, and the directory has its nodes. A node that only the plan has gets a
 * made-up GUID. A file that matches no node adds no cable. The result points into the plan.
 */
struct tg_resolution *tg_plan_resolve(const struct tg_plan *plan,
				      const struct tg_directory *directory,
				      const struct tg_topology *topology);
void tg_resolution_free(struct tg_resolution *resolution);

/* NULL if the plan has none at that port. */
static inline const struct tg_planned_cable *
tg_resolution_find(const struct tg_resolution *resolution, struct tg_port_id port)
{
	return g_hash_table_lookup(resolution->by_port, &port);
}

#endif
