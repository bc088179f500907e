/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The thread that carries out what the policy decides. It sleeps while there is nothing to do. */
#ifndef PLUGIN_WORKER_H
#define PLUGIN_WORKER_H

#include "plugin/plugin.h"

/* Returns 0 or an errno value. */
int tg_worker_start(struct tg_plugin *plugin);
void tg_worker_stop(struct tg_plugin *plugin);

#endif
