/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Copies of the plugin's state for the operator. For the services' threads. */
#ifndef PLUGIN_VIEW_H
#define PLUGIN_VIEW_H

#include "plugin/plugin.h"

void tg_view_connect_ports(struct tg_backend *backend);
void tg_view_connect_status(struct tg_backend *backend);

enum tg_shown tg_view_state(const struct tg_port *port);

#endif
