/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * What the fabric should be, as its files have it: a row for each cable, whose ends are still
 * names.
 */
#ifndef PLAN_PLAN_H
#define PLAN_PLAN_H

#include <glib.h>

#include "fabric/port.h"

#define TG_MOST_PLAN_FILES 16
#define TG_MOST_PLAN_ROWS 524288 /* twice the inventory's cables, as both ends may list each */
#define TG_MOST_PLAN_PROBLEMS 100 /* that are kept */

struct tg_plan_end {
	const char *name; /* of the node, as config/port-spec.h takes it */
	const char *label; /* of a port that is given as on a front panel, or NULL */
	const char *rack; /* or NULL */
	uint64_t guid, node_guid; /* only from a dump */
	uint8_t number; /* 0 if it is not given */
	enum tg_node_type type; /* if that shows */
};

struct tg_plan_row {
	struct tg_plan_end ends[2];
	uint16_t gigabits; /* 0 if the speed is not given */
	uint8_t file;
	uint32_t line; /* a dump's rows all have 1 */
};

/* Each message names its file, and its line if there is one. */
struct tg_plan_problems {
	GPtrArray *messages;
	unsigned int count;
	bool fatal; /* a whole file is of no use, and the first message says why */
};

struct tg_plan {
	GPtrArray *files;
	GArray *rows;
	GStringChunk *texts;
	struct tg_plan_problems problems;
};

struct tg_plan *tg_plan_new(void);
void tg_plan_free(struct tg_plan *plan);

#define tg_plan_row_at(plan, index) (&g_array_index((plan)->rows, struct tg_plan_row, index))

/* A copy that is safe to print, and lasts as long as the plan. NULL for an empty text. */
const char *tg_plan_keep(struct tg_plan *plan, const char *text);

/* For the last file. False beyond the limit, which is a fatal problem. */
bool tg_plan_add_row(struct tg_plan *plan, struct tg_plan_row row);

struct tg_plan_problems tg_plan_problems_empty(void);
void tg_plan_problems_clear(struct tg_plan_problems *problems);

/* A problem of line 0 is one of the whole file, and is fatal. `file` is NULL if the text has it. */
__attribute__((format(printf, 4, 5))) void tg_plan_complain(struct tg_plan_problems *problems,
							    const char *file, unsigned int line,
							    const char *format, ...);

#endif
