/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Tells the operator what has happened. For the worker, and for create() before there is one. */
#ifndef PLUGIN_EVENTS_H
#define PLUGIN_EVENTS_H

#include "plugin/plugin.h"

void tg_events_init(struct tg_plugin *plugin);

__attribute__((format(printf, 3, 4))) void
tg_event(struct tg_plugin *plugin, enum tg_event_kind kind, const char *format, ...);

/* Names both ends of the port's cable. Under the subnet lock. */
__attribute__((format(printf, 4, 5))) void tg_port_event(struct tg_plugin *plugin,
							 enum tg_event_kind kind,
							 const struct tg_port *port,
							 const char *format, ...);

/* Says how many lines the limit kept out of the log. Returns when it should run again. */
tg_time tg_events_run(struct tg_plugin *plugin);

#endif
