/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Hands the ledger what OpenSM's sweeps find: the links, switches that were reset, and its role. */
#ifndef PLUGIN_SENSE_DISCOVERY_H
#define PLUGIN_SENSE_DISCOVERY_H

#include "plugin/core.h"

/* NULL without memory. */
struct tg_discovery *tg_discovery_new(struct tg_core *core);
void tg_discovery_free(struct tg_discovery *discovery);

/* As the plugin is created, for good. */
void tg_discovery_hook(struct tg_discovery *discovery);

/* For OpenSM's sweeper, at each stage of a heavy sweep. */
void tg_discovery_note(struct tg_discovery *discovery, osm_epi_event_id_t stage);

/* For our threads: brings the ledger up to date. */
void tg_discovery_follow(struct tg_discovery *discovery);

/* For the worker: whether mastership was lost, and runs were ended, since it last asked. */
bool tg_discovery_lost_mastership(struct tg_discovery *discovery);

/* Likewise: whether a standby has become master, and has ended its first sweep. */
bool tg_discovery_took_over(struct tg_discovery *discovery);

#endif
