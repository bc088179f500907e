/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Who sends what of a plan that is made during a sweep: OpenSM, or the rollout. */
#ifndef ROUTE_SWEEP_H
#define ROUTE_SWEEP_H

#include "route/steering.h"

/*
 * After tg_steering_start() and any planning: takes `rollout.held` to the plan, for OpenSM to send
 * in any order. A column stays for the rollout if that could make a loop of it, and the loop would
 * be our doing: we have moved its entries or marked a link now, or did so `before`, which may be
 * NULL.
 */
void tg_steering_follow_routing(struct tg_steering *steering, const struct tg_steering *before);

/* The same if the unicast cache has spared the engine its run: all is left for the rollout. */
void tg_steering_follow_cache(struct tg_steering *steering, const struct tg_avoidances *avoidances);

#endif
