/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Takes traps and readings from the SM's threads, and leaves what may wait to the worker. */
#ifndef CORE_OBSERVE_H
#define CORE_OBSERVE_H

#include "core/state.h"

void tg_observer_init(struct tg_core *core);
void tg_observer_note(struct tg_core *core, enum tg_sweep_stage stage);

/* For the worker. Returns when it should run again. */
tg_time tg_observer_run(struct tg_core *core);

#endif
