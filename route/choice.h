/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Which avoidance requests routing grants. Orders come first, and then noisy links, the worst
 * first, while each switch with hosts keeps its share of uplinks and a path to the others.
 */
#ifndef ROUTE_CHOICE_H
#define ROUTE_CHOICE_H

#include "fabric/topology.h"
#include "route/avoidance.h"

struct tg_avoidances {
	const struct tg_avoidance *list;
	uint32_t count;
	unsigned int min_uplinks; /* per cent */
};

struct tg_choice {
	const struct tg_topology *topology;
	bool every_switch; /* keeps a link: nue crashes on a switch that it cannot reach */
	unsigned int min_uplinks;
	/* By channel. */
	uint8_t *avoid; /* enum tg_avoid */
	uint8_t *obstacles; /* enum tg_obstacle, if the link's request is refused */
	/* By switch. */
	struct tg_uplinks *uplinks;
	uint32_t *group;
	uint32_t *bridges;
	bool *wanted;
	struct tg_candidate *candidates;
};

void tg_choice_init(struct tg_choice *choice, const struct tg_topology *topology,
		    struct tg_arena *arena);

/* Among near equals, a link goes first if its request `was_granted`, or it is in `avoided`. */
void tg_choice_make(struct tg_choice *choice, const struct tg_avoidances *avoidances,
		    const uint8_t *avoided);

/* Counts each switch's uplinks without drained and disabled links, and perhaps a dry run's. */
void tg_uplinks_count(const struct tg_topology *topology, const struct tg_avoidances *avoidances,
		      bool dry_run_disabled, struct tg_uplinks *uplinks);

static inline bool tg_uplinks_suffice(struct tg_uplinks uplinks, unsigned int min_uplinks)
{
	return uplinks.kept * 100 >= uplinks.total * min_uplinks;
}

#endif
