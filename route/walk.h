/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Follows one LID's entries from every switch. Any column will do, also one with loops. */
#ifndef ROUTE_WALK_H
#define ROUTE_WALK_H

#include "fabric/topology.h"

/* All by switch, but for `order`. */
struct tg_walk {
	uint8_t *hops; /* TG_FAR if its packets do not arrive */
	uint32_t *exit; /* the channel that they leave by; TG_NOWHERE at the last switch */
	uint32_t *next; /* the switch that it leads to */
	uint32_t *order; /* those whose packets arrive, each after its next */
	uint32_t count;
	uint32_t *hosts; /* how many hosts' packets pass through it, its own too */
};

void tg_walk_init(struct tg_walk *walk, const struct tg_topology *topology, struct tg_arena *arena);
void tg_walk_follow(struct tg_walk *walk, const struct tg_topology *topology, const uint8_t *column,
		    uint32_t lid);

/* How many routes between hosts cross the channel's link, in either direction. */
uint32_t tg_walk_crossings(const struct tg_walk *walk, const struct tg_topology *topology,
			   uint32_t channel);

/* Whether every switch whose packets arrive in `before` has them arrive in `after`. */
bool tg_walk_keeps_routes(const struct tg_walk *before, const struct tg_walk *after);

/* Whether either end of the channel's link sends the LID over it. */
static inline bool tg_column_uses(const struct tg_topology *topology, const uint8_t *column,
				  uint32_t channel)
{
	const struct tg_channel *out = &topology->channels[channel];

	return column[out->from] == out->port || column[out->to] == out->far_port;
}

#endif
