/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Hands the ledger the changes of state that OpenSM's own sweeps read or make on switch ports. */
#ifndef PLUGIN_SENSE_READINGS_H
#define PLUGIN_SENSE_READINGS_H

#include "plugin/sense/audits.h"

/* NULL without memory. */
struct tg_readings *tg_readings_new(struct tg_core *core, struct tg_audits *audits);
void tg_readings_free(struct tg_readings *readings);

/* As the plugin is created, for good. */
void tg_readings_hook(struct tg_readings *readings);

/* For OpenSM's sweeper, at each stage of a heavy sweep. */
void tg_readings_note(struct tg_readings *readings, osm_epi_event_id_t stage);

/* For the worker. Returns when it should run again. */
tg_time tg_readings_run(struct tg_readings *readings);

#endif
