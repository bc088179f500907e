/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Our copy of one of the SM's routings, and how far we have taken the switches from it. */
#ifndef CORE_ROUTE_MODEL_H
#define CORE_ROUTE_MODEL_H

#include <stdatomic.h>

#include "core/sm.h"
#include "route/graft.h"
#include "route/outcome.h"

/* Whoever holds it may read the topology. The rest is under the lock of core/route/routing.h. */
struct tg_model {
	atomic_uint holders;
	uint32_t routing; /* which of the SM's it is */
	struct tg_topology *topology;
	struct tg_steering *steering;
	bool *unwritten; /* by block, as in the rollout: the SM's tables have yet to get it */
	bool any_unwritten;
	uint64_t mended; /* the steering's `changes` plus one, when directed routes were mended */
	struct tg_graft graft; /* the router's */
	struct tg_graft rebuilt; /* for a tree that the SM has just built */
	struct tg_multicast_state multicast;
	uint32_t *image; /* to compare with */
	struct tg_arena arena;
};

/* The least that has to be copied under the SM's lock, from which a model can be made later. */
struct tg_routing_copy {
	struct tg_topology *topology; /* its table is not filled yet */
	uint8_t *rows; /* the table of each switch in turn */
};

void tg_routing_copy_clear(struct tg_routing_copy *copy);

/*
 * For a topology with its table, or NULL. It takes that over, even if it fails: with NULL, beyond
 * the limits or the memory.
 */
struct tg_model *tg_model_new(struct tg_topology *topology);

/* Both take NULL. The last to drop it frees it. */
struct tg_model *tg_model_hold(struct tg_model *model);
void tg_model_drop(struct tg_model *model);

void tg_model_note_block(struct tg_model *model, const struct tg_block *block);

/* Whether routes are to keep off any link. */
bool tg_model_avoids(const struct tg_model *model);

/*
 * The SM reaches each node by the directed route that its last discovery happened to find. This
 * says whether there are links to take those routes off, since a flapping one causes no discovery.
 */
bool tg_model_has_routes_to_mend(const struct tg_model *model);

#endif
