// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard top: the worst ports, live. */
#include <unistd.h>

#include "tools/cli/process.h"
#include "tools/client/ask.h"
#include "tools/cmd/commands.h"
#include "tools/top/screen.h"

struct snapshot {
	struct tg_status status;
	GArray *rows; /* NULL after an error */
	GError *error;
};

static void take(struct snapshot *snapshot)
{
	g_clear_pointer(&snapshot->rows, g_array_unref);
	g_clear_error(&snapshot->error);
	if (tg_ask_status(&snapshot->status, &snapshot->error))
		snapshot->rows = tg_ask_worst(TG_TOP_ROWS, true, &snapshot->error);
}

static void print_json(const struct snapshot *snapshot)
{
	json_t *time = tg_json_time(g_get_real_time());

	if (snapshot->error)
		tg_print_json(json_pack("{s:o, s:o}", "time", time, "error",
					tg_json_text(snapshot->error->message)));
	else
		tg_print_json(json_pack("{s:o, s:o, s:o}", "time", time, "status",
					tg_status_json(&snapshot->status), "ports",
					tg_rows_json(snapshot->rows)));
	fflush(stdout);
}

static void draw(const struct snapshot *snapshot)
{
	if (snapshot->error)
		tg_screen_warn(snapshot->error->message);
	else
		tg_screen_update(&snapshot->status, snapshot->rows);
}

/* `goes_on` also runs while OpenSM is awaited, so that keys and signals work if it hangs. */
static void repeat(struct snapshot *snapshot, uint64_t count, tg_time interval,
		   void (*show)(const struct snapshot *), bool (*goes_on)(void))
{
	tg_wait_while(goes_on);
	for (show(snapshot); --count && tg_sleep(interval); show(snapshot)) {
		take(snapshot);
		if (!goes_on())
			break;
	}
}

int tg_cmd_top(char **argv)
{
	static char *interval_text, *count_text;
	static gboolean all;
	static const GOptionEntry options[] = {
		TG_FLAG("all", 'a', &all, "Show healthy cables too, and fold no switch"),
		TG_VALUE("interval", 'i', &interval_text, "Time between updates (1s)", "TIME"),
		TG_VALUE("count", 'c', &count_text, "Exit after N updates", "N"),
		TG_JSON_FLAG("Print a line of JSON for each update"),
		{ 0 },
	};
	static const struct tg_usage usage = {
		.summary = "Watch the worst cables, each with the trend of its traps. q quits.",
		.options = options,
		.groups = { &tg_client_options },
	};
	static struct snapshot snapshot;
	tg_time interval;
	uint64_t count;

	tg_parse_args(&usage, argv);
	interval = tg_time_option("--interval", interval_text, 50 * TG_MSEC, TG_HOUR, TG_SEC);
	count = tg_count_option("--count", count_text, 1, UINT64_MAX, UINT64_MAX);
	if (!tg_json_wanted && !isatty(STDOUT_FILENO))
		return tg_fail(
			"standard output is not a terminal; try --json, or 'trapguard ports'");
	take(&snapshot);
	if (snapshot.error)
		return tg_fail("%s", snapshot.error->message);
	tg_catch_stop_signals();
	if (tg_json_wanted) {
		repeat(&snapshot, count, interval, print_json, tg_output_is_wanted);
	} else {
		tg_screen_open(interval, all);
		repeat(&snapshot, count, interval, draw, tg_screen_poll);
		tg_screen_close();
	}
	return tg_output_finish();
}
