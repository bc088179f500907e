// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What it would take to avoid some more links, worked out on a plan of its own. */

#include "route/plan.h"

static uint64_t routes_with(struct tg_detour_plan *plan, const uint8_t *avoid, const uint8_t *held,
			    const bool *links)
{
	uint64_t routes = 0;

	if (tg_engine_takes_detours(&plan->topology->engine))
		tg_detour_plan_avoid(plan, avoid, false);
	while (tg_detour_plan_next(plan, held))
		continue;
	for (uint32_t channel = 0; channel < plan->topology->channel_count; channel++)
		routes += links[channel] ? tg_detour_plan_routes(plan, channel) : 0;
	return routes;
}

/* `last_block` is by switch: the last that has changed, from 1. */
static void count_changes(const struct tg_detour_plan *plan, const uint8_t *before,
			  uint32_t *last_block, struct tg_impact *impact)
{
	const struct tg_topology *topology = plan->topology;

	for (uint32_t lid = 0; lid < topology->lid_count; lid++) {
		const size_t start = tg_column_at(topology, lid);

		for (uint32_t at = 0; at < topology->switch_count; at++) {
			if (before[start + at] == plan->table[start + at])
				continue;
			impact->entries++;
			impact->switches += !last_block[at];
			impact->blocks += last_block[at] != lid / TG_BLOCK + 1;
			last_block[at] = lid / TG_BLOCK + 1;
		}
	}
}

bool tg_impact_of(const struct tg_topology *topology, const uint8_t *avoid_now,
		  const uint8_t *avoid, const bool *links, struct tg_impact *impact)
{
	const size_t size = tg_column_at(topology, topology->lid_count);
	struct tg_detour_plan *plan = tg_detour_plan_new(topology);
	struct tg_arena arena = { .failed = !plan };
	uint32_t *last_block;
	uint8_t *before;

	*impact = (struct tg_impact){ 0 };
	TG_TAKE(&arena, before, size);
	TG_TAKE(&arena, last_block, topology->switch_count);
	if (plan && !arena.failed) {
		impact->routes = routes_with(plan, avoid_now, topology->table, links);
		memcpy(before, plan->table, size);
		impact->routes_left = routes_with(plan, avoid, before, links);
		count_changes(plan, before, last_block, impact);
	}
	tg_detour_plan_free(plan);
	tg_arena_clear(&arena);
	return !arena.failed;
}
