// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/output/outputs.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "service/clock.h"
#include "service/file.h"

#define MODE 0644
#define PAGE 16
#define GUID "0x%016" PRIx64

struct page {
	struct tg_draft draft;
	uint64_t sm_guid; /* on every series: the exporter refuses two files with the same ones */
	const char *family;
	const struct tg_port *port; /* that the samples are about, or NULL */
	GString *labels; /* of the next sample */
};

static void family(struct page *page, const char *name, const char *help)
{
	page->family = name;
	tg_draft_printf(&page->draft, "# HELP trapguard_%s %s\n# TYPE trapguard_%s %s\n", name,
			help, name, g_str_has_suffix(name, "_total") ? "counter" : "gauge");
}

static void label(struct page *page, const char *key, const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);

	g_string_append_printf(page->labels, ",%s=\"", key);
	for (const char *each = valid; *each; each++) {
		if (*each == '"' || *each == '\\' || *each == '\n')
			g_string_append_c(page->labels, '\\');
		g_string_append_c(page->labels, *each == '\n' ? 'n' : *each);
	}
	g_string_append_c(page->labels, '"');
}

static void sample_text(struct page *page, const char *value)
{
	tg_draft_printf(&page->draft, "trapguard_%s{sm=\"" GUID "\"", page->family, page->sm_guid);
	if (page->port)
		tg_draft_printf(&page->draft, ",guid=\"" GUID "\",port=\"%u\"", page->port->id.guid,
				page->port->id.number);
	tg_draft_printf(&page->draft, "%s} %s\n", page->labels->str, value);
	g_string_truncate(page->labels, 0);
}

static void sample(struct page *page, uint64_t value)
{
	char text[24];

	snprintf(text, sizeof(text), "%" PRIu64, value);
	sample_text(page, text);
}

static void labelled(struct page *page, const char *key, const char *text, uint64_t value)
{
	label(page, key, text);
	sample(page, value);
}

static void single(struct page *page, const char *name, uint64_t value, const char *help)
{
	family(page, name, help);
	sample(page, value);
}

static void seconds(struct page *page, const char *name, tg_time time, const char *help)
{
	char text[32];

	snprintf(text, sizeof(text), "%" PRIu64 ".%03u", time / TG_SEC,
		 (unsigned int)(time % TG_SEC / TG_MSEC));
	family(page, name, help);
	sample_text(page, text);
}

static void write_plugin(struct page *page, const struct tg_status *status,
			 const struct tg_pass *pass)
{
	family(page, "build_info", "The version of the plugin.");
	labelled(page, "version", TG_VERSION, 1);
	seconds(page, "start_time_seconds", status->started, "When OpenSM started the plugin.");
	seconds(page, "last_update_timestamp_seconds", g_get_real_time() * TG_USEC,
		"When this file was written.");
	seconds(page, "update_interval_seconds", status->options.metrics_interval,
		"The time between updates of this file.");
	single(page, "sm_master", status->sm_state == TG_SM_MASTER, "Whether this SM is master.");
	single(page, "sm_standby", status->sm_state == TG_SM_STANDBY,
	       "Whether this SM is a standby.");
	single(page, "babbling_port_policy", status->babbling_port_policy,
	       "Whether OpenSM's babbling_port_policy is on.");
	single(page, "perfmgr", status->perfmgr, "Whether OpenSM's perfmgr is on.");
	single(page, "dry_run", status->options.dry_run, "Whether dry_run is on.");
	single(page, "observe", status->options.observe, "Whether observe is on.");
	family(page, "routing_engine", "The routing engine that is in use.");
	labelled(page, "engine", status->routing.engine, !!status->routing.engine[0]);
	single(page, "disables_left", status->summary.disables_left,
	       "Links that the policy may still disable in this hour.");
	family(page, "output_failing", "Whether an output cannot be written.");
	for (enum tg_output output = 0; output < TG_OUTPUT_METRICS; output++)
		labelled(page, "output", tg_output_name(output),
			 output == TG_OUTPUT_STATE ?
				 tg_status_warns(status, TG_WARNING_STATE_FILE) :
				 pass->failing[output]);
	family(page, "warning", "Whether the status has that warning.");
	for (enum tg_warning_kind kind = 0; kind < TG_WARNING_KINDS; kind++)
		labelled(page, "name", tg_warning_name(kind), tg_status_warns(status, kind));
}

static void write_totals(struct page *page, const struct tg_status *status, uint64_t listed)
{
	uint64_t tracked = status->summary.ports.unexplained;

	family(page, "traps_total", "Traps 129, 130 and 131 received, by what became of them.");
	for (unsigned int outcome = 0; outcome < TG_TRAP_OUTCOMES; outcome++)
		labelled(page, "fate", tg_trap_outcome_name(outcome),
			 status->summary.outcomes[outcome]);
	family(page, "ports", "Tracked ports, by state.");
	for (enum tg_state state = 0; state < TG_STATES; state++) {
		labelled(page, "state", tg_state_name(state), status->summary.ports.all[state]);
		tracked += status->summary.ports.all[state];
	}
	family(page, "cables", "Tracked cables, by the state of their worse end.");
	for (enum tg_state state = 0; state < TG_STATES; state++)
		labelled(page, "state", tg_state_name(state), status->summary.cables.all[state]);
	single(page, "cables_drained", status->summary.cables.drained,
	       "Cables that are ordered drained.");
	family(page, "cables_with_cause", "Cables that are not muted, by what is wrong with them.");
	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++)
		labelled(page, "cause", tg_cause_name(cause), status->summary.causes[cause]);
	single(page, "suspect_switches", status->summary.suspect_switches,
	       "Switches most of whose cables went bad together.");
	single(page, "ports_chronic", status->summary.ports.chronic,
	       "Ports that are chronic and not muted.");
	single(page, "ports_muted", status->summary.ports.muted, "Ports that are muted.");
	single(page, "ports_unexplained", status->summary.ports.unexplained,
	       "Ports that are disabled with no record of why, and are counted in no state.");
	single(page, "ports_omitted", tracked - MIN(tracked, listed),
	       "Ports without series of their own, because of metrics_ports.");
	single(page, "ports_evicted_total", status->summary.evicted,
	       "Ports that are no longer tracked, because of max_ports.");
}

static void write_inventory(struct page *page, const struct tg_inventory_summary *inventory)
{
	single(page, "cables_expected", inventory->expected, "Cables in the inventory.");
	single(page, "cables_active", inventory->active, "Expected cables that are Active.");
	single(page, "cables_at_hosts_off", inventory->at_hosts_off,
	       "Cables that are down because their host is probably off.");
	single(page, "cables_unread", inventory->unread,
	       "Active cables whose counters or speed cannot be read.");
	single(page, "switches_gone", inventory->gone_count, "Expected switches that are gone.");
	family(page, "errors_total", "Errors that the ports' counters have shown, by kind.");
	for (enum tg_error_kind kind = 0; kind < TG_ERROR_KINDS; kind++)
		labelled(page, "kind", tg_error_kind_name(kind), inventory->errors[kind]);
}

static void write_reports(struct page *page, const struct tg_status *status)
{
	const struct tg_outbox_counts *reports = &status->reports;

	single(page, "reports_sent_total", reports->sent, "Reports sent.");
	single(page, "reports_answered_total", reports->answered, "Reports that were answered.");
	single(page, "reports_failed_total", reports->failed, "Reports that got no answer.");
	single(page, "reports_merged_total", reports->merged,
	       "Reports merged with one that was waiting.");
	single(page, "reports_dropped_total", reports->dropped, "Reports that were given up.");
	single(page, "reports_in_flight", status->in_flight, "Reports that await an answer.");
	single(page, "reports_waiting", status->waiting, "Reports that wait to be sent.");
	single(page, "subscribers", status->subscribers, "Subscribers to these traps.");
	single(page, "subscribers_silent", status->silent_subscribers,
	       "Subscribers that have stopped answering.");
}

static void write_info(struct page *page, const struct tg_record *row)
{
	label(page, "name", row->end.port.name);
	if (row->peer.port.id.guid) {
		g_string_append_printf(page->labels, ",peer_guid=\"" GUID "\",peer_port=\"%u\"",
				       row->peer.port.id.guid, row->peer.port.id.number);
		label(page, "peer_name", row->peer.port.name);
	}
	sample(page, 1);
}

static void write_traps(struct page *page, const struct tg_record *row)
{
	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++)
		labelled(page, "trap", tg_signals[signal].key, row->end.traps[signal]);
}

static void write_causes(struct page *page, const struct tg_record *row)
{
	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++)
		labelled(page, "cause", tg_cause_name(cause), tg_record_alarms(row) >> cause & 1);
}

static void write_errors(struct page *page, const struct tg_record *row)
{
	for (enum tg_error_kind kind = 0; kind < TG_ERROR_KINDS; kind++)
		labelled(page, "kind", tg_error_kind_name(kind),
			 row->end.errors[kind] + (row->peer.tracked ? 0 : row->peer.errors[kind]));
}

/* Begins a family, and runs the statement that follows for each `row`. */
#define each_port(name, help)                                                                   \
	for (family(page, name, help), row = first; row < end && (page->port = &row->end.port); \
	     row++)

static void write_ports(struct page *page, const struct tg_record *first, size_t count)
{
	const struct tg_record *row, *const end = first + count;

	each_port ("port_info", "The names of a port and of its cable's other end.")
		write_info(page, row);
	each_port ("port_state", "The state that a port is in.")
		labelled(page, "state",
			 row->admin.unexplained ? "unexplained" : tg_state_name(row->end.state), 1);
	each_port ("port_chronic", "Whether a port is chronic.")
		sample(page, row->end.chronic);
	each_port ("port_cause", "Whether a port's cable has that cause.")
		write_causes(page, row);
	each_port ("port_outage", "Whether a port's cable is down, and what is behind that.")
		labelled(page, "outage", tg_outage_name(row->outage), !!row->outage);
	each_port ("port_errors_total",
		   "A port's errors, with those of its peer if that has no series.")
		write_errors(page, row);
	each_port ("port_flaps_total", "Losses of link of a port's cable.")
		sample(page, row->flaps);
	each_port ("port_muted", "Whether a port is muted.")
		sample(page, tg_record_is_muted(row));
	each_port ("port_routed_around", "Whether routes have left its link.")
		sample(page, row->end.routed_around);
	each_port ("port_routes_left", "Routes that still cross a link that should be avoided.")
		sample(page, row->left.routes);
	each_port ("port_second_end",
		   "Whether the cable is also listed under its other end, which alerts use.")
		sample(page, tg_record_is_second(row));
	each_port ("port_traps_total", "A port's traps, held-back ones included.")
		write_traps(page, row);
	each_port ("port_reports_sent_total", "Reports sent about a port.")
		sample(page, tg_signals_total(row->end.sent));
}

static GArray *worst_rows(struct tg_pass *pass)
{
	GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct tg_record));
	const struct tg_backend *backend = pass->backend;
	const uint32_t most = pass->options.metrics_ports;
	struct tg_record page[PAGE];
	uint32_t cursor = 0;

	for (size_t count = most; count;) {
		TG_LOCKED(pass, count = backend->ports(backend->context, &cursor, page, PAGE));
		for (size_t i = 0; i < count; i++)
			tg_records_offer(rows, &page[i], most);
	}
	tg_records_keep_worst(rows, most);
	return rows;
}

static int write_file(struct tg_pass *pass)
{
	g_autoptr(GString) labels = g_string_new(NULL);
	struct page page = { .labels = labels };
	struct tg_status status;

	tg_draft_begin(&page.draft, pass->options.metrics_file, MODE);
	if (!page.draft.error) {
		g_autoptr(GArray) rows = worst_rows(pass);

		TG_CALL_BACKEND(pass, status, &status);
		page.sm_guid = status.sm_guid;
		write_plugin(&page, &status, pass);
		write_totals(&page, &status, rows->len);
		write_inventory(&page, &status.summary.inventory);
		write_reports(&page, &status);
		if (rows->len)
			write_ports(&page, &g_array_index(rows, struct tg_record, 0), rows->len);
	}
	return tg_draft_commit(&page.draft, false);
}

int tg_metrics_run(void *metrics_data, struct tg_pass *pass)
{
	struct tg_metrics *metrics = metrics_data;
	const char *path = pass->options.metrics_file;

	/* The exporter would serve the old file for ever. */
	if (metrics->path[0] && strcmp(metrics->path, path)) {
		unlink(metrics->path);
		metrics->path[0] = '\0';
	}
	if (tg_pass_lock_file(pass, path))
		return -TG_ETAKEN;
	if (!path[0])
		return 0;
	if (pass->urgent || tg_is_due(metrics->due, pass->now)) {
		const int error = write_file(pass);

		/* From the end, so that a huge ledger cannot keep the thread busy. */
		metrics->due = error ? 0 : tg_now() + pass->options.metrics_interval;
		if (error)
			return error;
		g_strlcpy(metrics->path, path, sizeof(metrics->path));
	}
	tg_pass_wake_at(pass, metrics->due);
	return 0;
}
