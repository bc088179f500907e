/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Arrays of tg_record_json(): their order, and their table. */
#ifndef TOOLS_PRINT_ROWS_H
#define TOOLS_PRINT_ROWS_H

#include "tools/print/format.h"

/* Marks the second end of a cable, under the first. */
#define TG_SAME_CABLE "`- "

enum tg_state tg_row_state(const json_t *row);

/* Of the three traps together. */
int64_t tg_row_total(const json_t *row);

/* "chronic, muted until 04:00:00, ...", and last the reason; "" if there is nothing to say. */
char *tg_row_notes(const json_t *row);

/* Whether two rows are the ends of one cable. */
bool tg_rows_share_cable(const json_t *row, const json_t *other);

/* Worst first: by state, with chronic after noisy; then unmuted first; then by traps. */
void tg_rows_sort(json_t *rows);

/* Sorts, and drops all but the first `most`. */
void tg_rows_keep_worst(json_t *rows, size_t most);

/* A new array of `rows`, each followed by the other end of its cable if that is among `all`. */
json_t *tg_rows_by_cable(const json_t *rows, const json_t *all);

/* In the order given. With `guids`, ports go by GUID in place of name. */
void tg_rows_print(const json_t *rows, bool guids);

#endif
