// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include <inttypes.h>

#include "config/value.h"
#include "tools/explain/explanation.h"
#include "tools/print/panel.h"
#include "tools/print/rows.h"
#include "tools/print/columns.h"
#include "tools/explain/figures.h"

#define EVENTS_SHOWN 10

static void print_end(const struct tg_end_record *end)
{
	tg_print("  %s is %s, LID %u; traps %s",
		 tg_labelled_text(tg_port_text(&end->port), &end->port).str,
		 tg_guid_text(&end->port).str, end->port.lid,
		 tg_counts_text(end->traps, ": ", ", ").str);
}

static void print_record(const struct tg_record *record)
{
	const struct tg_end_record *end = &record->end;
	const struct tg_text notes = tg_row_details(record, tg_port_text);
	struct tg_text line = tg_cable_text(&end->port, &record->peer.port);

	tg_text_add(&line, ": ", "%s", tg_row_state(record));
	if (tg_row_since(record))
		tg_text_add(&line, " ", "since %s", tg_clock_text(tg_row_since(record)).str);
	if (*notes.str)
		tg_text_add(&line, " ", "(%s)", notes.str);
	tg_print("%s", line.str);
	print_end(end);
	if (record->peer.port.id.guid)
		print_end(&record->peer);
	else
		tg_print("  No other end is known.");
	if (record->flaps)
		tg_print("  Losses of link: %" PRIu64, record->flaps);
	if (end->last)
		tg_print("  First trap %s, last %s; lately %s a second",
			 tg_clock_text(end->first).str, tg_clock_text(end->last).str,
			 tg_rate_text(end->rate).str);
}

static void print_users(const struct tg_users *users)
{
	g_auto(GStrv) lines = tg_users_lines(users);

	for (char **line = lines; *line; line++)
		tg_print("  %-9s%s", line == lines ? "Used by:" : "", *line);
}

static void print_history(const GArray *events, const struct tg_stats *stats)
{
	const guint skipped = events->len - MIN(events->len, EVENTS_SHOWN);

	putchar('\n');
	tg_print("History:%s", events->len ? "" : " no events");
	if (tg_sum_has_news(&stats->sum))
		tg_print_wrapped(tg_stats_text(stats).str);
	if (skipped)
		tg_print("  (%u earlier; --json has them)", skipped);
	for (guint i = skipped; i < events->len; i++)
		tg_print("  %s", tg_event_text(&g_array_index(events, struct tg_event, i)).str);
}

static struct tg_text link_cell(const struct tg_evidence *end, enum tg_link_fact fact)
{
	const char *before = tg_link_fact(&end->first.link, fact) ?: "-";
	const char *after = tg_link_fact(tg_latest_link(end), fact) ?: "-";

	return g_str_equal(before, after) ? tg_text("%s", after) :
					    tg_text("%s, then %s", before, after);
}

static bool is_remarkable(const struct tg_evidence *end, enum tg_counter counter)
{
	return end->first.counters.values[counter] ||
	       tg_latest_counters(end, counter)->values[counter];
}

static struct tg_text counter_cell(const struct tg_evidence *end, enum tg_counter counter)
{
	struct tg_text cell =
		tg_text("%" PRIu64, tg_latest_counters(end, counter)->values[counter]);
	struct tg_counter_change change = { 0 };

	tg_change_of(end, counter, &change);
	if (change.delta)
		tg_text_add(&cell, " ", "(+%" PRIu64 ")", change.delta);
	if (change.trend != TG_TREND_STEADY && change.trend != TG_TREND_GREW)
		tg_text_add(&cell, " ", "%s", tg_trend_name(change.trend));
	return end->first.counters.bits[counter] ? cell : tg_text("-");
}

static void print_table(const struct tg_evidence *ends, int count)
{
	static const char *const facts[] = { "state", "physical state", "width", "speed",
					     "operational VLs" };
	struct tg_columns table = { 0 };

	tg_columns_add(&table, " ");
	for (int end = 0; end < count; end++)
		tg_columns_add(&table, tg_text("at %s", ends[end].label).str);
	for (enum tg_link_fact i = 0; i < G_N_ELEMENTS(facts); i++) {
		tg_cell(&table, "%s", facts[i]);
		for (int end = 0; end < count; end++)
			tg_columns_put(&table, link_cell(&ends[end], i));
	}
	for (enum tg_counter i = 0; i < TG_COUNTERS; i++) {
		if (!is_remarkable(&ends[0], i) && !is_remarkable(&ends[1], i))
			continue;
		tg_cell(&table, "%s", tg_counter_name(i));
		for (int end = 0; end < count; end++)
			tg_columns_put(&table, counter_cell(&ends[end], i));
	}
	tg_columns_print(&table);
}

static void print_readings(const struct tg_evidence ends[TG_ENDS], tg_time interval)
{
	char span[TG_DURATION_SIZE];

	putchar('\n');
	if (ends[0].first.link.known || ends[1].first.link.known) {
		tg_print("Read twice, %s apart; counters at 0 are left out:",
			 tg_format_duration(interval, span));
		print_table(ends, ends[1].label ? 2 : 1);
	}
	for (int i = 0; i < TG_ENDS; i++)
		if (*tg_figures_text(&ends[i].figures).str)
			tg_print_paragraph(tg_text("At %s: %s.", ends[i].label,
						   tg_figures_text(&ends[i].figures).str)
						   .str,
					   "");
	for (int i = 0; i < TG_ENDS; i++)
		if (ends[i].label && ends[i].problem)
			tg_print("Cannot read %s: %s", ends[i].label, ends[i].problem);
}

void tg_explanation_print_text(const struct tg_explanation *explanation)
{
	print_record(&explanation->record);
	if (explanation->users)
		print_users(explanation->users);
	if (explanation->watcher)
		print_history(explanation->events, &explanation->stats);
	print_readings(explanation->ends, explanation->interval);
	for (size_t i = 0; i < explanation->hints.count; i++) {
		const struct tg_hint *hint = &explanation->hints.list[i];

		putchar('\n');
		tg_print("Hint: %s", hint->summary);
		tg_print_wrapped(tg_text("%s.", hint->evidence.str).str);
		tg_print_wrapped(hint->advice);
	}
}
