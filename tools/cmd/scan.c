// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard scan: the bad cables of any fabric, under any SM, without changing anything. */
#include "tools/cli/name-map.h"
#include "tools/cmd/commands.h"
#include "tools/mad/keys.h"
#include "tools/scan/findings.h"

#define FOUND_SOMETHING 1
#define COULD_NOT_SCAN 2

static struct {
	char *interval;
	gboolean csv, html, quiet;
} given;

static const GOptionEntry options[] = {
	TG_VALUE("interval", 'i', &given.interval,
		 "Time between the two readings of the counters (10s); 0 reads once", "TIME"),
	TG_JSON_FLAG("Print JSON"),
	TG_FLAG("csv", 0, &given.csv, "Print a list for installers"),
	TG_FLAG("html", 0, &given.html, "Print a page with a picture of the fabric"),
	TG_FLAG("quiet", 'q', &given.quiet, "Show no progress"),
	TG_MAP_OPTION,
	{ 0 },
};

static void tell_plan_problems(const struct tg_findings *findings)
{
	unsigned int count;
	g_autoptr(GPtrArray) messages = tg_findings_plan_problems(findings, &count);

	for (guint i = 0; i < messages->len; i++)
		tg_note("%s", (char *)messages->pdata[i]);
	if (count > messages->len)
		tg_note("%u more rows of the plan are wrong", count - messages->len);
}

int tg_cmd_scan(char **argv)
{
	static const struct tg_usage usage = {
		.summary =
			"List the cables that are down, miswired, degraded or counting errors, worst\n"
			"first. It runs on any node, under any SM, and changes nothing. It exits\n"
			"with 0 if it finds nothing, 1 if it does, and 2 if it cannot scan.",
		.options = options,
		.groups = { &tg_survey_options, &tg_local_options, &tg_key_options },
	};
	static struct tg_survey survey;
	struct tg_findings findings;
	tg_time interval;
	bool well;

	tg_failure_status = COULD_NOT_SCAN;
	tg_parse_args(&usage, argv);
	if (!!tg_json_wanted + !!given.csv + !!given.html > 1)
		tg_usage_error("give only one of --json, --csv and --html");
	interval = tg_time_option("--interval", given.interval, 0, TG_HOUR, 10 * TG_SEC);
	survey.shows_progress = !given.quiet;
	tg_survey_begin(&survey, interval);
	if (survey.session.has_port)
		tg_survey_read_counters(&survey, interval);
	tg_findings_collect(&findings, &survey, interval);
	tell_plan_problems(&findings);
	(tg_json_wanted ? tg_findings_print_json :
	 given.csv	? tg_findings_print_csv :
	 given.html	? tg_findings_print_html :
			  tg_findings_print_text)(&findings);
	well = tg_findings_are_none(&findings);
	tg_findings_clear(&findings);
	tg_survey_end(&survey);
	if (fflush(stdout) || ferror(stdout))
		return tg_fail("cannot write to standard output");
	return well ? EXIT_SUCCESS : FOUND_SOMETHING;
}
