// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/print/writer.h"

#include <string.h>

#include "trap/text.h"

#define LINE_WIDTH 80

static G_GNUC_PRINTF(2, 0) void append(struct tg_text *text, const char *format, va_list arguments)
{
	g_autofree char *raw = g_strdup_vprintf(format, arguments);
	const size_t used = strlen(text->str);

	tg_text_clean(text->str + used, sizeof(text->str) - used, raw);
}

struct tg_text tg_text(const char *format, ...)
{
	struct tg_text text = { "" };
	va_list arguments;

	va_start(arguments, format);
	append(&text, format, arguments);
	va_end(arguments);
	return text;
}

void tg_text_add(struct tg_text *list, const char *separator, const char *format, ...)
{
	va_list arguments;

	if (*list->str)
		g_strlcat(list->str, separator, sizeof(list->str));
	va_start(arguments, format);
	append(list, format, arguments);
	va_end(arguments);
}

unsigned int tg_text_width(const char *text)
{
	unsigned int width = 0;

	for (; *text; text = g_utf8_next_char(text)) {
		const gunichar c = g_utf8_get_char(text);

		width += g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
	}
	return width;
}

void tg_write(FILE *stream, const char *format, ...)
{
	g_autofree char *raw = NULL, *line = NULL;
	va_list arguments;

	va_start(arguments, format);
	raw = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	line = g_malloc(strlen(raw) + 1);
	tg_text_clean(line, strlen(raw) + 1, raw);
	fprintf(stream, "%s\n", line);
}

char *tg_json_line(json_t *object)
{
	json_auto_t *versioned = json_pack("{s:i}", "version", TG_JSON_VERSION);

	json_object_update(versioned, object);
	json_decref(object);
	return json_dumps(versioned, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
}

void tg_print_json(json_t *object)
{
	g_autofree char *line = tg_json_line(object);

	puts(line);
}

char **tg_text_wrap(const char *text, const char *indent, unsigned int width)
{
	g_auto(GStrv) words = g_strsplit(text, " ", -1);
	GPtrArray *lines = g_ptr_array_new();
	struct tg_text line = { "" };

	for (char **word = words; *word; word++) {
		if (*line.str &&
		    tg_text_width(tg_text("%s%s %s", indent, line.str, *word).str) > width) {
			g_ptr_array_add(lines, g_strconcat(indent, line.str, NULL));
			*line.str = '\0';
		}
		tg_text_add(&line, " ", "%s", *word);
	}
	g_ptr_array_add(lines, g_strconcat(indent, line.str, NULL));
	g_ptr_array_add(lines, NULL);
	return (char **)g_ptr_array_free(lines, FALSE);
}

void tg_print_paragraph(const char *text, const char *indent)
{
	g_auto(GStrv) lines = tg_text_wrap(text, indent, LINE_WIDTH);

	for (char **line = lines; *line; line++)
		tg_print("%s", *line);
}
