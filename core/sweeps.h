/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Asks the SM for the sweeps that our traps and disables call for. */
#ifndef CORE_SWEEPS_H
#define CORE_SWEEPS_H

#include "core/state.h"

/* Unless it is `ordered`, sweep_on_trap FALSE has it wait for a sweep with another cause. */
void tg_sweeper_want(struct tg_core *core, enum tg_sweep sweep, bool ordered);

/* The same for a heavy sweep that begins after a change at that time. */
void tg_sweeper_want_after(struct tg_core *core, tg_time change, bool ordered);

/* For the worker: asks for the sweep that is due. Returns when it should run again. */
tg_time tg_sweeper_run(struct tg_core *core);

/* Returns whether the sweep is a heavy one of ours, for which cached routes will not do. */
bool tg_sweeper_note(struct tg_core *core, enum tg_sweep_stage stage);

#endif
