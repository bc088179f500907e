/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Finds one LID's ways round the avoided links. A switch whose route crosses none keeps its entry.
 * The others get a way from the destination outwards: one of equal length if there is any, by the
 * engine's own port if that will do, or else by the least loaded.
 */
#ifndef ROUTE_DETOUR_H
#define ROUTE_DETOUR_H

#include "route/turns.h"
#include "route/walk.h"
#include "route/wish.h"

/* A switch's way to the LID, once it has one. */
struct tg_way {
	uint32_t exit;
	uint32_t load; /* of its channels together */
	uint8_t hops; /* TG_FAR until then */
	uint8_t mtu;
	uint8_t worst; /* enum tg_avoid, of its links */
	uint8_t old_mtu; /* these two are of the engine's way */
	uint8_t old_worst;
	bool needed;
	bool taken; /* it is in the column */
	bool bound; /* to the engine's port */
};

struct tg_detour {
	const struct tg_fabric *fabric;
	struct tg_turns *turns;
	const uint8_t *avoid; /* by channel: enum tg_avoid */
	const uint32_t *load; /* by channel: the LIDs that hosts send over it */
	bool reconnect; /* switches that the engine has left without a route to the SM get one */

	/* For each LID. */
	uint32_t lid;
	const struct tg_walk *before; /* of the engine's column */
	const uint8_t *hints[2]; /* columns whose ports are the next choices after the engine's */
	bool *pinned; /* by switch: it must keep the engine's entry */

	struct tg_way *ways;
	uint32_t *open; /* the switches that may need another way */
	uint32_t open_count;
};

/* With the first fields set. */
void tg_detour_init(struct tg_detour *detour, struct tg_arena *arena);

/* Each new turn is allowed by itself. Whether they are together is for the caller to check. */
void tg_detour_find(struct tg_detour *detour, uint8_t *column);

#endif
