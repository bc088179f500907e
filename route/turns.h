/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The channel dependency graph. A turn is a path into a switch and out of it again, and a cycle of
 * turns is a credit loop. The engine's turns always stay, so that its routes can return.
 */
#ifndef ROUTE_TURNS_H
#define ROUTE_TURNS_H

#include "fabric/topology.h"

struct tg_turns {
	const struct tg_topology *topology;
	uint32_t *first; /* by channel: where the turns from it begin, one for each next port */
	uint16_t *uses;
	uint32_t count;
	bool refusals; /* some of `uses` say TG_TURN_REFUSED */
	bool looped; /* the engine's own turns make a credit loop */

	/* By channel. */
	uint32_t *component; /* the same for channels that the engine has on one credit loop */
	uint32_t *level; /* it never falls along a turn */
	uint32_t *queue;
	bool *queued;
};

#define TG_TURN_FIXED UINT16_MAX
#define TG_TURN_REFUSED (UINT16_MAX - 1)

/* Fix the engine's turns, and seal. Either fails beyond TG_MOST_TURNS or the memory. */
bool tg_turns_init(struct tg_turns *turns, const struct tg_topology *topology,
		   struct tg_arena *arena);
bool tg_turns_seal(struct tg_turns *turns);

static inline uint16_t *tg_turn(const struct tg_turns *turns, uint32_t in, uint32_t out)
{
	return &turns->uses[turns->first[in] + turns->topology->channels[out].port];
}

static inline void tg_turns_fix(struct tg_turns *turns, uint32_t in, uint32_t out)
{
	*tg_turn(turns, in, out) = TG_TURN_FIXED;
}

/* Whether the turn would put no channel on a credit loop with one that it shares none with. */
bool tg_turns_allow(struct tg_turns *turns, uint32_t in, uint32_t out);

/* Counts one more use of the turn, if it is allowed, or one less. */
bool tg_turns_take(struct tg_turns *turns, uint32_t in, uint32_t out);
void tg_turns_drop(struct tg_turns *turns, uint32_t in, uint32_t out);

/* A refusal is remembered until then, though the turns that caused it may have been dropped. */
void tg_turns_forget_refusals(struct tg_turns *turns);

#endif
