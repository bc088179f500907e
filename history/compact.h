/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Makes a history smaller at the cost of the cables that have the most lines. They keep their
 * latest lines and what was done to them, and the rest becomes sums, so that totals stay exact.
 */
#ifndef HISTORY_COMPACT_H
#define HISTORY_COMPACT_H

#include "history/entry.h"

#define TG_MOST_COMPACTED_CABLES 131072

typedef void tg_history_put_fn(void *context, const char *text, size_t length);

/* Reads the file twice, and puts out one of at most `size` bytes. 0, or minus an errno value. */
int tg_history_compact(int fd, uint64_t size, tg_history_put_fn *put, void *context);

#endif
