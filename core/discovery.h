/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Hands the ledger the topology that the SM's sweeps find, and the SM's own role. */
#ifndef CORE_DISCOVERY_H
#define CORE_DISCOVERY_H

#include "core/state.h"

void tg_discovery_note(struct tg_core *core, enum tg_sweep_stage stage);

/* For our threads: brings the ledger up to date. */
void tg_discovery_follow(struct tg_core *core);

/* Has the last sweep held against the inventory again, which has changed since. */
void tg_discovery_repeat(struct tg_core *core);

/* For the worker: the same, and it acts on a change of role. */
void tg_discovery_run(struct tg_core *core);

#endif
