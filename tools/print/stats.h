/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A cable's statistics in words and in JSON. */
#ifndef TOOLS_PRINT_STATS_H
#define TOOLS_PRINT_STATS_H

#include "history/stats.h"
#include "tools/print/words.h"

/* The end that has sent more traps, which is named first. */
unsigned int tg_stats_first_end(const struct tg_stats *stats);

struct tg_text tg_stats_cable(const struct tg_stats *stats);

/* "traps, flapping" */
struct tg_text tg_causes_text(unsigned int causes, const char *separator);

/* All that is no count, such as "disabled now; traps; relapsed once after 2 repairs". */
struct tg_text tg_stats_notes(const struct tg_stats *stats);

/* A sentence with all of it. */
struct tg_text tg_stats_text(const struct tg_stats *stats);

json_t *tg_stats_json(const struct tg_stats *stats);

#endif
