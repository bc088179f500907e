/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Changes the trees of one block of multicast groups while they carry traffic. Old and new branches
 * together can make a loop, so all that are to go are cut first, and only then are the others
 * joined. An image of the block has, for each channel, a bit for each group that leaves by it.
 */
#ifndef ROUTE_GRAFT_H
#define ROUTE_GRAFT_H

#include "route/tree.h"

#define TG_GROUPS 32 /* in a block */
#define TG_PIECE 16 /* ports of a switch that one SMP sets for a block */

struct tg_graft {
	struct tg_trees trees;
	uint32_t moved; /* the groups in which the two images differ */

	/* By channel. */
	uint32_t *before;
	uint32_t *after;
	bool *tree;
	/* By switch: a bit for each piece that has yet to be sent. */
	uint32_t *unsent;
};

/* With the first fields of `trees` set. */
void tg_graft_init(struct tg_graft *graft, struct tg_arena *arena);

/* Once `before` is read. Returns the groups that cross an avoided link. */
uint32_t tg_graft_begin(struct tg_graft *graft);

/* Moves one group's tree in `after`, if it can. */
void tg_graft_move(struct tg_graft *graft, unsigned int group);

/* Each takes `before` one step nearer to `after`, and notes the pieces that change. */
void tg_graft_cut(struct tg_graft *graft);
void tg_graft_join(struct tg_graft *graft);

/* Each group's ports in that piece of `before`. */
void tg_graft_piece(const struct tg_graft *graft, uint32_t at, unsigned int piece,
		    uint16_t ports[TG_GROUPS]);

#endif
