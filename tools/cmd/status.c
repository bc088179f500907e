// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard status: whether anything needs the operator, and the plugin's totals. */
#include <inttypes.h>
#include <string.h>

#include "tools/client/ask.h"
#include "tools/cmd/commands.h"
#include "tools/print/rows.h"
#include "tools/print/summary.h"
#include "config/value.h"

#define LINE "%-13s%s"

/* The headline, with the cable that is most to blame. */
static struct tg_text headline(const struct tg_status *status)
{
	g_autoptr(GArray) rows = tg_cables_alarm(status) && !status->summary.inventory.gone_count ?
					 tg_ask_worst(1, false, NULL) :
					 NULL;
	const struct tg_record *worst = rows && rows->len ? tg_row_at(rows, 0) : NULL;
	struct tg_text text = tg_status_headline(status);

	if (worst)
		tg_text_add(&text, "; ", "worst: %s",
			    tg_cable_text(&worst->end.port, &worst->peer.port).str);
	return text;
}

static struct tg_text policy_text(const struct tg_status *status)
{
	if (status->watch)
		return tg_text(
			"trapguard watch: no route is changed, and no link is disabled without an order");
	if (status->options.observe)
		return tg_text("observe: neither routes nor ports are changed");
	if (!status->babbling_port_policy)
		return tg_text("babbling_port_policy FALSE: traps disable no link");
	if (status->options.dry_run)
		return tg_text("babbling_port_policy TRUE, in a dry run: traps disable no link");
	return tg_text("babbling_port_policy TRUE: %u of %u disables left in this hour",
		       status->summary.disables_left, (unsigned int)status->options.max_disables);
}

static struct tg_text census_text(const struct tg_census *census, uint64_t evicted)
{
	struct tg_text list = { "" };

	for (unsigned int state = TG_STATES; state-- > 0;)
		tg_text_add(&list, ", ", "%" PRIu64 " %s", census->all[state],
			    tg_state_name(state));
	tg_add_count(&list, census->chronic, "chronic");
	tg_add_count(&list, census->muted, "muted");
	tg_add_count(&list, census->drained, "drained");
	tg_add_count(&list, census->unexplained, "found disabled");
	tg_add_count(&list, evicted, "evicted");
	return list;
}

static struct tg_text reports_text(const struct tg_status *status)
{
	const struct tg_outbox_counts *reports = &status->reports;
	struct tg_text list = tg_text("%" PRIu64 " sent, %" PRIu64 " answered, %" PRIu64 " failed",
				      reports->sent, reports->answered, reports->failed);

	tg_add_count(&list, status->waiting, "waiting");
	tg_add_count(&list, status->in_flight, "in flight");
	tg_add_count(&list, reports->merged, "merged");
	tg_add_count(&list, reports->dropped, "dropped");
	return list;
}

static struct tg_text other_sm_text(const struct tg_status *status, const struct tg_sm_record *sm)
{
	struct tg_text text = tg_text("%s, LID %u, %s, priority %u", tg_sm_state_name(sm->state),
				      sm->port.lid, tg_port_label(&sm->port).str, sm->priority);

	if (sm->copied)
		tg_text_add(&text, ", ", "copied %s", tg_ago_text(sm->copied).str);
	else if (status->sm_state == TG_SM_MASTER && sm->state == TG_SM_STANDBY)
		tg_text_add(&text, ", ", "no copy");
	return text;
}

static void print_inventory(const struct tg_status *status)
{
	const struct tg_inventory_summary *inventory = &status->summary.inventory;
	struct tg_text text = tg_text("%" PRIu64 " cables expected", inventory->expected);
	char interval[TG_DURATION_SIZE];

	if (inventory->planned)
		tg_text_add(&text, ", ", "%" PRIu64 " of them by the plan", inventory->planned);
	if (!inventory->pending)
		tg_text_add(&text, ", ", "%" PRIu64 " Active", inventory->active);
	if (!inventory->pending && status->options.poll_interval)
		tg_text_add(&text, "; ", "counters are read every %s",
			    tg_format_duration(status->options.poll_interval, interval));
	if (inventory->without_registers)
		tg_text_add(&text, "; ",
			    "%" PRIu64 " devices do not answer for their bit error rates",
			    inventory->without_registers);
	if (inventory->expected)
		tg_print(LINE, "Inventory", text.str);
	for (uint32_t i = 0;
	     inventory->gone_count > 1 && i < MIN(inventory->gone_count, TG_MOST_GONE); i++)
		tg_print(LINE, "Gone",
			 tg_text("%s; hosts behind it: %s",
				 tg_node_text(&inventory->gone[i].port).str,
				 inventory->gone[i].hosts ? inventory->gone[i].host_names : "none")
				 .str);
}

static void print_text(const struct tg_status *status)
{
	struct tg_text subscribers = tg_text("%u", status->subscribers);
	struct tg_text plugin =
		tg_text("%s, up %s, pid %u", status->plugin_version,
			tg_span_text(tg_since(tg_wall_now(), status->started)).str, status->pid);

	tg_add_count(&subscribers, status->silent_subscribers, "of them silent");
	if (*status->config_file)
		tg_text_add(&plugin, ", ", "%s", status->config_file);
	tg_print("%s", headline(status).str);
	for (const struct tg_warning *warning = status->warnings;
	     warning < status->warnings + status->warning_count; warning++)
		tg_print(LINE, "Warning",
			 tg_text("%s, from %s: %s", warning->name, tg_ago_text(warning->since).str,
				 warning->advice)
				 .str);
	tg_print(LINE, "SM", tg_status_sm(status).str);
	for (const struct tg_sm_record *sm = status->other_sms;
	     sm < status->other_sms + status->other_sm_count; sm++)
		tg_print(LINE, "Other SM", other_sm_text(status, sm).str);
	if (status->sm_state == TG_SM_STANDBY)
		tg_print(LINE, "Copy", tg_status_copy(status).str);
	tg_print(LINE, "Policy", policy_text(status).str);
	if (*status->routing.engine)
		tg_print(LINE, "Routing", status->routing.engine);
	print_inventory(status);
	if (memcmp(&status->summary.cables, &status->summary.ports,
		   sizeof(status->summary.ports)) != 0)
		tg_print(LINE, "Cables", census_text(&status->summary.cables, 0).str);
	tg_print(LINE, "Ports", census_text(&status->summary.ports, status->summary.evicted).str);
	if (status->watch) {
		tg_print(LINE, "Watch", plugin.str);
		return;
	}
	tg_print(LINE, "Traps", tg_status_traps(status).str);
	tg_print(LINE, "Reports", reports_text(status).str);
	tg_print(LINE, "Subscribers", subscribers.str);
	tg_print(LINE, "Plugin", plugin.str);
}

/*
 * After each value comes its unit, or the warning and critical thresholds and the minimum. A cable
 * is disabled or muted as a whole; the other states are those of its ports.
 */
static void print_nagios(const struct tg_status *status)
{
	const struct tg_census *cables = &status->summary.cables, *ports = &status->summary.ports;
	struct tg_text text = headline(status);

	/* A bar in a node's name would start the performance data. */
	tg_print("TRAPGUARD %s | disabled=%" PRIu64 ";;0;0 held=%" PRIu64 ";;0;0 noisy=%" PRIu64
		 ";0;;0 chronic=%" PRIu64 ";0;;0 muted=%" PRIu64
		 ";;;0 subscribers=%u;;;0 traps=%" PRIu64 "c reports=%" PRIu64
		 "c failed_reports=%" PRIu64 "c warnings=%u;0;;0",
		 g_strdelimit(text.str, "|", '?'), cables->unmuted[TG_DISABLED],
		 ports->unmuted[TG_HELD], ports->unmuted[TG_NOISY], ports->chronic, cables->muted,
		 status->subscribers, status->summary.received, status->reports.sent,
		 status->reports.failed, status->warning_count);
}

/* GLib forgets the options that it has read once it meets a wrong one. */
static bool mentions_nagios(char **argv)
{
	for (argv++; *argv; argv++)
		if (g_regex_match_simple("^(--nagios|-[a-z]*n)", *argv, 0, 0))
			return true;
	return false;
}

int tg_cmd_status(char **argv)
{
	static gboolean nagios;
	static const GOptionEntry options[] = {
		TG_FLAG("nagios", 'n', &nagios, "Print one line, and exit as a Nagios check does"),
		TG_JSON_FLAG("Print JSON"),
		{ 0 },
	};
	static const struct tg_usage usage = {
		.summary = "Say whether any cable needs attention, and show the plugin's totals.",
		.options = options,
		.groups = { &tg_client_options },
	};
	g_autoptr(GError) error = NULL;
	struct tg_status status;

	/* Nagios would take the usual 2 for CRITICAL. */
	if (mentions_nagios(argv))
		tg_usage_status = TG_ALARM_UNKNOWN;
	tg_parse_args(&usage, argv);
	if (!tg_ask_status(&status, &error)) {
		if (nagios && !tg_json_wanted)
			tg_print("TRAPGUARD UNKNOWN - %s",
				 g_strdelimit(error->message, "|\n", ' '));
		else
			tg_note("%s", error->message);
		return nagios ? TG_ALARM_UNKNOWN : EXIT_FAILURE;
	}
	if (tg_json_wanted)
		tg_print_json(tg_status_json(&status));
	else
		(nagios ? print_nagios : print_text)(&status);
	return nagios ? (int)tg_status_alarm(&status) : EXIT_SUCCESS;
}
