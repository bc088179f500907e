/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* One record, written as text or as JSON. A record is a Jansson object. */
#ifndef TOOLS_PRINT_WRITER_H
#define TOOLS_PRINT_WRITER_H

#include "record/json.h"

enum tg_format {
	TG_FORMAT_TEXT,
	TG_FORMAT_JSON
};

/*
 * One line with its newline, to be freed with g_free(). JSON is the whole record in ASCII, after
 * a "version" key. Text is `layout` with each {key} replaced by that value, each {key!} by the
 * value in quotes, and null by a dash; nothing in a value can act on a terminal.
 */
char *tg_format_record(enum tg_format format, const char *layout, json_t *record);

/* Writes the record to standard output as a line of JSON with its version, and releases it. */
void tg_print_json(json_t *record);

/* A copy in which all that could act on a terminal is escaped. A second pass changes nothing. */
char *tg_safe_text(const char *text);

#endif
