/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Our copy of one routing of OpenSM's, and how far we have taken the switches from it. */
#ifndef PLUGIN_STEER_MODEL_H
#define PLUGIN_STEER_MODEL_H

#include <stdatomic.h>

#include "cable/routability.h"
#include "plugin/osm/tables.h"
#include "route/graft.h"
#include "route/outcome.h"

/* Whoever holds it may read `terrain` and the fabric. The rest is under the lock of routing.h. */
struct tg_model {
	atomic_uint holders;
	struct tg_terrain terrain;
	struct tg_topology *topology;
	struct osm_routing_engine *engine;
	struct tg_steering *steering;

	bool *unwritten; /* by block, as in the rollout: OpenSM's tables have yet to get it */
	bool any_unwritten;
	uint64_t mended; /* see plugin/steer/directed.h */

	struct tg_graft graft; /* the router's */
	struct tg_graft rebuilt; /* for a tree that OpenSM has just built */
	struct tg_multicast_state multicast;
	uint32_t *image; /* to compare with */

	struct tg_arena arena;
};

/* It takes the fabric over, even if it fails: with NULL, beyond the limits or the memory. */
struct tg_model *tg_model_new(struct tg_topology *topology, struct osm_routing_engine *engine);

/* Both take NULL. The last to drop it frees it. */
struct tg_model *tg_model_hold(struct tg_model *model);
void tg_model_drop(struct tg_model *model);

void tg_model_note_block(struct tg_model *model, const struct tg_block *block);

/* Gives OpenSM the blocks that were noted. The caller holds the subnet lock for writing. */
void tg_model_write_back(struct tg_model *model, osm_opensm_t *osm);

/* Whether routes are to keep off any link. */
bool tg_model_avoids(const struct tg_model *model);

#endif
