// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/print/table.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

#include "tools/print/writer.h"

#define GAP "  "

struct column {
	unsigned int width;
	bool right;
};

struct tg_table {
	GPtrArray *cells;
	unsigned int count;
	struct column columns[];
};

static unsigned int char_width(const char *text)
{
	const gunichar c = g_utf8_get_char(text);

	return g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
}

unsigned int tg_text_width(const char *text)
{
	unsigned int width = 0;

	for (; *text; text = g_utf8_next_char(text))
		width += char_width(text);
	return width;
}

size_t tg_text_fit(const char *text, unsigned int width)
{
	const char *end = text;

	for (; *end && char_width(end) <= width; end = g_utf8_next_char(end))
		width -= char_width(end);
	return end - text;
}

struct tg_table *tg_table_new(const char *const *titles)
{
	const unsigned int count = g_strv_length((char **)titles);
	struct tg_table *table = g_malloc0(sizeof(*table) + count * sizeof(*table->columns));

	table->cells = g_ptr_array_new_with_free_func(g_free);
	table->count = count;
	for (unsigned int i = 0; i < count; i++) {
		table->columns[i].right = titles[i][0] == '>';
		tg_table_put(table, titles[i] + table->columns[i].right);
	}
	return table;
}

void tg_table_free(struct tg_table *table)
{
	g_ptr_array_unref(table->cells);
	g_free(table);
}

void tg_table_put(struct tg_table *table, const char *text)
{
	struct column *column = &table->columns[table->cells->len % table->count];
	char *safe = tg_safe_text(text);
	const unsigned int width = tg_text_width(safe);

	column->width = MAX(column->width, width);
	g_ptr_array_add(table->cells, safe);
}

void tg_table_take(struct tg_table *table, char *text)
{
	tg_table_put(table, text);
	g_free(text);
}

void tg_table_put_count(struct tg_table *table, int64_t count)
{
	tg_table_take(table, g_strdup_printf("%" PRId64, count));
}

void tg_table_limit(struct tg_table *table, unsigned int column, unsigned int width)
{
	table->columns[column].width = MIN(table->columns[column].width, MAX(width, 1));
}

static char *shorten(const char *text, unsigned int width)
{
	const unsigned int head = (width - 1) / 2;
	const char *tail = text;

	if (tg_text_width(text) <= width)
		return g_strdup(text);
	while (tg_text_width(tail) > width - 1 - head)
		tail = g_utf8_next_char(tail);
	return g_strdup_printf("%.*s~%s", (int)tg_text_fit(text, head), text, tail);
}

char *tg_table_line(const struct tg_table *table, unsigned int line)
{
	GString *text = g_string_new(NULL);

	for (unsigned int i = 0; i < table->count; i++) {
		const struct column *column = &table->columns[i];
		g_autofree char *cell =
			shorten(table->cells->pdata[line * table->count + i], column->width);
		const int pad = (int)(column->width - tg_text_width(cell));

		g_string_append_printf(text, "%*s%s%*s" GAP, column->right ? pad : 0, "", cell,
				       column->right ? 0 : pad, "");
	}
	return g_strchomp(g_string_free(text, FALSE));
}

void tg_table_print(const struct tg_table *table)
{
	for (unsigned int line = 0; line < table->cells->len / table->count; line++) {
		g_autofree char *text = tg_table_line(table, line);

		puts(text);
	}
}
