// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard top: the worst ports, live. */
#include <stdio.h>
#include <unistd.h>

#include "config/value.h"
#include "tools/client/client.h"
#include "tools/cli/command.h"
#include "tools/client/feed.h"
#include "tools/cli/process.h"
#include "tools/print/rows.h"
#include "tools/client/summary.h"
#include "tools/top/screen.h"

#define MOST_ROWS 1000
#define SHORTEST_INTERVAL (50 * TG_MSEC)
#define SIGNAL_WAIT (G_USEC_PER_SEC / 5)
#define LATE (3 * G_USEC_PER_SEC) /* beyond the interval */

static struct {
	char *interval, *count;
	gboolean json;
} given;

static tg_time interval = TG_SEC;

static const GOptionEntry options[] = {
	{ "interval", 'i', 0, G_OPTION_ARG_FILENAME, &given.interval, "Time between updates (1s)",
	  "TIME" },
	{ "count", 'c', 0, G_OPTION_ARG_FILENAME, &given.count, "Exit after N updates", "N" },
	{ "json", 'j', 0, G_OPTION_ARG_NONE, &given.json, "Print a line of JSON for each update",
	  NULL },
	G_OPTION_ENTRY_NULL,
};

/* Its time, and then either "status" and "ports", or "error". */
static json_t *take_snapshot(void)
{
	g_autofree char *why = NULL;
	json_auto_t *status = tg_fetch_status(&why);
	json_auto_t *rows = status ? tg_fetch_worst_rows(MOST_ROWS, true, &why) : NULL;
	json_t *time = tg_json_time(g_get_real_time());

	return rows ? json_pack("{s:o, s:O, s:O}", "time", time, "status", status, "ports", rows) :
		      json_pack("{s:o, s:s}", "time", time, "error", why);
}

static G_NORETURN void *produce(void *data G_GNUC_UNUSED)
{
	for (;;) {
		g_usleep(interval / TG_USEC);
		tg_feed_put(take_snapshot());
	}
}

static int print_snapshots(json_t *snapshot, uint64_t count)
{
	for (;; snapshot = tg_feed_take(SIGNAL_WAIT)) {
		if (snapshot) {
			tg_print_json(snapshot);
			fflush(stdout);
			count--;
		}
		if (!count || tg_stop_requested() || ferror(stdout) || tg_output_is_gone())
			return tg_output_finish();
	}
}

/* Steals the snapshot. After an error, the last good one stays on the screen. */
static void update(struct tg_screen *screen, json_t *snapshot)
{
	const json_t *rows = json_object_get(snapshot, "ports");

	g_free(screen->trouble);
	screen->trouble = rows ? NULL : g_strdup(tg_get_text(snapshot, "error"));
	if (rows) {
		json_decref(screen->status);
		json_decref(screen->rows);
		screen->status = json_incref(json_object_get(snapshot, "status"));
		screen->rows = tg_rows_by_cable(rows, rows);
		screen->updated = tg_get_time(snapshot, "time");
		tg_trends_sample(&screen->trends, rows, tg_monotonic_now());
	}
	json_decref(snapshot);
}

static bool notice_silence(struct tg_screen *screen)
{
	if (screen->trouble ||
	    g_get_real_time() - screen->updated < (int64_t)(interval / TG_USEC) + LATE)
		return false;
	screen->trouble = g_strdup("OpenSM is busy, stopped or hung");
	return true;
}

static int show_snapshots(json_t *snapshot, uint64_t count)
{
	struct tg_screen screen = { 0 };
	enum tg_key key = TG_KEY_NONE;

	if (!tg_screen_open())
		return TG_EXIT_FAILURE;
	for (;; snapshot = tg_feed_take(0)) {
		if (snapshot) {
			update(&screen, snapshot);
			count--;
		}
		if (snapshot || notice_silence(&screen) || key == TG_KEY_REDRAW)
			tg_screen_draw(&screen);
		key = count ? tg_screen_read_key(&screen) : TG_KEY_QUIT;
		if (key == TG_KEY_QUIT || tg_stop_requested())
			break;
	}
	tg_screen_close(&screen);
	return TG_EXIT_OK;
}

static int read_options(uint64_t *count)
{
	if (given.interval && (!tg_parse_duration(given.interval, &interval) ||
			       interval < SHORTEST_INTERVAL || interval > TG_HOUR))
		return tg_bad_value("--interval", given.interval, "a time from 50ms to 1h");
	if (given.count && !tg_parse_count(given.count, 1, UINT64_MAX, count))
		return tg_bad_value("--count", given.count, "a whole number from 1 up");
	if (!given.json && !isatty(STDOUT_FILENO))
		return tg_fail(
			"standard output is not a terminal; try --json, or 'trapguard ports'");
	return TG_EXIT_OK;
}

int tg_cmd_top(int argc, char **argv)
{
	const struct tg_usage usage = {
		.summary = "Watch the worst ports, each with the trend of its rate. q quits.",
		.options = options,
		.shared_options = tg_client_options,
	};
	uint64_t count = UINT64_MAX;
	json_auto_t *first = NULL;
	int status;

	tg_parse_args(&usage, &argc, &argv);
	status = read_options(&count);
	if (status != TG_EXIT_OK)
		return status;
	first = take_snapshot();
	if (json_object_get(first, "error"))
		return tg_fail("%s", tg_get_text(first, "error"));
	tg_catch_stop_signals();
	if (!tg_feed_start(produce, NULL))
		return TG_EXIT_FAILURE;
	return given.json ? print_snapshots(json_incref(first), count) :
			    show_snapshots(json_incref(first), count);
}
