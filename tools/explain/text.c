// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include <inttypes.h>
#include <stdio.h>

#include "config/value.h"
#include "tools/explain/explain.h"
#include "tools/print/rows.h"
#include "tools/print/table.h"

#define EVENTS_SHOWN 10
#define LINE_WIDTH 80

static void print_end(const json_t *end)
{
	const json_t *traps = json_object_get(end, "traps");
	g_autofree char *name = tg_end_text(end);
	g_autofree char *guid = tg_end_guid_text(end);

	printf("  %s is %s, LID %" PRId64 "; traps 129: %" PRId64 ", 130: %" PRId64
	       ", 131: %" PRId64 "\n",
	       name, guid, tg_get_count(end, "lid"), tg_get_count(traps, "129"),
	       tg_get_count(traps, "130"), tg_get_count(traps, "131"));
}

static void print_port(const json_t *row)
{
	const json_t *peer = json_object_get(row, "peer");
	g_autofree char *cable = tg_cable_text(row);
	g_autofree char *notes = tg_row_notes(row);
	g_autofree char *since = tg_clock_text(tg_get_time(row, "since"));
	g_autofree char *first = tg_clock_text(tg_get_time(row, "first"));
	g_autofree char *last = tg_clock_text(tg_get_time(row, "last"));
	g_autofree char *rate = tg_rate_text(tg_get_real(row, "rate"));

	printf("%s: %s", cable, tg_state_name(tg_row_state(row)));
	if (tg_get_time(row, "since"))
		printf(" since %s", since);
	if (*notes)
		printf(" (%s)", notes);
	putchar('\n');
	print_end(row);
	if (json_is_object(peer))
		print_end(peer);
	else
		puts("  The SM knows of no other end.");
	if (tg_get_time(row, "last"))
		printf("  First trap %s, last %s; lately %s a second\n", first, last, rate);
}

static void print_history(const json_t *events)
{
	const size_t count = json_array_size(events);
	const size_t skipped = count - MIN(count, EVENTS_SHOWN);

	printf("\nHistory:%s\n", count ? "" : " no events");
	if (skipped)
		printf("  (%zu earlier; --json has them)\n", skipped);
	for (size_t i = skipped; i < count; i++) {
		g_autofree char *line = tg_event_text(json_array_get(events, i));

		printf("  %s\n", line);
	}
}

static char *link_cell(const json_t *end, const char *layout)
{
	g_autofree char *before =
		tg_format_record(TG_FORMAT_TEXT, layout, json_object_get(end, "link_before"));
	g_autofree char *after =
		tg_format_record(TG_FORMAT_TEXT, layout, json_object_get(end, "link"));

	if (g_str_equal(g_strchomp(before), g_strchomp(after)))
		return g_steal_pointer(&after);
	return g_strdup_printf("%s, then %s", before, after);
}

static const json_t *counter_of(const json_t *end, enum tg_counter counter)
{
	return json_object_get(json_object_get(end, "counters"), tg_counter_name(counter));
}

static bool is_unremarkable(const json_t *counter)
{
	return !tg_get_count(counter, "value") &&
	       !g_str_equal(tg_get_text(counter, "change"), tg_trend_name(TG_TREND_RESET));
}

static char *counter_cell(const json_t *counter)
{
	const char *change = tg_get_text(counter, "change");
	GString *cell = g_string_new(NULL);

	if (counter)
		g_string_printf(cell, "%" PRId64, tg_get_count(counter, "value"));
	else
		g_string_assign(cell, "-");
	if (tg_get_count(counter, "delta"))
		g_string_append_printf(cell, " (+%" PRId64 ")", tg_get_count(counter, "delta"));
	if (*change && !g_str_equal(change, tg_trend_name(TG_TREND_STEADY)) &&
	    !g_str_equal(change, tg_trend_name(TG_TREND_GREW)))
		g_string_append_printf(cell, " %s", change);
	return g_string_free(cell, FALSE);
}

static void print_table(const json_t *near, const json_t *far)
{
	static const char *const rows[][2] = {
		{ "state", "{state}" },
		{ "physical state", "{physical_state}" },
		{ "width", "{width}" },
		{ "speed", "{speed}" },
		{ "operational VLs", "{operational_vls}" },
	};
	/* A title's first character may choose the alignment, so a name must not come first. */
	g_autofree char *near_title = g_strconcat("at ", tg_get_text(near, "label"), NULL);
	g_autofree char *far_title = g_strconcat("at ", tg_get_text(far, "label"), NULL);
	const char *const titles[] = { "", near_title, far ? far_title : NULL, NULL };
	struct tg_table *table = tg_table_new(titles);

	for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
		tg_table_put(table, rows[i][0]);
		tg_table_take(table, link_cell(near, rows[i][1]));
		if (far)
			tg_table_take(table, link_cell(far, rows[i][1]));
	}
	for (enum tg_counter i = 0; i < TG_COUNTERS; i++) {
		if (is_unremarkable(counter_of(near, i)) && is_unremarkable(counter_of(far, i)))
			continue;
		tg_table_put(table, tg_counter_name(i));
		tg_table_take(table, counter_cell(counter_of(near, i)));
		if (far)
			tg_table_take(table, counter_cell(counter_of(far, i)));
	}
	tg_table_print(table);
	tg_table_free(table);
}

static void print_readings(const json_t *ends, double interval)
{
	const json_t *near = json_array_get(ends, 0), *far = json_array_get(ends, 1);
	char span[TG_DURATION_SIZE];

	putchar('\n');
	if (json_is_object(json_object_get(near, "link")) ||
	    json_is_object(json_object_get(far, "link"))) {
		printf("Read twice, %s apart; counters at 0 are left out:\n",
		       tg_format_duration((tg_time)(interval * G_USEC_PER_SEC + 0.5) * TG_USEC,
					  span));
		print_table(near, far);
	}
	for (size_t i = 0; i < json_array_size(ends); i++) {
		const json_t *end = json_array_get(ends, i);

		if (*tg_get_text(end, "problem"))
			printf("Cannot read %s: %s\n", tg_get_text(end, "label"),
			       tg_get_text(end, "problem"));
	}
}

static void print_wrapped(const char *text)
{
	g_auto(GStrv) words = g_strsplit(text, " ", -1);
	unsigned int column = 0;

	for (char **word = words; *word; word++) {
		const unsigned int width = tg_text_width(*word);

		if (column && column + 1 + width > LINE_WIDTH) {
			putchar('\n');
			column = 0;
		}
		printf("%s%s", column ? " " : "  ", *word);
		column += (column ? 1 : 2) + width;
	}
	putchar('\n');
}

static void print_hint(const json_t *hint)
{
	g_autofree char *evidence = g_strconcat(tg_get_text(hint, "evidence"), ".", NULL);

	printf("\nHint: %s\n", tg_get_text(hint, "summary"));
	print_wrapped(evidence);
	print_wrapped(tg_get_text(hint, "advice"));
}

void tg_explain_print(json_t *record)
{
	const json_t *hints = json_object_get(record, "hints");

	print_port(json_object_get(record, "port"));
	print_history(json_object_get(record, "events"));
	print_readings(json_object_get(record, "ends"), tg_get_real(record, "interval"));
	for (size_t i = 0; i < json_array_size(hints); i++)
		print_hint(json_array_get(hints, i));
}
