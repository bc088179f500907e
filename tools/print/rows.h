/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Records as the rows of `ports` and `top`. Arrays hold struct tg_record. */
#ifndef TOOLS_PRINT_ROWS_H
#define TOOLS_PRINT_ROWS_H

#include "tools/print/problem.h"
#include "tools/print/words.h"

#define tg_row_at(rows, i) (&g_array_index(rows, struct tg_record, i))

GArray *tg_rows_new(void);
json_t *tg_rows_json(const GArray *rows);

/* A table whose keys point to struct tg_port_id. */
GHashTable *tg_port_table_new(GDestroyNotify free_value);

/* Its causes and orders, such as "off at leaf1/2, chronic". `name_of` names the ports. */
struct tg_text tg_row_notes(const struct tg_record *row,
			    struct tg_text (*name_of)(const struct tg_port *port));

/* "12 routes left (why)" */
struct tg_text tg_left_text(const struct tg_routes_record *left);

/* The notes as they follow tg_row_state(): the evidence for that word comes first, unnamed. */
struct tg_text tg_row_details(const struct tg_record *row,
			      struct tg_text (*name_of)(const struct tg_port *port));

/* The details, with the traps of both ends. */
struct tg_text tg_row_evidence(const struct tg_record *row,
			       struct tg_text (*name_of)(const struct tg_port *port));

#endif
