/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Rows in the width of a terminal. Names are short, columns go before a name is cut, and notes that
 * do not fit beside their row go under it.
 */
#ifndef TOOLS_PRINT_NARROW_H
#define TOOLS_PRINT_NARROW_H

#include "tools/print/columns.h"
#include "tools/print/rows.h"

struct tg_narrow {
	const GArray *rows;
	guint first, count;
	unsigned int width;
	struct tg_text (*name_of)(const struct tg_port *port);

	/* Adds the titles and the rows, without their notes. Each level has fewer columns. */
	void (*fill)(const struct tg_narrow *narrow, struct tg_columns *table);
	unsigned int levels;

	unsigned int level;
	unsigned int name_width;
};

/* For `fill`. */
struct tg_text tg_narrow_port(const struct tg_narrow *narrow, guint index);
struct tg_text tg_narrow_peer(const struct tg_narrow *narrow, guint index);

/* The titles, and then the text of each row, which may have newlines. g_strfreev() them. */
char **tg_narrow_lines(struct tg_narrow *narrow);

#endif
