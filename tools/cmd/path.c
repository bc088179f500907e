// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard path: whether the fabric between some hosts is sound, or was. */
#include "tools/path/path.h"

#include "tools/cmd/commands.h"
#include "tools/mad/keys.h"
#include "tools/mad/open.h"
#include "tools/past/files.h"

static struct {
	char *since, *until;
	gboolean all;
} given;

static const GOptionEntry options[] = {
	TG_VALUE("since", 0, &given.since,
		 "Say what has gone wrong since this long ago, or since this date and time",
		 "WHEN"),
	TG_UNTIL_OPTION(&given.until),
	TG_VALUES("history", 0, &tg_history_option,
		  "Also read this history file of another SM, or those in this folder", "PATH"),
	TG_FLAG("all", 'a', &given.all, "List every cable, however many there are"),
	TG_JSON_FLAG("Print JSON"),
	{ 0 },
};

int tg_cmd_path(char **argv)
{
	static const struct tg_usage usage = {
		.operands = "HOST...",
		.missing = "hosts are needed, such as gpu01 gpu09 or 'gpu[01-16]'",
		.summary =
			"List the cables that the routes between these hosts use, with the health of\n"
			"each. With --since, list what went wrong where their traffic could have been.",
		.options = options,
		.groups = { &tg_client_options, &tg_local_options, &tg_key_options },
	};
	char **operands = tg_parse_args(&usage, argv);
	const struct tg_period period = tg_period_option(given.since, given.until, TG_NEVER);
	g_autofree struct tg_job *job = g_new0(struct tg_job, 1);
	g_autoptr(GError) error = NULL;

	if (!given.since && (given.until || tg_history_option))
		tg_usage_error("%s goes only with --since", given.until ? "--until" : "--history");
	if (tg_path_begin(job, operands, &error) &&
	    (given.since ? tg_path_judge_past(job, period, &error) :
			   tg_path_judge_present(job, &error))) {
		if (tg_json_wanted)
			tg_path_print_json(job, &error);
		else
			tg_path_print_text(job, given.all);
	}
	tg_path_clear(job);
	return error ? tg_fail("%s", error->message) : EXIT_SUCCESS;
}
