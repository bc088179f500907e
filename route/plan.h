/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The tables as they should be: the engine's, with detours. A LID's column changes only after a
 * check of the whole of it: no switch loses its route, and there is no new credit loop.
 */
#ifndef ROUTE_PLAN_H
#define ROUTE_PLAN_H

#include "route/detour.h"
#include "route/diff.h"
#include "route/walk.h"
#include "fabric/topology.h"
#include "route/avoidance.h"

struct tg_detour_plan {
	const struct tg_topology *topology;
	uint8_t *table;
	uint8_t *first_choice; /* the first port that each moved entry got, or 0 */
	struct tg_turns turns;
	bool incomplete; /* the engine has left some pair of hosts without a route */

	struct tg_obstructions obstructions;

	/* By channel. */
	uint64_t *routes; /* between hosts, one for each LID of the destination */
	uint64_t *balanced; /* its routes as the last round began */
	uint32_t *suspects;

	/* By LID. */
	bool *moved;
	bool *due;
	bool *uneven; /* its detours may be on busier links than they need be */
	unsigned int round; /* the first is for those that are due, and the others for the uneven */
	uint32_t next; /* in this round */

	struct tg_detour detour;
	struct tg_diff diff;
	struct tg_walk walk;
	struct tg_arena arena;
};

/* With no link avoided. NULL beyond the limits or the memory. The fabric must outlast it. */
struct tg_detour_plan *tg_detour_plan_new(const struct tg_topology *topology);
void tg_detour_plan_free(struct tg_detour_plan *plan);

/* `avoid` is by channel, and the same both ways. For `reconnect`, see tg_ways_begin(). */
void tg_detour_plan_avoid(struct tg_detour_plan *plan, const uint8_t *avoid, bool reconnect);

/*
 * Plans one LID that this concerns, and returns it; or 0. It prefers the ports in table `held`.
 * `diff` is then that of the LID's column.
 */
uint32_t tg_detour_plan_next(struct tg_detour_plan *plan, const uint8_t *held);

static inline bool tg_detour_plan_is_done(const struct tg_detour_plan *plan)
{
	return plan->next == plan->topology->lid_count;
}

/* Over the channel's link, both ways. */
static inline uint64_t tg_detour_plan_routes(const struct tg_detour_plan *plan, uint32_t channel)
{
	return plan->routes[channel] + plan->routes[plan->topology->channels[channel].back];
}

/* All three are by channel; `links` flags one direction of each. False without memory. */
bool tg_impact_of(const struct tg_topology *topology, const uint8_t *avoid_now,
		  const uint8_t *avoid, const bool *links, struct tg_impact *impact);

#endif
