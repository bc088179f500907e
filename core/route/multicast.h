/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Goes through the blocks of multicast groups whenever the avoided links or the trees have changed:
 * moves the trees that cross one, and counts what is left. For the router, with no lock held.
 *
 * The SM's tables get each step before it is sent. If the SM sends blocks of its own meanwhile, or
 * one of ours fails, it is asked to route those groups afresh.
 */
#ifndef CORE_ROUTE_MULTICAST_H
#define CORE_ROUTE_MULTICAST_H

#include "core/state.h"

/* Under the routing lock: notes in the model whether its count of trees is out of date. */
void tg_multicast_review(struct tg_core *core, struct tg_model *model);

/* Takes a step if it can. `model` is the present one, or NULL. Returns when to take the next. */
tg_time tg_multicast_run(struct tg_core *core, struct tg_model *model);

#endif
