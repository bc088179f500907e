/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Goes through the blocks of multicast groups whenever the avoided links or the trees have changed:
 * moves the trees that cross one, and counts what is left. For the router, with no lock held.
 *
 * OpenSM's tables get each step before it is sent. If OpenSM sends blocks of its own meanwhile, or
 * one of ours fails, it is asked to route those groups afresh.
 */
#ifndef PLUGIN_STEER_MULTICAST_H
#define PLUGIN_STEER_MULTICAST_H

#include "plugin/osm/wire.h"
#include "plugin/steer/routing.h"

/* Zeroed at first, but for the first three fields. */
struct tg_multicast {
	struct tg_routing *routing;
	struct tg_wire *wire;
	struct tg_wakeup *wakeup;

	struct tg_model *model; /* held: that of the last pass */
	uint64_t changes; /* the steering's, and OpenSM's Sets, as that began */
	uint64_t sets;
	enum {
		TG_PASS_OVER,
		TG_PASS_READING,
		TG_PASS_MOVING,
		TG_PASS_CUTTING,
		TG_PASS_JOINING,
	} step;
	unsigned int block;
	uint32_t crossing; /* its groups that have yet to be tried */
	uint64_t sets_at_read;
	bool failed;
	bool out[TG_MULTICAST_SLOTS];
	uint32_t raised[TG_MULTICAST_SLOTS]; /* the switch whose top that SMP sets, or TG_NOWHERE */
};

/* Under the lock of routing.h: notes in the model whether its count of trees is out of date. */
void tg_multicast_review(struct tg_multicast *multicast, struct tg_model *model);

/* Takes a step if it can. `model` is the present one, or NULL. Returns when to take the next. */
tg_time tg_multicast_run(struct tg_multicast *multicast, struct tg_model *model);

#endif
