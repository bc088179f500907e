/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The table of `ports` and `top`, in the width of a terminal. A column goes before a name is cut,
 * and evidence that has too little room beside its line goes under it.
 */
#ifndef TOOLS_PRINT_NARROW_H
#define TOOLS_PRINT_NARROW_H

#include "tools/print/cables.h"

struct tg_narrow {
	const struct tg_cable_list *list;
	guint first, count;
	unsigned int width;
	struct tg_text (*name_of)(const struct tg_port *port);
	struct tg_text (*trend_of)(const struct tg_record *row); /* NULL for no such column */
};

/* The titles, and then the text of each line, which may have newlines. g_strfreev() them. */
char **tg_narrow_lines(const struct tg_narrow *narrow);

#endif
