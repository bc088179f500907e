/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the lines of one cable add up to. */
#ifndef HISTORY_STATS_H
#define HISTORY_STATS_H

#include "history/entry.h"

struct tg_stats {
	struct tg_port ends[2]; /* as they were last named; the second is zero if it is not known */
	uint32_t index; /* in its table */
	tg_time last; /* of its lines */
	enum tg_oper_state oper;
	enum tg_reliability reliability;
	struct tg_sum sum; /* its traps are those of `ends`, in that order */
};

/* Adds the cable's next line. One from before `since` only sets its state and reliability. */
void tg_stats_add(struct tg_stats *stats, const struct tg_entry *entry, tg_time since);

/* Adds the time out of service from its last line until `now`. */
void tg_stats_advance(struct tg_stats *stats, tg_time now, tg_time since);

/* The line that stands for all of its sum. */
void tg_stats_entry(const struct tg_stats *stats, struct tg_entry *entry);

/* A bit, if the event gives a cable a cause. */
unsigned int tg_causes_of_event(const struct tg_event *event);

/* Of both ends. */
void tg_sum_traps(const struct tg_sum *sum, uint64_t traps[TG_SIGNALS]);
uint64_t tg_sum_flaps(const struct tg_sum *sum);
uint64_t tg_sum_errors(const struct tg_sum *sum);

/* Traps, flaps and errors on one scale, on which a trap is 1. */
double tg_sum_weight(const struct tg_sum *sum);

static inline bool tg_sum_is_troubled(const struct tg_sum *sum)
{
	return sum->causes || sum->disables;
}

static inline bool tg_sum_has_news(const struct tg_sum *sum)
{
	return tg_sum_is_troubled(sum) || sum->out || tg_sum_weight(sum) > 0;
}

/* For qsort(), on pointers to them. */
int tg_stats_worst_first(const void *first, const void *second);

#endif
