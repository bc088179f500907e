// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The report as text, JSON and CSV. */
#include <inttypes.h>

#include "tools/print/columns.h"
#include "tools/report/ranking.h"
#include "tools/print/csv.h"

#define RANKING(...) TG_FIELD(struct tg_ranking, __VA_ARGS__)
#define LATER_ERRORS (TG_ERRORS_RECEIVE + 1) /* their columns come last, so that no other moves */

static void add_row(struct tg_columns *table, const struct tg_stats *stats)
{
	const struct tg_sum *sum = &stats->sum;
	uint64_t traps[TG_SIGNALS];

	tg_sum_traps(sum, traps);
	tg_columns_put(table, tg_stats_cable(stats));
	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++)
		tg_cell(table, "%" PRIu64, traps[signal]);
	tg_cell(table, "%" PRIu64, tg_sum_flaps(sum));
	tg_cell(table, "%" PRIu64, tg_sum_errors(sum));
	tg_columns_put(table, sum->out ? tg_span_text(sum->out) : tg_text("-"));
	tg_columns_put(table, tg_stats_notes(stats));
}

void tg_ranking_print_text(const struct tg_ranking *ranking)
{
	struct tg_columns table = { 0 };

	tg_print_paragraph(tg_ranking_heading(ranking).str, "");
	if (!ranking->shown)
		return;
	putchar('\n');
	tg_columns_add(&table, "CABLE");
	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++)
		tg_columns_add(&table, tg_text(">%s", tg_signal_key(signal)).str);
	tg_columns_add(&table, ">FLAPS\t>ERRORS\t>OUT\tNOTES");
	for (guint i = 0; i < ranking->shown; i++)
		add_row(&table, ranking->ranked->pdata[i]);
	tg_columns_print(&table);
}

void tg_ranking_print_json(const struct tg_ranking *ranking)
{
	static const struct tg_field fields[] = {
		RANKING("since", TIME, since),
		RANKING("until", TIME, until),
		RANKING("oldest", TIME, oldest),
		RANKING("reaches_back", TIME, reaches_back),
		RANKING("reaches_on", TIME, reaches_on),
		{ 0 },
	};
	json_t *json = tg_fields_write(json_object(), fields, ranking);
	json_t *files = json_array(), *cables = json_array();

	for (guint i = 0; i < ranking->paths->len; i++)
		json_array_append_new(files, tg_json_text(ranking->paths->pdata[i]));
	for (guint i = 0; i < ranking->shown; i++)
		json_array_append_new(cables, tg_stats_json(ranking->ranked->pdata[i]));
	json_object_set_new(json, "files", files);
	json_object_set_new(json, "total", json_integer(ranking->ranked->len));
	json_object_set_new(json, "cables", cables);
	tg_print_json(json);
}

static void put_row(const struct tg_stats *stats, guint rank)
{
	const unsigned int first = tg_stats_first_end(stats);
	const struct tg_sum *sum = &stats->sum;
	uint64_t traps[TG_SIGNALS];

	printf("%u,", rank);
	tg_csv_port(&stats->ends[first]);
	tg_csv_port(&stats->ends[!first]);
	tg_sum_traps(sum, traps);
	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++)
		printf("%" PRIu64 ",", traps[signal]);
	printf("%" PRIu64 ",", tg_sum_flaps(sum));
	for (enum tg_error_kind kind = 0; kind < LATER_ERRORS; kind++)
		printf("%" PRIu64 ",", sum->totals[TG_TOTAL_ERRORS + kind]);
	printf("%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%s,%s", sum->out / TG_SEC,
	       sum->disables, sum->repairs, sum->relapses, tg_causes_text(sum->causes, " ").str,
	       tg_oper_state_name(stats->oper));
	for (enum tg_error_kind kind = LATER_ERRORS; kind < TG_ERROR_KINDS; kind++)
		printf(",%" PRIu64, sum->totals[TG_TOTAL_ERRORS + kind]);
	fputs("\r\n", stdout);
}

void tg_ranking_print_csv(const struct tg_ranking *ranking)
{
	fputs("rank,name,port,guid,peer_name,peer_port,peer_guid,", stdout);
	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++)
		printf("traps_%s,", tg_signal_key(signal));
	fputs("flaps,symbol_errors,recoveries,receive_errors,seconds_out_of_service,disables,"
	      "repairs,relapses,causes,state",
	      stdout);
	for (enum tg_error_kind kind = LATER_ERRORS; kind < TG_ERROR_KINDS; kind++)
		printf(",%s_errors", tg_error_kind_name(kind));
	fputs("\r\n", stdout);
	for (guint i = 0; i < ranking->shown; i++)
		put_row(ranking->ranked->pdata[i], i + 1);
}
