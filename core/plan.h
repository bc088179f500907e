/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Holds the plan, and finds its ports again whenever the nodes have changed. */
#ifndef CORE_PLAN_H
#define CORE_PLAN_H

#include "core/state.h"
#include "plan/resolve.h"

/* As in struct tg_backend. */
void tg_plan_set(struct tg_core *core, struct tg_plan *plan);

/* The inventory has to be told of the plan again. */
void tg_plan_outdate(struct tg_core *core);

/* Under the discovery's lock, once the names are updated. NULL if the last one still holds. */
struct tg_resolution *tg_plan_follow(struct tg_core *core, const struct tg_topology *topology);

#endif
