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
#include "route/walk.h"
#include "route/wish.h"

/* A switch's way to the LID, once it has one. */
struct tg_way {
	uint32_t exit;
	uint32_t hosts; /* whose packets pass through it, by the ways that are chosen so far */
	struct tg_quality quality;
	struct tg_quality old_quality;
	uint8_t hops; /* TG_FAR until then */
	uint8_t mtu;
	uint8_t worst; /* enum tg_avoid, of its links */
	uint8_t old_mtu; /* whatever is old is of the engine's way */
	uint8_t old_worst;
	bool overloaded; /* the engine's way */
	bool needed;
	bool taken; /* it is in the column */
	bool bound; /* to the engine's port */
};

/* The routes that the ways of one search add to a channel. */
struct tg_shift {
	uint32_t search;
	int32_t routes;
};

struct tg_detour {
	const struct tg_fabric *fabric;
	struct tg_turns *turns;
	const uint8_t *avoid; /* by channel: enum tg_avoid */
	const uint64_t *routes; /* by channel, with the engine's column for this LID */
	const bool *impaired; /* by switch: some link of it is avoided */
	bool overloads; /* some channel is `overloaded` */
	uint64_t peak; /* the most that any channel has in the engine's tables */
	const bool *overloaded; /* by channel: the engine's own routes may leave it too */
	bool reconnect; /* switches that the engine has left without a route to the SM get one */

	/* For each LID. */
	uint32_t lid;
	const struct tg_walk *before; /* of the engine's column */
	const uint8_t *hints[2]; /* columns whose ports are the next choices after the engine's */
	bool balancing; /* a hint gives way to a port whose way is less loaded */
	bool hinted; /* set if some hosts have followed a hint, whatever its load */
	bool *pinned; /* by switch: it must keep the engine's entry */

	struct tg_way *ways;
	uint32_t *open; /* the switches that may need another way */
	uint32_t open_count;
	struct tg_shift *shifts; /* by channel */
	uint32_t search;
};

/* With the first fields set. */
void tg_detour_init(struct tg_detour *detour, struct tg_arena *arena);

/* Each new turn is allowed by itself. Whether they are together is for the caller to check. */
void tg_detour_find(struct tg_detour *detour, uint8_t *column);

#endif
