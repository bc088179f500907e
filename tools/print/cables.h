/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* From rows to what people read: a line for each cable, or for a switch's that are all alike. */
#ifndef TOOLS_PRINT_CABLES_H
#define TOOLS_PRINT_CABLES_H

#include "tools/print/rows.h"

/* It points into the rows that it was made from. */
struct tg_cable_line {
	const struct tg_record *row; /* of the worse end; if it is folded, of the first cable */
	enum tg_problem problem;
	const struct tg_port *hub; /* the switch whose cables are folded, or NULL */
	GPtrArray *folded; /* their rows, or NULL */
};

struct tg_cable_list {
	GArray *lines; /* struct tg_cable_line, the worst first */
	unsigned int healthy; /* cables that were left out */
};

enum tg_cable_choice {
	TG_KEEP_HEALTHY = 1 << 0,
	TG_FOLD = 1 << 1,
};

#define tg_cable_line_at(list, i) (&g_array_index((list)->lines, struct tg_cable_line, i))

/* `rows` are the worst first. */
struct tg_cable_list tg_cable_list_new(const GArray *rows, unsigned int choices);
void tg_cable_list_clear(struct tg_cable_list *list);

/* The notes that the cables of a folded line have in common. */
struct tg_text tg_folded_notes(const struct tg_cable_line *line);

/* Of one of a folded line's cables: the end at the switch, or the other. */
const struct tg_port *tg_folded_end(const struct tg_cable_line *line, guint index, bool far);

#endif
