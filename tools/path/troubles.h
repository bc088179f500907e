/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What was wrong with each cable and switch in some period, by the history. */
#ifndef TOOLS_PATH_TROUBLES_H
#define TOOLS_PATH_TROUBLES_H

#include "history/stats-table.h"
#include "tools/cli/options.h"
#include "fabric/subnet.h"

/* After the causes, which are kinds too. */
enum tg_trouble_kind {
	TG_TROUBLE_LOSS = TG_CAUSES,
	TG_TROUBLE_DRAINED,
	TG_TROUBLE_DISABLED,
	TG_TROUBLE_SUSPECT, /* this and those after it are a switch's */
	TG_TROUBLE_CUT_OFF,
	TG_TROUBLE_GONE,
	TG_TROUBLE_KINDS,
};

struct tg_open_trouble {
	tg_time since; /* 0 if it is not open */
	tg_time maybe_until; /* a restart or an order, which can end it without an event */
	const char *evidence;
};

struct tg_trouble {
	struct tg_port ends[2]; /* a switch has its port 0, and no other */
	tg_time last_line;
	unsigned int kinds; /* a bit for each that held in the period */
	tg_time from, until; /* of those; `until` is 0 if one still holds */
	uint64_t traps, losses, errors; /* in the period */
	const char *evidence; /* or NULL */
	GArray *outages; /* of struct tg_period, in which it had no link; NULL if there is none */
	struct tg_open_trouble open[TG_TROUBLE_KINDS];
};

struct tg_troubles {
	struct tg_period period;
	const struct tg_status *status; /* for its options */
	struct tg_stats_table table; /* tells which cable a line is about */
	GPtrArray *list; /* for each of the table's, whether or not it had trouble */
	GStringChunk *texts;
	uint64_t missed; /* events of the period that the history lacks */
};

void tg_troubles_init(struct tg_troubles *troubles, struct tg_period period,
		      const struct tg_status *status);
void tg_troubles_clear(struct tg_troubles *troubles);

/* First the lines, oldest first; then the present rows; then the end. */
void tg_troubles_add_line(struct tg_troubles *troubles, const struct tg_entry *entry);
void tg_troubles_add_row(struct tg_troubles *troubles, const struct tg_record *row);
void tg_troubles_end(struct tg_troubles *troubles);

/* After the end. A switch that restarts before down_after has no event, but its trunks all have. */
void tg_troubles_find_cut_off(struct tg_troubles *troubles, const struct tg_subnet_node *node);

static inline bool tg_trouble_is_switch(const struct tg_trouble *trouble)
{
	return !trouble->ends[0].id.number && !trouble->ends[1].id.guid;
}

/* NULL beyond the last. */
const char *tg_trouble_name(unsigned int value);

#endif
