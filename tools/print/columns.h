/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Text in aligned columns, through libsmartcols. Nothing is cut to fit a terminal. */
#ifndef TOOLS_PRINT_COLUMNS_H
#define TOOLS_PRINT_COLUMNS_H

#include <libsmartcols.h>

#include "tools/print/writer.h"

/* All zero at first. */
struct tg_columns {
	struct libscols_table *table;
	struct libscols_line *line;
	size_t cells;
};

/* Adds columns, with tabs between their titles. A title that starts with '>' aligns right. */
void tg_columns_add(struct tg_columns *columns, const char *titles);

/* Fills the next cell, row by row. */
#define tg_cell(columns, ...) tg_columns_put(columns, tg_text(__VA_ARGS__))
void tg_columns_put(struct tg_columns *columns, struct tg_text text);

/* Both free the table. The first line has the titles; g_strfreev() the lines. */
char **tg_columns_lines(struct tg_columns *columns);
void tg_columns_print(struct tg_columns *columns);

#endif
