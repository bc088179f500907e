// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/report/ranking.h"

#include "tools/past/files.h"

static void add_mark(struct tg_ranking *ranking, const struct tg_stats *stats, struct tg_mark mark)
{
	if (!ranking->marks || mark.until < ranking->since ||
	    !(mark.weight > 0 || mark.causes || mark.oper || mark.repair))
		return;
	while (ranking->marks->len <= stats->index)
		g_ptr_array_add(ranking->marks, g_array_new(FALSE, FALSE, sizeof(mark)));
	g_array_append_val(ranking->marks->pdata[stats->index], mark);
}

/* `before` is `stats` without the line, or without the time since its last. */
static void mark_outage(struct tg_ranking *ranking, const struct tg_stats *before,
			const struct tg_stats *stats)
{
	const tg_time out = stats->sum.out - before->sum.out;

	/* A sum does not say when in its time the cable was out. */
	if (out)
		add_mark(ranking, stats,
			 (struct tg_mark){ .from = stats->last - out,
					   .until = stats->last,
					   .oper = before->oper ?: TG_OPER_DISABLED });
}

static void take_entry(void *data, const struct tg_entry *entry)
{
	struct tg_ranking *ranking = data;
	struct tg_stats *stats = tg_stats_table_find(&ranking->table, entry);
	const tg_time time = entry->event.time, from = entry->sum.from ?: time;
	struct tg_stats before;

	ranking->oldest = tg_earlier(ranking->oldest ?: TG_NEVER, from);
	if (!stats || entry->type == TG_ENTRY_KEPT || from > ranking->cut)
		return;
	if (time > ranking->cut)
		ranking->reaches_on = tg_later(ranking->reaches_on, time);
	if (from < ranking->since && ranking->since <= time)
		ranking->reaches_back = tg_earlier(ranking->reaches_back ?: TG_NEVER, from);
	before = *stats;
	tg_stats_add(stats, entry, ranking->since);
	mark_outage(ranking, &before, stats);
	add_mark(ranking, stats,
		 (struct tg_mark){
			 .from = from,
			 .until = time,
			 .weight = (float)tg_sum_weight(&entry->sum),
			 .causes =
				 entry->sum.causes |
				 (tg_entry_is_event(entry) ? tg_causes_of_event(&entry->event) : 0),
			 .repair = stats->sum.repairs > before.sum.repairs,
			 .relapse = stats->sum.relapses > before.sum.relapses });
}

static bool is_selected(const struct tg_ranking *ranking, const struct tg_stats *stats)
{
	return tg_selection_match_event(
		ranking->selection,
		&(struct tg_event){ .port = stats->ends[0], .peer = stats->ends[1] });
}

bool tg_ranking_make(struct tg_ranking *ranking, bool marks, GError **error)
{
	tg_stats_table_init(&ranking->table, UINT32_MAX);
	ranking->ranked = g_ptr_array_new();
	ranking->marks =
		marks ? g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref) : NULL;
	if (!tg_past_read(ranking->paths, take_entry, ranking, error))
		return false;
	if (ranking->table.out_of_memory)
		return tg_set_error(error, "there is no memory for so many cables");
	for (guint i = 0; i < ranking->table.cables->len; i++) {
		struct tg_stats *stats = ranking->table.cables->pdata[i];
		const struct tg_stats before = *stats;

		tg_stats_advance(stats, ranking->until, ranking->since);
		mark_outage(ranking, &before, stats);
		if (is_selected(ranking, stats) && tg_sum_has_news(&stats->sum))
			g_ptr_array_add(ranking->ranked, stats);
	}
	g_ptr_array_sort(ranking->ranked, tg_stats_worst_first);
	return true;
}

void tg_ranking_clear(struct tg_ranking *ranking)
{
	tg_stats_table_clear(&ranking->table);
	g_ptr_array_unref(ranking->ranked);
	g_clear_pointer(&ranking->marks, g_ptr_array_unref);
}

struct tg_text tg_ranking_heading(const struct tg_ranking *ranking)
{
	const guint count = ranking->ranked->len;
	struct tg_text text =
		tg_text("From %s to %s, ", tg_date_text(ranking->since ?: ranking->oldest).str,
			tg_date_text(ranking->until).str);

	if (count)
		tg_text_add(&text, "", "%u %s", count, count == 1 ? "cable" : "cables");
	tg_text_add(&text, "", "%s%s had traps, flaps, errors or time out of service.",
		    count ? "" : "no cable", ranking->selection ? " of those named" : "");
	if (ranking->shown < count)
		tg_text_add(&text, " ", "These are the worst %u.", ranking->shown);
	if (ranking->since && ranking->oldest > ranking->since)
		tg_text_add(&text, " ", "The history begins at %s.",
			    tg_date_text(ranking->oldest).str);
	if (ranking->reaches_back)
		tg_text_add(&text, " ",
			    "Older counts are kept as sums, so some of these reach back to %s.",
			    tg_date_text(ranking->reaches_back).str);
	if (ranking->reaches_on)
		tg_text_add(&text, " ", "Some counts are kept as sums that reach on to %s.",
			    tg_date_text(ranking->reaches_on).str);
	return text;
}
