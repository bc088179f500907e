/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The forms of service/json.h, read and put into words. A missing key reads as 0, false or "".
 * Each `char *` is safe for a terminal, and is freed with g_free().
 */
#ifndef TOOLS_PRINT_FORMAT_H
#define TOOLS_PRINT_FORMAT_H

#include <glib.h>

#include "tools/print/writer.h"

int64_t tg_get_count(const json_t *object, const char *key);
double tg_get_real(const json_t *object, const char *key);
bool tg_get_flag(const json_t *object, const char *key);
const char *tg_get_text(const json_t *object, const char *key); /* as it came: not safe */
int64_t tg_get_time(const json_t *object, const char *key); /* microseconds since 1970 */

/* Adds an item to a list with commas between. */
void tg_list_add(GString *list, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Of microseconds: "42s", "3m20s", "5h07m" or "2d03h". */
char *tg_span_text(int64_t span);

/* Of microseconds since 1970, in local time. 0 gives a dash. */
char *tg_date_text(int64_t time); /* "2026-12-25 03:10:07" */
char *tg_clock_text(int64_t time); /* "03:10:07" if that is today, or else with its date */
char *tg_ago_text(int64_t time); /* "3m20s ago" */

/* Traps a second: "0", "0.25", "7.5" or "1200". */
char *tg_rate_text(double rate);

/* A row, event, peer or subscriber as commands take it: NAME/PORT, or GUID/PORT, or a dash. */
char *tg_end_text(const json_t *end);
char *tg_end_guid_text(const json_t *end);

/* "leaf1/5 <-> spine0/2", of a row or an event. */
char *tg_cable_text(const json_t *item);

/* One line without its newline: time, kind, cable, detail, who ordered it, and the counts. */
char *tg_event_text(const json_t *event);

#endif
