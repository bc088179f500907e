/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Records as the rows of `ports` and `top`. Arrays hold struct tg_record. */
#ifndef TOOLS_PRINT_ROWS_H
#define TOOLS_PRINT_ROWS_H

#include "tools/print/words.h"

/* Marks the second end of a cable, under the first. */
#define TG_SAME_CABLE "`- "

#define tg_row_at(rows, i) (&g_array_index(rows, struct tg_record, i))

GArray *tg_rows_new(void);
json_t *tg_rows_json(const GArray *rows);

/* A table whose keys point to struct tg_port_id. */
GHashTable *tg_port_table_new(GDestroyNotify free_value);

/* A copy of `rows`, each followed by the other end of its cable if that is among `all`. */
GArray *tg_rows_by_cable(const GArray *rows, const GArray *all);

/* Whether a row is the other end of the cable above it. */
bool tg_row_is_second(const GArray *rows, guint index);

/* All that no column shows, such as "off at leaf1/2, chronic". Ports are named by `name_of`. */
struct tg_text tg_row_notes(const struct tg_record *row,
			    struct tg_text (*name_of)(const struct tg_port *port));

/* "12 routes left (why)" */
struct tg_text tg_left_text(const struct tg_routes_record *left);

/* On a terminal it is made to fit. Anything else gets whole names, and one line for each row. */
void tg_ports_print(const GArray *rows, bool guids);

/* In a word. A dead link is "down", however quiet it is. */
const char *tg_row_state(const struct tg_record *row);

#endif
