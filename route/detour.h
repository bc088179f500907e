/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Finds one LID's ways round the avoided links. A switch whose route crosses none keeps its entry,
 * unless detours have overloaded that route. The others get a way from the destination outwards: no
 * slower or more heavily weighted than the engine's if there is any, and of equal length if there
 * is any. The engine's own port comes first unless that overloads a link, then the one that the
 * entry had, and then the least loaded.
 */
#ifndef ROUTE_DETOUR_H
#define ROUTE_DETOUR_H

#include "route/turns.h"
#include "route/ways.h"

struct tg_detour {
	struct tg_ways ways;
	struct tg_turns *turns;
	uint64_t peak; /* the most routes that any channel has in the engine's tables */
	bool reconnect; /* as for tg_ways_begin() */

	/* For each LID. */
	const uint8_t *hints[2]; /* columns whose ports are the next choices after the engine's */
	bool balancing; /* a hint gives way to a port whose way is less loaded */
	bool hinted; /* set if some hosts have followed a hint, whatever its load */
	bool *pinned; /* by switch: it must keep the engine's entry */
};

/* With `turns` and the first fields of `ways` set. */
void tg_detour_init(struct tg_detour *detour, struct tg_arena *arena);

/* Each new turn is allowed by itself. Whether they are together is for the caller to check. */
void tg_detour_find(struct tg_detour *detour, uint32_t lid, uint8_t *column);

#endif
