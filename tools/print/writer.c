// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/print/writer.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "trap/text.h"

static int append_chunk(const char *chunk, size_t size, void *line)
{
	g_string_append_len(line, chunk, (gssize)size);
	return 0;
}

static void append_json(GString *line, const json_t *value)
{
	json_dump_callback(value, append_chunk, line, JSON_ENSURE_ASCII | JSON_ENCODE_ANY);
}

static void append_escaped(GString *line, const char *text, bool quotes_too)
{
	for (; *text; text = g_utf8_next_char(text)) {
		gunichar c = g_utf8_get_char(text);

		if (quotes_too && (c == '"' || c == '\\'))
			g_string_append_printf(line, "\\%c", (char)c);
		else if (tg_text_is_visible(c))
			g_string_append_unichar(line, c);
		else
			g_string_append_printf(line, c > 0xffff ? "\\U%08x" : "\\u%04x", c);
	}
}

char *tg_safe_text(const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	GString *safe = g_string_new(NULL);

	append_escaped(safe, valid, false);
	return g_string_free(safe, FALSE);
}

static void append_field(GString *line, const json_t *record, const char *key, size_t length)
{
	bool quoted = length && key[length - 1] == '!';
	const json_t *value = json_object_getn(record, key, length - quoted);
	const char *quote = quoted ? "\"" : "";

	if (!value || json_is_null(value)) {
		g_string_append_c(line, '-');
	} else if (json_is_string(value)) {
		g_string_append(line, quote);
		append_escaped(line, json_string_value(value), true);
		g_string_append(line, quote);
	} else {
		append_json(line, value);
	}
}

static void append_text(GString *line, const char *layout, const json_t *record)
{
	for (; *layout; layout++) {
		const char *end = *layout == '{' ? strchr(layout, '}') : NULL;

		if (end) {
			append_field(line, record, layout + 1, end - layout - 1);
			layout = end;
		} else {
			g_string_append_c(line, *layout);
		}
	}
}

char *tg_format_record(enum tg_format format, const char *layout, json_t *record)
{
	GString *line = g_string_new(NULL);

	if (format == TG_FORMAT_JSON) {
		json_t *versioned = json_pack("{s:i}", "version", TG_JSON_VERSION);

		json_object_update(versioned, record);
		append_json(line, versioned);
		json_decref(versioned);
	} else {
		append_text(line, layout, record);
	}
	g_string_append_c(line, '\n');
	return g_string_free(line, FALSE);
}

void tg_print_json(json_t *record)
{
	g_autofree char *line = tg_format_record(TG_FORMAT_JSON, NULL, record);

	fputs(line, stdout);
	json_decref(record);
}
