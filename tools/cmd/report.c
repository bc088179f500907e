// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard report: the cables ranked by what the history has of them. */
#include "tools/report/ranking.h"

#include "tools/cli/options.h"
#include "tools/client/call.h"
#include "tools/cmd/commands.h"
#include "tools/past/files.h"
#include "tools/client/connect.h"

#define ROWS_OF_TEXT 50
#define USUAL_PERIOD (TG_HOUR * 24 * 30)

static struct {
	char *since, *until, *limit;
	gboolean csv, html;
} given;

static const GOptionEntry options[] = {
	TG_VALUE("since", 0, &given.since, "Start this long ago, or at this date and time (30d)",
		 "WHEN"),
	TG_UNTIL_OPTION(&given.until),
	TG_VALUE("limit", 'n', &given.limit, "Only the worst N (50 as text, or else all)", "N"),
	TG_HISTORY_OPTION,
	TG_JSON_FLAG("Print JSON"),
	TG_FLAG("csv", 0, &given.csv, "Print a table for a spreadsheet"),
	TG_FLAG("html", 0, &given.html, "Print a page with a picture of the fabric, and timelines"),
	{ 0 },
};

static bool find_files(GPtrArray *paths, GError **error)
{
	g_autoptr(GError) silence = NULL;

	if (tg_history_option)
		return tg_past_find(paths, error);
	if (tg_past_ask(paths, &silence) && paths->len)
		return true;
	if (!tg_past_find(paths, error)) {
		tg_note("%s", silence ? silence->message : "the plugin keeps no history");
		return false;
	}
	for (guint i = 0; i < paths->len; i++)
		tg_note("%s; reading %s",
			silence ? "the plugin cannot be asked" : "the plugin keeps no history now",
			(char *)paths->pdata[i]);
	return true;
}

static void print(const struct tg_ranking *ranking)
{
	if (tg_json_wanted)
		tg_ranking_print_json(ranking);
	else if (given.csv)
		tg_ranking_print_csv(ranking);
	else if (given.html)
		tg_ranking_print_html(ranking);
	else
		tg_ranking_print_text(ranking);
}

int tg_cmd_report(char **argv)
{
	static const struct tg_usage usage = {
		.operands = "[HOST|PORT...]",
		.summary =
			"Rank the cables by their traps, flaps, errors and relapses. This reads the\n"
			"history, and so also works while OpenSM is down.",
		.options = options,
		.groups = { &tg_client_options },
	};
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	struct tg_ranking ranking = { .paths = paths };
	g_autoptr(GError) error = NULL;
	g_autoptr(tg_selection) selection = NULL;
	struct tg_period period;
	char **operands;
	uint64_t limit;
	int forms;

	operands = tg_parse_args(&usage, argv);
	ranking.selection = selection = *operands ? tg_selection_new(operands) : NULL;
	forms = !!tg_json_wanted + !!given.csv + !!given.html;
	if (forms > 1)
		tg_usage_error("give only one of --json, --csv and --html");
	limit = tg_count_option("--limit", given.limit, 1, UINT32_MAX,
				forms ? UINT32_MAX : ROWS_OF_TEXT);
	period = tg_period_option(given.since, given.until, USUAL_PERIOD);
	if (!find_files(paths, &error))
		return tg_fail("%s", error->message);
	ranking.since = period.since;
	ranking.until = tg_earlier(period.until, tg_wall_now());
	ranking.cut = given.until ? period.until : TG_NEVER;
	if (tg_ranking_make(&ranking, given.html, &error) &&
	    (!selection ||
	     tg_selection_check(selection, !tg_history_option && tg_client_has_server(), &error))) {
		ranking.shown = MIN(limit, ranking.ranked->len);
		print(&ranking);
	}
	tg_ranking_clear(&ranking);
	return error ? tg_fail("%s", error->message) : EXIT_SUCCESS;
}
