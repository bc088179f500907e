/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * What one LID's column changes against the engine's. It shares nothing with the search that made
 * the column, and so can check it.
 */
#ifndef ROUTE_DIFF_H
#define ROUTE_DIFF_H

#include "route/turns.h"

struct tg_diff {
	const struct tg_topology *topology;
	const struct tg_destination *address;
	const uint8_t *own, *column;

	uint32_t *switches; /* those whose packets meet an entry that differs */
	uint32_t count;
	uint32_t *channels; /* those that their hosts' packets now take, each once */
	uint32_t channel_count;

	uint32_t *seen; /* by switch: the last pass that has listed it */
	uint32_t pass;
};

void tg_diff_init(struct tg_diff *diff, const struct tg_topology *topology, struct tg_arena *arena);

/* Any column will do, also one with loops. It must stay as it is while the diff is used. */
void tg_diff_find(struct tg_diff *diff, uint32_t lid, const uint8_t *column);

/* Whether that is one of `switches`, and no route between hosts passes through it. */
bool tg_diff_has_no_hosts(const struct tg_diff *diff, uint32_t at);

/* Whether every switch whose packets arrive by the engine's column has them arrive by this. */
bool tg_diff_keeps_routes(const struct tg_diff *diff);

/* Changes the count of routes on each channel from the engine's column to this, or with -1 back. */
void tg_diff_shift_routes(const struct tg_diff *diff, uint64_t *routes, int sign);

/* Takes all its turns, or none: then it returns the channel into a refused one. Else TG_NOWHERE. */
uint32_t tg_diff_take_turns(const struct tg_diff *diff, struct tg_turns *turns);
void tg_diff_drop_turns(const struct tg_diff *diff, struct tg_turns *turns);

#endif
