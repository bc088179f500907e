// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard status: whether anything needs the operator, and the plugin's totals. */
#include <inttypes.h>
#include <stdio.h>

#include "tools/client/client.h"
#include "tools/cli/command.h"
#include "tools/client/summary.h"

static gboolean want_json, want_nagios;

static const GOptionEntry options[] = {
	{ "nagios", 'n', 0, G_OPTION_ARG_NONE, &want_nagios,
	  "Print one line, and exit as a Nagios check does", NULL },
	{ "json", 'j', 0, G_OPTION_ARG_NONE, &want_json, "Print JSON", NULL },
	G_OPTION_ENTRY_NULL,
};

/* The headline, with the cable that is most to blame. */
static char *verdict(const json_t *status)
{
	g_autofree char *headline = tg_status_headline(status);
	g_autofree char *why = NULL;
	json_auto_t *rows = tg_status_alarm(status) ? tg_fetch_worst_rows(1, false, &why) : NULL;
	g_autofree char *cable = tg_cable_text(json_array_get(rows, 0));

	return json_array_size(rows) ? g_strconcat(headline, "; worst: ", cable, NULL) :
				       g_strdup(headline);
}

static void print_line(const char *label, char *text)
{
	g_autofree char *safe = tg_safe_text(text);

	printf("%-13s%s\n", label, safe);
	g_free(text);
}

/* Each key as "N key". Those after the first `always` are left out while they are 0. */
static char *counts_text(const json_t *counts, int always, const char *const *keys)
{
	GString *text = g_string_new(NULL);

	for (int i = 0; keys[i]; i++)
		if (i < always || tg_get_count(counts, keys[i]))
			tg_list_add(text, "%" PRId64 " %s", tg_get_count(counts, keys[i]), keys[i]);
	return g_strdelimit(g_string_free(text, FALSE), "_", ' ');
}

static char *policy_text(const json_t *status)
{
	const json_t *settings = json_object_get(status, "options");

	if (!tg_get_flag(json_object_get(status, "sm"), "babbling_port_policy"))
		return g_strdup("babbling_port_policy FALSE: traps disable no link");
	if (tg_get_flag(settings, "dry_run"))
		return g_strdup("babbling_port_policy TRUE, in a dry run: traps disable no link");
	return g_strdup_printf(
		"babbling_port_policy TRUE: %" PRId64 " of %" PRId64 " disables left in this hour",
		tg_get_count(status, "disables_left"), tg_get_count(settings, "max_disables"));
}

static char *subscribers_text(const json_t *status)
{
	const int64_t silent = tg_get_count(status, "silent_subscribers");
	GString *text = g_string_new(NULL);

	tg_list_add(text, "%" PRId64, tg_get_count(status, "subscribers"));
	if (silent)
		tg_list_add(text, "%" PRId64 " of them silent", silent);
	return g_string_free(text, FALSE);
}

static char *plugin_text(const json_t *status)
{
	g_autofree char *up = tg_span_text(g_get_real_time() - tg_get_time(status, "started"));
	GString *text = g_string_new(tg_get_text(status, "plugin_version"));

	tg_list_add(text, "up %s", up);
	tg_list_add(text, "pid %" PRId64, tg_get_count(status, "pid"));
	if (*tg_get_text(status, "config_file"))
		tg_list_add(text, "%s", tg_get_text(status, "config_file"));
	return g_string_free(text, FALSE);
}

static void print_text(const json_t *status)
{
	static const char *const ports[] = { "disabled", "held",  "noisy",   "active", "quiet",
					     "chronic",	 "muted", "evicted", NULL };
	static const char *const reports[] = { "sent",	    "answered", "failed",  "waiting",
					       "in_flight", "merged",	"dropped", NULL };
	g_autofree char *first = verdict(status);

	puts(first);
	print_line("SM", tg_status_sm(status));
	print_line("Policy", policy_text(status));
	print_line("Ports", counts_text(json_object_get(status, "ports"), TG_STATES, ports));
	print_line("Traps", tg_status_traps(status));
	print_line("Reports", counts_text(json_object_get(status, "reports"), 3, reports));
	print_line("Subscribers", subscribers_text(status));
	print_line("Plugin", plugin_text(status));
}

static void print_nagios(const json_t *status)
{
	/* `after` is the unit, or the warning and critical thresholds and the minimum. */
	static const struct {
		const char *label, *object, *key, *after;
	} data[] = {
		{ "disabled", "unmuted_ports", "disabled", ";;0;0" },
		{ "held", "unmuted_ports", "held", ";;0;0" },
		{ "noisy", "unmuted_ports", "noisy", ";0;;0" },
		{ "chronic", "ports", "chronic", ";0;;0" },
		{ "muted", "ports", "muted", ";;;0" },
		{ "subscribers", NULL, "subscribers", ";;;0" },
		{ "traps", "traps", "received", "c" },
		{ "reports", "reports", "sent", "c" },
		{ "failed_reports", "reports", "failed", "c" },
	};
	g_autofree char *text = verdict(status);

	/* A bar in a node's name would start the performance data. */
	printf("TRAPGUARD %s |", g_strdelimit(text, "|", '?'));
	for (size_t i = 0; i < G_N_ELEMENTS(data); i++) {
		const json_t *counts =
			data[i].object ? json_object_get(status, data[i].object) : status;

		printf(" %s=%" PRId64 "%s", data[i].label, tg_get_count(counts, data[i].key),
		       data[i].after);
	}
	putchar('\n');
}

/* GLib forgets the options that it has read once it meets a wrong one. */
static bool mentions_nagios(char **argv)
{
	for (argv++; *argv; argv++)
		if (g_regex_match_simple("^(--nagios|-[a-z]*n)", *argv, 0, 0))
			return true;
	return false;
}

int tg_cmd_status(int argc, char **argv)
{
	const struct tg_usage usage = {
		.summary = "Say whether any port needs attention, and show the plugin's totals.",
		.options = options,
		.shared_options = tg_client_options,
	};
	g_autofree char *why = NULL;
	json_auto_t *status = NULL;

	/* Nagios would take the usual 2 for CRITICAL. */
	if (mentions_nagios(argv))
		tg_set_usage_status(TG_ALARM_UNKNOWN);
	tg_parse_args(&usage, &argc, &argv);
	status = tg_fetch_status(&why);
	if (!status && want_nagios && !want_json)
		printf("TRAPGUARD UNKNOWN - %s\n", g_strdelimit(why, "|", '?'));
	else if (!status)
		tg_note("%s", why);
	if (!status)
		return want_nagios ? TG_ALARM_UNKNOWN : TG_EXIT_FAILURE;
	if (want_json)
		tg_print_json(json_incref(status));
	else if (want_nagios)
		print_nagios(status);
	else
		print_text(status);
	return want_nagios ? (int)tg_status_alarm(status) : TG_EXIT_OK;
}
