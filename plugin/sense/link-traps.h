/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Has a switch inspected for each trap 128, and takes those that OpenSM is not to sweep for. */
#ifndef PLUGIN_SENSE_LINK_TRAPS_H
#define PLUGIN_SENSE_LINK_TRAPS_H

#include "plugin/core.h"

/* NULL without memory. */
struct tg_link_traps *tg_link_traps_new(struct tg_core *core);
void tg_link_traps_free(struct tg_link_traps *traps);

/* As the plugin is created, for good. */
void tg_link_traps_hook(struct tg_link_traps *traps);

/* For OpenSM's sweeper, at each stage of a heavy sweep. */
void tg_link_traps_note(struct tg_link_traps *traps, osm_epi_event_id_t stage);

/*
 * For the worker: whether one of OpenSM's own SMPs has failed since a trap was taken, or just
 * before, with no new sweep between. OpenSM may then have lost nodes that are there.
 */
bool tg_link_traps_spoiled_sweep(struct tg_link_traps *traps);

#endif
