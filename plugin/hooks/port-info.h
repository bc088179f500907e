/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Shows the core the PortInfo that OpenSM reads or sets, before OpenSM acts on it. */
#ifndef PLUGIN_HOOKS_PORT_INFO_H
#define PLUGIN_HOOKS_PORT_INFO_H

#include "plugin/state.h"

/* As the plugin is created, for good. */
void tg_port_info_hook(struct tg_plugin *plugin);

#endif
