// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "config/options.h"

#include <glib.h>

#include "config/option-types.h"
#include "config/words.h"
#include "trap/guards.h"

#define OPTION(field, type) #field, TG_OPTION_##type, offsetof(struct tg_options, field)

/* A new row needs its entry in opensm.conf.sample and trapguard-options(5); a test checks that. */
const struct tg_option tg_option_table[] = {
	{ OPTION(report_interval, DURATION), "10s", 100 * TG_MSEC, TG_HOUR,
	  "time between reminders about a noisy port" },
	{ OPTION(report_timeout, DURATION), "1s", 50 * TG_MSEC, TG_MINUTE,
	  "time for a subscriber to answer a Report" },
	{ OPTION(report_rate, COUNT), "1000", 1, 100000, "Reports a second, for the whole fabric" },
	{ OPTION(report_window, COUNT), "16", 1, 64, "unanswered Reports to one subscriber" },
	{ OPTION(max_in_flight, COUNT), "256", 2, 500, "unanswered Reports to all subscribers" },
	{ OPTION(max_subscribers, COUNT), "2048", 1, 16384, "subscribers served at one time" },
	{ OPTION(max_ports, COUNT), "131072", 16, 1048576, "ports tracked at one time" },
	{ OPTION(max_disables, COUNT), "10", 0, TG_BUDGET_MOST,
	  "links that the policy may disable in an hour" },
	{ OPTION(protect, PORTS), "", 0, TG_LIST_SIZE - 1, "ports whose links are never disabled" },
	{ OPTION(dry_run, SWITCH), "no", 0, 1, "show what the policy would disable, and do not" },
	{ OPTION(auto_release, DURATION), "0s", 0, 30 * (24 * TG_HOUR),
	  "quiet time before a link is enabled again; 0 is never" },
	{ OPTION(socket, PATH), "", 0, 107, "the command's socket, if not in the usual place" },
	{ OPTION(socket_group, GROUP), "", 0, TG_GROUP_SIZE - 1,
	  "a group that may use the socket" },
	{ OPTION(state_file, PATH), "", 0, TG_PATH_SIZE - 1,
	  "the record of disabled links, if not beside guid2lid" },
	{ OPTION(journal, PATH), "", 0, TG_PATH_SIZE - 1, "a JSON Lines file of events" },
	{ OPTION(journal_size, SIZE), "16M", 4096, 1 << 30,
	  "size at which the journal is rotated" },
	{ OPTION(syslog, SWITCH), "no", 0, 1, "send events to syslog too" },
	{ OPTION(metrics_file, PATH), "", 0, TG_PATH_SIZE - 1,
	  "a textfile for Prometheus's node exporter" },
	{ OPTION(metrics_interval, DURATION), "15s", 100 * TG_MSEC, TG_HOUR,
	  "time between updates of the metrics" },
	{ OPTION(metrics_ports, COUNT), "500", 0, 10000,
	  "ports with series of their own, worst first" },
	{ OPTION(inband, SWITCH), "no", 0, 1, "serve the table of ports across the fabric" },
	{ 0 },
};

char *tg_option_value(const struct tg_option *option, const struct tg_options *options)
{
	return tg_option_types[option->type].format((const char *)options + option->offset);
}

char *tg_option_allowed(const struct tg_option *option)
{
	return tg_option_types[option->type].describe(option);
}

static bool set(struct tg_options *options, const struct tg_option *option, const char *text)
{
	return tg_option_types[option->type].parse(option, text, (char *)options + option->offset);
}

static char *unknown_key(void)
{
	GString *reason = g_string_new("no such option; the keys are");

	for (const struct tg_option *option = tg_option_table; option->key; option++)
		g_string_append_printf(reason, " %s%s", option->key, option[1].key ? "," : "");
	return g_string_free(reason, FALSE);
}

static char *wrong_value(const struct tg_options *options, const struct tg_option *option,
			 bool missing)
{
	g_autofree char *allowed = tg_option_allowed(option);
	g_autofree char *value = tg_option_value(option, options);
	g_autofree char *kept = tg_span_printable((struct tg_span){ value, strlen(value) });

	return g_strdup_printf("%s takes %s%s; it stays %s", option->key, missing ? "= and " : "",
			       allowed, kept);
}

/* Returns NULL, or why the word is wrong. */
static char *apply(struct tg_options *options, const struct tg_word *word)
{
	g_autofree char *text = g_strndup(word->value.start, word->value.length);

	for (const struct tg_option *option = tg_option_table; option->key; option++)
		if (tg_span_is(word->key, option->key))
			return set(options, option, text) ? NULL :
							    wrong_value(options, option, !*text);
	return unknown_key();
}

unsigned int tg_options_parse(struct tg_options *options, const char *line,
			      tg_complain_fn *complain, void *context)
{
	unsigned int wrong = 0;
	struct tg_word word;

	*options = (struct tg_options){ 0 };
	for (const struct tg_option *option = tg_option_table; option->key; option++)
		set(options, option, option->fallback);

	while (line && tg_next_word(&line, &word)) {
		g_autofree char *reason = word.ours ? apply(options, &word) : NULL;

		wrong += reason != NULL;
		if (reason && complain) {
			g_autofree char *typed = tg_span_printable(word.text);
			g_autofree char *message = g_strdup_printf("%s: %s", typed, reason);

			complain(context, message);
		}
	}
	return wrong;
}
