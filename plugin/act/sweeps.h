/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Asks OpenSM for the sweeps that our traps and disables call for. */
#ifndef PLUGIN_ACT_SWEEPS_H
#define PLUGIN_ACT_SWEEPS_H

#include "plugin/osm/osm.h"

#include "cable/sweeps.h"

/* NULL without memory. */
struct tg_sweeper *tg_sweeper_new(osm_opensm_t *osm);
void tg_sweeper_free(struct tg_sweeper *sweeper);

/* Unless it is `ordered`, sweep_on_trap FALSE has it wait for a sweep with another cause. */
void tg_sweeper_want(struct tg_sweeper *sweeper, enum tg_sweep sweep, bool ordered);

/* The same for a heavy sweep that begins after a change at that time. */
void tg_sweeper_want_afresh(struct tg_sweeper *sweeper, tg_time change, bool ordered);

/* For the worker: asks for the sweep that is due. Returns when it should run again. */
tg_time tg_sweeper_run(struct tg_sweeper *sweeper);

/* For OpenSM's sweeping thread, at each stage of a heavy sweep. */
void tg_sweeper_note(struct tg_sweeper *sweeper, osm_epi_event_id_t stage);

#endif
