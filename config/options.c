// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "config/options.h"

#include <glib.h>

#include "cable/budget.h"

#define OPTION(field, type) #field, TG_OPTION_##type, offsetof(struct tg_options, field)
#define ACTION_OPTION(id, name, words, fallback, help)         \
	{ "on_" #name,                                         \
	  TG_OPTION_ACTION,                                    \
	  offsetof(struct tg_options, actions[TG_CAUSE_##id]), \
	  fallback,                                            \
	  0,                                                   \
	  TG_DISABLE,                                          \
	  "what is done about " help },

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
	{ OPTION(subscriber_timeout, DURATION), "1h", 0, 30 * (24 * TG_HOUR),
	  "silence after which a subscriber is dropped; 0 is never" },
	{ OPTION(max_ports, COUNT), "131072", 16, 1048576, "ports tracked at one time" },
	{ OPTION(max_disables, COUNT), "10", 0, TG_BUDGET_MOST,
	  "links that the policy may disable in an hour" },
	{ OPTION(min_uplinks, SHARE), "50%", 0, 100,
	  "share of a switch's uplinks that the policy keeps in routing" },
	{ OPTION(protect, PORTS), "", 0, TG_LIST_SIZE - 1, "ports whose links are never disabled" },
	{ OPTION(dry_run, SWITCH), "no", 0, 1,
	  "only list the links that the policy would disable" },
	{ OPTION(observe, SWITCH), "no", 0, 1, "only report and record, and let OpenSM act alone" },
	{ OPTION(auto_release, DURATION), "0s", 0, 30 * (24 * TG_HOUR),
	  "quiet time before a link is enabled again; 0 is never" },
	TG_ACTIONABLE_CAUSES(ACTION_OPTION) /* on_flapping, and so on */
	{ OPTION(flap_count, COUNT), "3", 2, TG_MOST_FLAPS,
	  "losses of link that make a cable flapping" },
	{ OPTION(flap_window, DURATION), "10m", TG_SEC, 24 * TG_HOUR,
	  "time within which flap_count losses must occur" },
	{ OPTION(flap_quiet, DURATION), "15m", TG_SEC, 24 * TG_HOUR,
	  "time without a loss before routes return to a flapping cable" },
	{ OPTION(down_after, DURATION), "1m", 100 * TG_MSEC, 24 * TG_HOUR,
	  "time after which a cable that is not Active is down" },
	{ OPTION(poll_interval, DURATION), "1m", 0, 24 * TG_HOUR,
	  "time between readings of the error counters; 0 is never" },
	{ OPTION(max_ber, RATE), "auto", 3, 18, "bit error rate above which a cable has errors" },
	{ OPTION(vendor_registers, SWITCH), "yes", 0, 1,
	  "read bit error rates and modules from NVIDIA's devices" },
	{ OPTION(plan, PATHS), "", 0, TG_LIST_SIZE - 1,
	  "files that say how the fabric should be cabled" },
	{ OPTION(socket, PATH), "", 0, 107, "the command's socket, if not in the usual place" },
	{ OPTION(socket_group, GROUP), "", 0, TG_GROUP_SIZE - 1,
	  "a group that may use the socket" },
	{ OPTION(state_file, PATH), "", 0, TG_PATH_SIZE - 1,
	  "the state file, if not in OpenSM's cache folder" },
	{ OPTION(history, SWITCH), "yes", 0, 1, "keep each cable's events and counts" },
	{ OPTION(history_file, PATH), "", 0, TG_PATH_SIZE - 1,
	  "the history file, if not in OpenSM's cache folder" },
	{ OPTION(history_size, SIZE), "64M", 256 << 10, 1 << 30,
	  "largest size of the history file" },
	{ OPTION(journal, PATH), "", 0, TG_PATH_SIZE - 1, "a JSON Lines file of events" },
	{ OPTION(journal_size, SIZE), "16M", 4096, 1 << 30,
	  "size at which the journal is rotated" },
	{ OPTION(syslog, SWITCH), "no", 0, 1, "send events to syslog too" },
	{ OPTION(metrics_file, PATH), "", 0, TG_PATH_SIZE - 1,
	  "a textfile for Prometheus's node exporter" },
	{ OPTION(metrics_interval, DURATION), "15s", 100 * TG_MSEC, TG_HOUR,
	  "time between updates of the metrics" },
	{ OPTION(metrics_ports, COUNT), "500", 0, 10000,
	  "number of worst ports that get their own metrics" },
	{ OPTION(inband, SWITCH), "no", 0, 1,
	  "copy the state to standby SMs, and serve ports --inband" },
	{ 0 },
};

char *tg_option_value(const struct tg_option *option, const struct tg_options *options)
{
	return tg_option_types[option->type].format((const char *)options + option->offset);
}

char *tg_option_allowed(const struct tg_option *option)
{
	const struct tg_option_methods *type = &tg_option_types[option->type];

	return type->describe ? type->describe(option) : g_strdup(type->allowed);
}

void tg_options_expand(struct tg_options *options, uint64_t guid)
{
	for (const struct tg_option *option = tg_option_table; option->key; option++) {
		char *path = (char *)options + option->offset;
		g_autofree char *expanded =
			option->type == TG_OPTION_PATH ? tg_path_expand(path, guid) : NULL;

		if (expanded)
			g_strlcpy(path, expanded, TG_PATH_SIZE);
	}
}
