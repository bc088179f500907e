/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Hands traps 129, 130 and 131 to the ledger. Unless we only observe, OpenSM never sees them. */
#ifndef PLUGIN_SENSE_TRAPS_H
#define PLUGIN_SENSE_TRAPS_H

#include "plugin/core.h"

/* NULL without memory. */
struct tg_traps *tg_traps_new(struct tg_core *core);
void tg_traps_free(struct tg_traps *traps);

/* As the plugin is created, for good. Other traps go on to OpenSM. */
void tg_traps_hook(struct tg_traps *traps);

/* As `try_take` in plugin/osm/shortcut.h, with the traps as its context. */
bool tg_traps_try_take(void *context, const osm_madw_t *madw);

/* For the worker: tells of the traps that acted on no port. */
void tg_traps_tell_rejects(struct tg_traps *traps, struct tg_log *log);

#endif
