// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard explain: what is known of a port, and what the ends of its cable say. */
#include "tools/cli/name-map.h"
#include "tools/client/ask.h"
#include "tools/cmd/commands.h"
#include "tools/explain/explanation.h"
#include "tools/mad/open.h"
#include "tools/past/events.h"
#include "tools/print/rows.h"
#include "tools/print/summary.h"
#include "tools/mad/keys.h"
#include "tools/scan/subjects.h"
#include "tools/scan/survey.h"

static struct {
	char *interval;
	gboolean all, ticket;
} given;

static const GOptionEntry options[] = {
	TG_FLAG("all", 'a', &given.all, "Explain every bad cable, the worst first"),
	TG_VALUE("interval", 'i', &given.interval, "Time between the two readings (1s)", "TIME"),
	TG_FLAG("ticket", 0, &given.ticket, "Print a work order for a technician"),
	TG_JSON_FLAG("Print the result as JSON"),
	{ 0 },
};

static struct tg_evidence locate(const struct tg_port *port)
{
	return (struct tg_evidence){ .port = *port,
				     .label = port->id.guid ?
						      g_intern_string(tg_port_text(port).str) :
						      NULL };
}

static bool has_trapped(const struct tg_record *record, enum tg_signal signal)
{
	return record->end.traps[signal] || record->peer.traps[signal];
}

/* Unless it has been replaced since. */
static const char *earlier_failure(const GArray *events)
{
	const char *detail = NULL;

	for (guint i = 0; i < events->len; i++) {
		const struct tg_event *event = &g_array_index(events, struct tg_event, i);

		if (event->kind == TG_EVENT_RECOGNISED || event->kind == TG_EVENT_REPLACED)
			detail = event->kind == TG_EVENT_RECOGNISED ? event->detail : NULL;
	}
	return detail;
}

/* `keys` is NULL if there is no fabric to read. */
static void examine(struct tg_explanation *explanation, const struct tg_keys *keys,
		    const struct tg_status *status)
{
	const struct tg_record *record = &explanation->record;
	struct tg_symptoms symptoms = {
		.integrity_traps = has_trapped(record, TG_SIGNAL_INTEGRITY),
		.flow_traps = has_trapped(record, TG_SIGNAL_OVERRUN) ||
			      has_trapped(record, TG_SIGNAL_WATCHDOG),
		.disabled = record->end.state == TG_DISABLED,
		.record = record,
		.past = &explanation->stats,
		.interval = explanation->interval,
		.max_ber = status->options.max_ber,
		.has_plan = status->summary.inventory.planned,
		.earlier_failure = earlier_failure(explanation->events),
	};

	explanation->ends[0] = locate(&record->end.port);
	explanation->ends[1] = locate(&record->peer.port);
	if (keys)
		tg_read_ends(explanation->ends, explanation->interval, keys,
			     status->options.vendor_registers && tg_survey_wants_registers());
	else
		explanation->ends[0].problem = explanation->ends[1].problem =
			"a dump has no counters";
	for (int i = 0; i < TG_ENDS; i++)
		symptoms.disabled |= tg_latest_link(&explanation->ends[i])->physical_state ==
				     TG_PHYSICAL_DISABLED;
	explanation->hints = tg_hints(explanation->ends, &symptoms);
}

static void ask_history(struct tg_explanation *explanation)
{
	const struct tg_text port = tg_guid_text(&explanation->record.end.port);
	g_autoptr(GError) error = NULL;

	if (!tg_ask_events(tg_request_new("events", port.str), tg_events_add, explanation->events,
			   &error))
		tg_die("%s", error->message);
	if (!tg_past_of_cable(&explanation->record, explanation->events, &explanation->stats,
			      &error))
		tg_note("earlier events are left out: %s", error->message);
}

static void explain(const struct tg_subjects *subjects, guint index, tg_time interval,
		    const struct tg_keys *keys)
{
	g_autoptr(GArray) events = tg_events_new();
	struct tg_explanation explanation = { subjects->watcher, *tg_row_at(subjects->rows, index),
					      events, .interval = interval };
	struct tg_users users = { 0 };

	if (explanation.watcher)
		ask_history(&explanation);
	examine(&explanation, subjects->live ? keys : NULL, &subjects->status);
	if (explanation.watcher && !given.ticket &&
	    tg_users_find(&users, explanation.record.end.port.id))
		explanation.users = &users;
	if (index && !tg_json_wanted)
		fputs("\n----------------------------------------\n\n", stdout);
	if (tg_json_wanted)
		tg_explanation_print_json(&explanation);
	else if (given.ticket)
		tg_explanation_print_ticket(&explanation);
	else
		tg_explanation_print_text(&explanation);
	tg_users_clear(&users);
	fflush(stdout);
}

/* On standard error, so that none of it is taken for a ticket. */
static void tell_what_is_missing(const struct tg_subjects *subjects)
{
	const struct tg_text doubts = tg_status_doubts(&subjects->status, !subjects->rows->len);

	if (!subjects->rows->len)
		tg_note("no cable is known to be bad");
	if (!subjects->watcher)
		tg_note("trapguard scan also tells of ports that cannot be read, and of odd nodes");
	else if (*doubts.str)
		tg_note("%s", doubts.str);
}

int tg_cmd_explain(char **argv)
{
	static const struct tg_usage usage = {
		.operands = "[PORT...]",
		.summary =
			"Show a port's history, the state and error counters of both ends of its\n"
			"cable, and what they point to. PORT is GUID/N, LID/N or NAME/N, where N\n"
			"may be a label on the front panel, such as 12/2.",
		.options = options,
		.groups = { &tg_survey_options, &tg_local_options, &tg_key_options,
			    &tg_client_options },
	};
	char **ports = tg_parse_args(&usage, argv);
	static struct tg_subjects subjects;
	struct tg_keys keys;
	tg_time interval;

	if (!*ports == !given.all)
		tg_usage_error(given.all ? "give ports or --all, not both" :
					   "a port is needed, such as leaf1/5, or --all");
	if (given.ticket && tg_json_wanted)
		tg_usage_error("give --ticket or --json, not both");
	interval = tg_time_option("--interval", given.interval, 10 * TG_MSEC, TG_HOUR, TG_SEC);
	tg_keys_from_options(&keys);
	tg_subjects_find(&subjects, ports, interval);
	for (guint i = 0; i < subjects.rows->len; i++)
		explain(&subjects, i, interval, &keys);
	if (given.all)
		tell_what_is_missing(&subjects);
	g_array_unref(subjects.rows);
	tg_keys_clear(&keys);
	return EXIT_SUCCESS;
}
