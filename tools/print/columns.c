// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/print/columns.h"

#include <locale.h>

void tg_columns_add(struct tg_columns *columns, const char *titles)
{
	g_auto(GStrv) each = g_strsplit(titles, "\t", -1);

	columns->table = columns->table ?: scols_new_table();
	for (char **title = each; *title; title++) {
		const gboolean right = **title == '>';

		scols_table_new_column(columns->table, *title + right, 0,
				       right ? SCOLS_FL_RIGHT : 0);
	}
}

void tg_columns_put(struct tg_columns *columns, struct tg_text text)
{
	const size_t column = columns->cells++ % scols_table_get_ncols(columns->table);

	if (!column)
		columns->line = scols_table_new_line(columns->table, NULL);
	scols_line_set_data(columns->line, column, text.str);
}

/* libsmartcols measures text by the locale, and ours is UTF-8 in every locale. */
char **tg_columns_lines(struct tg_columns *columns)
{
	static locale_t utf8;
	g_autofree char *text = NULL;
	char **lines;

	scols_table_set_column_separator(columns->table, "  ");
	scols_table_set_termforce(columns->table, SCOLS_TERMFORCE_NEVER);
	scols_table_enable_noencoding(columns->table, TRUE);
	utf8 = utf8 ?: newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	uselocale(utf8);
	scols_print_table_to_string(columns->table, &text);
	uselocale(LC_GLOBAL_LOCALE);
	scols_unref_table(columns->table);
	lines = g_strsplit(text ? g_strchomp(text) : "", "\n", -1);
	for (char **line = lines; *line; line++)
		g_strchomp(*line);
	return lines;
}

void tg_columns_print(struct tg_columns *columns)
{
	g_auto(GStrv) lines = tg_columns_lines(columns);

	for (char **line = lines; *line; line++)
		tg_print("%s", *line);
}
