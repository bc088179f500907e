/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Takes traps 129, 130 and 131 from OpenSM's dispatcher, and passes the others on. */
#ifndef PLUGIN_HOOK_H
#define PLUGIN_HOOK_H

#include "plugin/plugin.h"

/* OpenSM exports its handler, and declares it in no header. */
void osm_trap_rcv_process(void *context, void *data);

/* For good: at exit OpenSM frees the registration before it deletes the plugin. */
void tg_hook_install(struct tg_plugin *plugin);

/* Takes the SMP if it is one of our traps and that needs no waiting. The caller frees it. */
bool tg_hook_try(struct tg_plugin *plugin, const osm_madw_t *madw);

#endif
