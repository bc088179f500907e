/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Brings the switches' tables to the plan, a block at a time. An entry is sent only once all the
 * switches on its new way have confirmed theirs, so no mixture of old and new has a loop or a hole.
 * Blocks with an urgent entry go first.
 */
#ifndef ROUTE_ROLLOUT_H
#define ROUTE_ROLLOUT_H

#include "route/plan.h"

struct tg_block {
	uint32_t at;
	uint32_t number;
	uint8_t ports[TG_BLOCK];
};

struct tg_rollout {
	const struct tg_detour_plan *plan;
	uint8_t *held; /* the table as the switches have last confirmed it */

	/* By block: its number times the switches, plus its switch. */
	uint64_t *doubt; /* a bit for each entry that may not be as `held` has it */
	uint64_t *urgent; /* likewise for each that has yet to be sent, and that hosts may need */
	uint8_t *state;
	uint32_t blocks;
	uint32_t cursor;
	uint32_t unfinished;
	uint32_t urgent_count; /* of those */

	bool *unsettled; /* by LID: it may differ from the plan */
};

/* `held` starts zeroed. */
void tg_rollout_init(struct tg_rollout *rollout, const struct tg_detour_plan *plan,
		     struct tg_arena *arena);

/* After the LID's column has changed, in the plan or in `held`. `diff` is the plan's, or NULL. */
void tg_rollout_aim(struct tg_rollout *rollout, uint32_t lid, const struct tg_diff *diff);

/* Somebody else's Set of that block has failed. */
void tg_rollout_distrust(struct tg_rollout *rollout, uint32_t at, uint32_t number);

/* A block that can be sent now, to a switch that is not `busy`. Each must then be finished. */
bool tg_rollout_next(struct tg_rollout *rollout, const bool *busy, struct tg_block *block);
void tg_rollout_finish(struct tg_rollout *rollout, const struct tg_block *block, bool confirmed);

/* The first switch, from that one on, that has yet to confirm its entry; or TG_NOWHERE. */
uint32_t tg_rollout_next_behind(const struct tg_rollout *rollout, uint32_t lid, uint32_t from);

/* None of that switch's blocks is urgent any more. */
void tg_rollout_put_off(struct tg_rollout *rollout, uint32_t at);

static inline uint64_t *tg_rollout_doubt(const struct tg_rollout *rollout, uint32_t at,
					 uint32_t number)
{
	return &rollout->doubt[(size_t)number * rollout->plan->topology->switch_count + at];
}

static inline bool tg_rollout_doubts(const struct tg_rollout *rollout, uint32_t at, uint32_t lid)
{
	return *tg_rollout_doubt(rollout, at, lid / TG_BLOCK) >> lid % TG_BLOCK & 1;
}

#endif
