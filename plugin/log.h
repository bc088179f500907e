/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Tells the operator what has happened, in OpenSM's log and as an event. Any thread of ours. */
#ifndef PLUGIN_LOG_H
#define PLUGIN_LOG_H

#include "plugin/osm/osm.h"

#include "service/recent.h"

/* NULL without memory. */
struct tg_log *tg_log_new(osm_log_t *opensm_log);
void tg_log_free(struct tg_log *log);

struct tg_recent *tg_log_recent(const struct tg_log *log);

/* Gives the event its time. */
void tg_log_publish(struct tg_log *log, struct tg_event *event);

/* Publishes all that `take` gives. Threads that do so at once keep the events' order. */
void tg_log_drain(struct tg_log *log, bool (*take)(void *context, struct tg_event *event),
		  void *context);

/* For an event that concerns no port. */
__attribute__((format(printf, 3, 4))) void tg_log_say(struct tg_log *log, enum tg_event_kind kind,
						      const char *format, ...);

/* Says how many lines the limit kept out of the log. Returns when to run again. */
tg_time tg_log_run(struct tg_log *log);

#endif
