// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard explain: what the plugin knows of a port, and what the ends of its cable say. */
#include "tools/cli/key.h"
#include "tools/client/ask.h"
#include "tools/cmd/commands.h"
#include "tools/explain/explanation.h"
#include "tools/mad/open.h"
#include "tools/past/events.h"
#include "tools/print/words.h"

static struct {
	char *interval;
	struct tg_given_key m_key;
	gboolean ticket;
} given;

static const GOptionEntry options[] = {
	TG_VALUE("interval", 'i', &given.interval, "Time between the two readings (1s)", "TIME"),
	TG_KEY_OPTIONS("m-key", 'y', &given.m_key, "The M_Key of both ends"),
	{ "m_key", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &given.m_key.text, NULL, NULL },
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

static void examine(struct tg_explanation *explanation, uint64_t m_key, double max_ber)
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
		.max_ber = max_ber,
	};

	explanation->ends[0] = locate(&record->end.port);
	explanation->ends[1] = locate(&record->peer.port);
	tg_read_ends(explanation->ends, explanation->interval, m_key);
	for (int i = 0; i < TG_ENDS; i++)
		symptoms.disabled |= tg_latest_link(&explanation->ends[i])->physical_state ==
				     TG_PHYSICAL_DISABLED;
	explanation->hints = tg_hints(explanation->ends, &symptoms);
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
		.groups = { &tg_local_options, &tg_client_options },
	};
	const char *port = *tg_parse_args(&usage, argv);
	const uint64_t m_key = tg_key_option("--m-key", &given.m_key);
	g_autoptr(GArray) events = tg_events_new();
	struct tg_explanation explanation = { .events = events };
	g_autoptr(GError) error = NULL;
	struct tg_status status;

	if (given.ticket && tg_json_wanted)
		tg_usage_error("give --ticket or --json, not both");
	explanation.interval =
		tg_time_option("--interval", given.interval, 10 * TG_MSEC, TG_HOUR, TG_SEC);
	if (!tg_ask_record(tg_request_new("port", port), &explanation.record, &error) ||
	    !tg_ask_events(tg_request_new("events", port), tg_events_add, events, &error) ||
	    !tg_ask_status(&status, &error))
		return tg_fail("%s", error->message);
	if (!tg_past_of_cable(&explanation.record, events, &explanation.stats, &error))
		tg_note("earlier events are left out: %s", error->message);
	examine(&explanation, m_key, status.options.max_ber);
	if (tg_json_wanted)
		tg_explanation_print_json(&explanation);
	else if (given.ticket)
		tg_explanation_print_ticket(&explanation);
	else
		tg_explanation_print_text(&explanation);
	return EXIT_SUCCESS;
}
