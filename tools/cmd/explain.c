// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard explain: what is known of a port, and what the ends of its cable say. */
#include "tools/cli/name-map.h"
#include "tools/client/ask.h"
#include "tools/cmd/commands.h"
#include "tools/explain/explanation.h"
#include "tools/mad/open.h"
#include "tools/past/events.h"
#include "tools/print/words.h"
#include "tools/client/connect.h"
#include "tools/mad/keys.h"
#include "tools/scan/survey.h"

#define MOST_CHOICES 4

static struct {
	char *interval;
	gboolean ticket;
} given;

static const GOptionEntry options[] = {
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

static void ask_watcher(struct tg_explanation *explanation, const char *port,
			struct tg_status *status)
{
	g_autoptr(GError) error = NULL;

	if (!tg_ask_record(tg_request_new("port", port), &explanation->record, &error) ||
	    !tg_ask_events(tg_request_new("events", port), tg_events_add, explanation->events,
			   &error) ||
	    !tg_ask_status(status, &error))
		tg_die("%s", error->message);
	explanation->watcher = status->watch ? TG_WATCHED_BY_WATCH : TG_WATCHED_BY_PLUGIN;
	if (!tg_past_of_cable(&explanation->record, explanation->events, &explanation->stats,
			      &error))
		tg_note("earlier events are left out: %s", error->message);
}

/* Returns whether there is a fabric, and not only a dump. */
static bool look_for_ourselves(struct tg_explanation *explanation, const char *port,
			       struct tg_status *status)
{
	const struct tg_port_spec spec = tg_port_option(port);
	g_autofree struct tg_record *rows = g_new(struct tg_record, MOST_CHOICES);
	static struct tg_survey survey;
	const struct tg_backend *backend;
	struct tg_text choices = { "" };
	size_t count;

	if (!tg_survey_is_asked_for())
		tg_note("neither the plugin nor trapguard watch runs here, so the fabric is read afresh");
	tg_survey_begin(&survey, 0);
	backend = survey.session.backend;
	count = backend->find(backend->context, &spec, rows, MOST_CHOICES);
	backend->status(backend->context, status);
	tg_survey_end(&survey);
	for (size_t i = 0; i < MIN(count, MOST_CHOICES); i++)
		tg_text_add(&choices, ", ", "%s", tg_port_label(&rows[i].end.port).str);
	if (!count)
		tg_die("no port matches '%s'", port);
	if (count > 1)
		tg_die("'%s' matches %zu ports, such as %s", port, count, choices.str);
	explanation->record = rows[0];
	return survey.session.has_port;
}

int tg_cmd_explain(char **argv)
{
	static const struct tg_usage usage = {
		.operands = "PORT",
		.missing = "a port is needed, such as leaf1/5",
		.summary =
			"Show a port's history, the state and error counters of both ends of its\n"
			"cable, and what they point to. PORT is GUID/N, LID/N or NAME/N.",
		.options = options,
		.groups = { &tg_survey_options, &tg_local_options, &tg_key_options,
			    &tg_client_options },
	};
	const char *port = *tg_parse_args(&usage, argv);
	g_autoptr(GArray) events = tg_events_new();
	struct tg_explanation explanation = { .events = events };
	struct tg_status status;
	struct tg_users users = { 0 };
	struct tg_keys keys;
	bool live = true;

	if (given.ticket && tg_json_wanted)
		tg_usage_error("give --ticket or --json, not both");
	explanation.interval =
		tg_time_option("--interval", given.interval, 10 * TG_MSEC, TG_HOUR, TG_SEC);
	tg_keys_from_options(&keys);
	if (tg_survey_is_asked_for() || !tg_client_has_server())
		live = look_for_ourselves(&explanation, port, &status);
	else
		ask_watcher(&explanation, port, &status);
	examine(&explanation, live ? &keys : NULL, &status);
	tg_keys_clear(&keys);
	if (explanation.watcher && !given.ticket &&
	    tg_users_find(&users, explanation.record.end.port.id))
		explanation.users = &users;
	if (tg_json_wanted)
		tg_explanation_print_json(&explanation);
	else if (given.ticket)
		tg_explanation_print_ticket(&explanation);
	else
		tg_explanation_print_text(&explanation);
	tg_users_clear(&users);
	return EXIT_SUCCESS;
}
