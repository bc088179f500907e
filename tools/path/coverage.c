// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/path/coverage.h"

#include "record/status.h"

/* A process, from its start. One that is killed is known to have run until its last line. */
struct run {
	enum {
		UNSEEN, /* its file has had no line yet */
		STARTED, /* as a master, unless it turns out otherwise */
		MASTER,
		AWAY, /* it has stopped, is a standby, or has lost its own link */
	} state;
	struct tg_period time;
};

void tg_coverage_init(struct tg_coverage *coverage)
{
	coverage->runs = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(struct run)), 1);
	coverage->watched = g_array_new(FALSE, FALSE, sizeof(struct tg_period));
}

void tg_coverage_clear(struct tg_coverage *coverage)
{
	g_array_unref(coverage->runs);
	g_array_unref(coverage->watched);
}

static void end_run(struct tg_coverage *coverage, struct run *run)
{
	if (run->state == STARTED || run->state == MASTER)
		g_array_append_val(coverage->watched, run->time);
	run->state = AWAY;
}

void tg_coverage_add(struct tg_coverage *coverage, const struct tg_entry *entry)
{
	const enum tg_event_kind kind =
		tg_entry_is_event(entry) ? entry->event.kind : TG_EVENT_OTHER;
	const tg_time time = entry->event.time;
	struct run *run;

	/* Such a line has the time at which the outage began, and not that of its writing. */
	if (entry->type == TG_ENTRY_OUT)
		return;
	g_array_set_size(coverage->runs, MAX(coverage->runs->len, entry->file + 1));
	run = &g_array_index(coverage->runs, struct run, entry->file);
	if (kind == TG_EVENT_STARTED)
		end_run(coverage, run);
	if (kind == TG_EVENT_STARTED || kind == TG_EVENT_MASTER || run->state == UNSEEN)
		*run = (struct run){ kind == TG_EVENT_MASTER ? MASTER : STARTED,
				     { entry->sum.from ?: time, time } };
	run->time.until = tg_later(run->time.until, time);
	if (kind == TG_EVENT_COPIED && run->state == STARTED)
		run->time.since = time;
	if (kind == TG_EVENT_STOPPED || kind == TG_EVENT_STANDBY ||
	    (kind == TG_EVENT_ERROR && g_str_has_prefix(entry->event.detail, TG_CUT_OFF_TEXT)))
		end_run(coverage, run);
}

static int earliest_first(const void *first, const void *second)
{
	const struct tg_period *a = first, *b = second;

	return (a->since > b->since) - (a->since < b->since);
}

GArray *tg_coverage_gaps(struct tg_coverage *coverage, struct tg_period period)
{
	GArray *gaps = g_array_new(FALSE, FALSE, sizeof(struct tg_period));

	g_array_index(coverage->runs, struct run, 0).time.until = TG_NEVER;
	for (guint i = 0; i < coverage->runs->len; i++)
		end_run(coverage, &g_array_index(coverage->runs, struct run, i));
	g_array_append_vals(coverage->watched, &(struct tg_period){ TG_NEVER, TG_NEVER }, 1);
	g_array_sort(coverage->watched, earliest_first);
	for (guint i = 0; i < coverage->watched->len && period.since <= period.until; i++) {
		const struct tg_period *watched =
			&g_array_index(coverage->watched, struct tg_period, i);

		if (period.since < watched->since)
			g_array_append_vals(
				gaps,
				&(struct tg_period){ period.since,
						     tg_earlier(watched->since, period.until) },
				1);
		period.since = tg_later(period.since, watched->until);
	}
	return gaps;
}
