/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What `trapguard report` prints. */
#ifndef TOOLS_REPORT_RANKING_H
#define TOOLS_REPORT_RANKING_H

#include "history/stats-table.h"
#include "tools/print/stats.h"
#include "tools/client/selection.h"

/* A stretch of a cable's timeline. */
struct tg_mark {
	tg_time from, until;
	float weight; /* as tg_sum_weight() has it */
	uint32_t causes;
	uint8_t oper; /* if it was out of service for some of the time */
	bool repair, relapse;
};

struct tg_ranking {
	tg_time since, until;
	tg_time cut; /* lines after it are left out; TG_NEVER if no end was given */
	struct tg_selection *selection; /* NULL for every cable */
	tg_time oldest; /* of all that the files have, or 0 */
	tg_time reaches_back; /* the start of a sum that began before `since`, or 0 */
	tg_time reaches_on; /* the end of one that ended after `cut`, or 0 */
	GPtrArray *paths;
	struct tg_stats_table table;
	GPtrArray *marks; /* a GArray for each cable of `table`; NULL unless they are wanted */
	GPtrArray *ranked; /* the cables that have anything to show, worst first */
	guint shown; /* of those */
};

/* Reads `paths`, which the caller has filled along with the times. */
bool tg_ranking_make(struct tg_ranking *ranking, bool marks, GError **error);
void tg_ranking_clear(struct tg_ranking *ranking);

/* One sentence on the time and the number of cables, and one on each doubt. */
struct tg_text tg_ranking_heading(const struct tg_ranking *ranking);

void tg_ranking_print_text(const struct tg_ranking *ranking);
void tg_ranking_print_json(const struct tg_ranking *ranking);
void tg_ranking_print_csv(const struct tg_ranking *ranking);
void tg_ranking_print_html(const struct tg_ranking *ranking);

/* `marks` may be NULL. */
void tg_timeline_print(const GArray *marks, tg_time from, tg_time until);

#endif
