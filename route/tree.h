/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Moves a multicast group's tree off the avoided links. A tree is a flag for each channel that the
 * group's packets leave by, those to its members too.
 */
#ifndef ROUTE_TREE_H
#define ROUTE_TREE_H

#include "route/turns.h"
#include "route/avoidance.h"

struct tg_trees {
	const struct tg_topology *topology;
	struct tg_turns *turns;
	const uint8_t *avoid; /* by channel: enum tg_avoid */

	/* By channel. */
	uint8_t *barred;
	bool *draft;
	/* By switch. */
	bool *member;
	bool *joined;
	uint8_t *radius; /* it is at least this far from some member */
	uint8_t *hops;
	uint32_t *queue;
};

/* With the first three fields set. */
void tg_trees_init(struct tg_trees *trees, struct tg_arena *arena);

/*
 * Replaces the tree by a shortest one that has the same members, better links, at least its MTU and
 * no new credit loop, and no slower link if it can. Its turns then stay for good. False if the tree
 * is left as it is.
 */
bool tg_trees_move(struct tg_trees *trees, bool *tree);

#endif
