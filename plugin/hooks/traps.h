/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Hands traps 128 to 131 to the core. OpenSM sees 129, 130 and 131 only if we merely observe. */
#ifndef PLUGIN_HOOKS_TRAPS_H
#define PLUGIN_HOOKS_TRAPS_H

#include "plugin/state.h"

/* As the plugin is created, for good. Other traps go on to OpenSM. */
void tg_traps_hook(struct tg_plugin *plugin);

/* Takes the SMP if it is one of our traps, and that needs no waiting. The caller frees it. */
bool tg_traps_try_take(struct tg_plugin *plugin, const osm_madw_t *madw);

#endif
