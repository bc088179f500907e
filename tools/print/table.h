/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Text in aligned columns. Cells are made safe for a terminal, and measured as it shows them. */
#ifndef TOOLS_PRINT_TABLE_H
#define TOOLS_PRINT_TABLE_H

#include <glib.h>
#include <stdint.h>

struct tg_table;

/* The titles end with NULL. One that starts with '>' heads a column aligned to the right. */
struct tg_table *tg_table_new(const char *const *titles);
void tg_table_free(struct tg_table *table);

/* Each fills the next cell, row by row. tg_table_take() frees its text. */
void tg_table_put(struct tg_table *table, const char *text);
void tg_table_take(struct tg_table *table, char *text);
void tg_table_put_count(struct tg_table *table, int64_t count);

/* Narrows a column. A cell that is too long loses its middle, since names differ at their ends. */
void tg_table_limit(struct tg_table *table, unsigned int column, unsigned int width);

/* Line 0 has the titles. Without a newline; to be freed with g_free(). */
char *tg_table_line(const struct tg_table *table, unsigned int line);
void tg_table_print(const struct tg_table *table);

/* In a terminal's columns, of UTF-8. */
unsigned int tg_text_width(const char *text);

/* The length in bytes of the longest start of `text` that fits. */
size_t tg_text_fit(const char *text, unsigned int width);

#endif
