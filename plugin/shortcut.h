/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Takes our traps on the thread that receives them, whenever the subnet lock is free. That spares
 * each a trip through OpenSM's dispatcher, which costs more than the rest together and is the
 * queue in which SA requests wait. Without the shortcut, the hook gets them all.
 */
#ifndef PLUGIN_SHORTCUT_H
#define PLUGIN_SHORTCUT_H

#include "plugin/plugin.h"

/* For OpenSM's sweeper, once the port is bound. It may be repeated; unbinding undoes it. */
void tg_shortcut_install(struct tg_plugin *plugin);

#endif
