/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What goes with each of the SM's own routings. For the thread that sweeps. */
#ifndef CORE_ROUTE_REROUTE_H
#define CORE_ROUTE_REROUTE_H

#include "core/state.h"

/* As tg_core_sweep_stage(). */
bool tg_reroute_note(struct tg_core *core, enum tg_sweep_stage stage,
		     const struct tg_engine *engine);

#endif
