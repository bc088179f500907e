/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Events from before those that the plugin still has in memory. */
#ifndef TOOLS_PAST_EVENTS_H
#define TOOLS_PAST_EVENTS_H

#include "history/stats.h"
#include "tools/client/ask.h"

/* An array for struct tg_event, and the tg_event_fn that adds to it. */
GArray *tg_events_new(void);
void tg_events_add(void *events, const struct tg_event *event);

/* From the plugin's history, up to the first of `live`. `port` is as it was typed, or NULL. */
bool tg_past_events(const GArray *live, const char *port, tg_time since, tg_event_fn *each,
		    void *data, GError **error);

/* The same from the files of --history, without the plugin. */
bool tg_past_events_in_files(const char *port, tg_time since, tg_event_fn *each, void *data,
			     GError **error);

/* Puts the cable's earlier events before the live ones, and fills in its statistics. */
bool tg_past_of_cable(const struct tg_record *cable, GArray *events, struct tg_stats *stats,
		      GError **error);

#endif
