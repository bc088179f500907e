/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The times in which, by the history, no master and no watch was looking at the cables. */
#ifndef TOOLS_PATH_COVERAGE_H
#define TOOLS_PATH_COVERAGE_H

#include "history/entry.h"
#include "tools/cli/options.h"

struct tg_coverage {
	GArray *runs; /* the current one of each file */
	GArray *watched; /* of struct tg_period */
};

void tg_coverage_init(struct tg_coverage *coverage);
void tg_coverage_clear(struct tg_coverage *coverage);

/* Lines come oldest first. */
void tg_coverage_add(struct tg_coverage *coverage, const struct tg_entry *entry);

/* Of struct tg_period, within `period`. The first file is of a process that is watching now. */
GArray *tg_coverage_gaps(struct tg_coverage *coverage, struct tg_period period);

#endif
