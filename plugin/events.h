/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Tells the operator what has happened, in OpenSM's log and through the services. */
#ifndef PLUGIN_EVENTS_H
#define PLUGIN_EVENTS_H

#include "plugin/plugin.h"

void tg_events_connect(struct tg_plugin *plugin, struct tg_backend *backend);

/* Names both ends of the port's cable. Under the work lock and the subnet lock. */
struct tg_event tg_event_about(struct tg_plugin *plugin, enum tg_event_kind kind,
			       const struct tg_port *port);

/* Gives the event its detail and publishes it. Not under `lock`. */
__attribute__((format(printf, 3, 4))) void
tg_event_say(struct tg_plugin *plugin, struct tg_event *event, const char *format, ...);

#define tg_event(plugin, what, ...) \
	tg_event_say(plugin, &(struct tg_event){ .kind = (what) }, __VA_ARGS__)

/* Under the work lock and the subnet lock. */
__attribute__((format(printf, 4, 5))) void tg_port_event(struct tg_plugin *plugin,
							 enum tg_event_kind kind,
							 const struct tg_port *port,
							 const char *format, ...);

/* For the worker: says how many lines the limit kept out of the log. Returns when to run again. */
tg_time tg_events_run(struct tg_plugin *plugin);

#endif
