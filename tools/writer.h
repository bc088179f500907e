/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* One record, written as text or as JSON. A record is a Jansson object. */
#ifndef TOOLS_WRITER_H
#define TOOLS_WRITER_H

#include <jansson.h>
#include <stdint.h>

#define TG_JSON_VERSION 1

enum tg_format {
	TG_FORMAT_TEXT,
	TG_FORMAT_JSON
};

/* Any bytes; those that are not UTF-8 become U+FFFD. NULL becomes null. */
json_t *tg_json_text(const char *text);

/* 0x and 16 lowercase digits. */
json_t *tg_json_guid(uint64_t guid);

/* RFC 3339 in UTC, to the millisecond, from microseconds since 1970. */
json_t *tg_json_time(int64_t microseconds);

/*
 * One line with its newline, to be freed with g_free(). JSON is the whole record in ASCII, after
 * a "version" key. Text is `layout` with each {key} replaced by that value, each {key!} by the
 * value in quotes, and null by a dash; nothing in a value can act on a terminal.
 */
char *tg_format_record(enum tg_format format, const char *layout, json_t *record);

#endif
