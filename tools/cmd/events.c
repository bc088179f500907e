// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard events: what the plugin has seen and done, oldest first. */
#include <inttypes.h>

#include "tools/cli/process.h"
#include "tools/cli/options.h"
#include "tools/client/ask.h"
#include "tools/cmd/commands.h"
#include "tools/exec/exec.h"
#include "tools/past/events.h"
#include "tools/past/files.h"
#include "tools/print/words.h"
#include "tools/client/selection.h"
#include "config/pattern.h"

#define RETRY_PAUSE (500 * TG_MSEC)

G_STATIC_ASSERT(TG_EVENT_OTHER < 64);

struct reader {
	struct tg_period period;
	const char *port; /* one, which the plugin finds; or NULL */
	struct tg_selection *selection; /* any other operands, or NULL */
	uint64_t kinds; /* a bit for each; 0 for all */
	uint64_t number; /* of the last event */
	tg_time time; /* the latest so far */
	bool lost; /* the plugin is away, and that has been said */
};

static struct {
	char *since, *until;
	char **ports, **kinds;
	gboolean follow;
} given;

static const GOptionEntry options[] = {
	TG_FLAG("follow", 'f', &given.follow, "Go on, and wait for new events"),
	TG_VALUE("since", 0, &given.since, "Start this long ago, or at this date and time", "WHEN"),
	TG_UNTIL_OPTION(&given.until),
	TG_VALUES("port", 'p', &given.ports, "The same as an operand", "HOST|PORT"),
	TG_VALUES("event", 'e', &given.kinds, "Only these kinds, such as held,disabled",
		  "KIND[,KIND]"),
	TG_HISTORY_OPTION,
	TG_JSON_FLAG("Print JSON Lines"),
	{ 0 },
};

/* Each connection repeats the events. A new OpenSM numbers from 1 again, but at a later time. */
static bool is_new(struct reader *reader, const struct tg_event *event)
{
	if (event->number <= reader->number && event->time <= reader->time)
		return false;
	if (reader->lost)
		tg_note("the plugin answers again");
	else if (reader->number && event->number > reader->number + 1 && !reader->port)
		tg_note("%" PRIu64 " events were missed: they came faster than they were read",
			event->number - reader->number - 1);
	reader->lost = false;
	reader->number = event->number;
	reader->time = tg_later(reader->time, event->time);
	return true;
}

static void print(const struct reader *reader, const struct tg_event *event)
{
	g_autofree char *json = NULL;
	struct tg_text text;

	if (!tg_output_is_wanted() || !tg_selection_match_event(reader->selection, event) ||
	    event->time > reader->period.until ||
	    (reader->kinds && !(reader->kinds >> event->kind & 1)))
		return;
	text = tg_event_text(event);
	json = tg_json_line(tg_event_json(event));
	tg_print("%s", tg_json_wanted ? json : text.str);
	fflush(stdout);
	tg_exec_add(text.str, json, !given.follow);
}

static void show(void *reader, const struct tg_event *event)
{
	if (tg_output_is_wanted() && is_new(reader, event))
		print(reader, event);
}

static void show_past(void *data, const struct tg_event *event)
{
	struct reader *reader = data;

	reader->number = event->number;
	reader->time = event->time;
	print(reader, event);
}

static json_t *request_of(const struct reader *reader, bool follow)
{
	json_t *request = tg_request_new("events", reader->port);

	json_object_set_new(request, "since",
			    json_real((double)reader->period.since / (double)TG_SEC));
	json_object_set_new(request, "follow", json_boolean(follow));
	return request;
}

static bool read_events(struct reader *reader, bool follow, GError **error)
{
	return tg_ask_events(request_of(reader, follow), show, reader, error) ||
	       !tg_output_is_wanted();
}

static bool read_with_past(struct reader *reader, GError **error)
{
	g_autoptr(GArray) live = tg_events_new();
	g_autoptr(GError) trouble = NULL;

	if (!tg_ask_events(request_of(reader, false), tg_events_add, live, error))
		return !tg_output_is_wanted();
	if (!tg_past_events(live, reader->port, reader->period.since, show_past, reader,
			    &trouble) &&
	    tg_output_is_wanted())
		tg_note("earlier events are left out: %s", trouble->message);
	/* Whatever the clock did between two runs, these are new. */
	if (live->len)
		reader->number = reader->time = 0;
	for (guint i = 0; i < live->len; i++)
		show(reader, &g_array_index(live, struct tg_event, i));
	return true;
}

static bool read_first(struct reader *reader, GError **error)
{
	bool good;

	if (tg_history_option)
		good = tg_past_events_in_files(reader->port, reader->period.since, show_past,
					       reader, error);
	else
		good = given.since || given.until ? read_with_past(reader, error) :
						    read_events(reader, false, error);
	return good && (!reader->selection || !tg_output_is_wanted() ||
			tg_selection_check(reader->selection, !tg_history_option, error));
}

static void follow(struct reader *reader)
{
	do {
		g_autoptr(GError) error = NULL;

		if (!read_events(reader, true, &error) && !reader->lost)
			tg_note("lost the plugin, and will keep trying: %s", error->message);
		reader->lost = true;
	} while (tg_sleep(RETRY_PAUSE));
}

/* One port is left to the plugin, which also knows its peer and says if it is ambiguous. */
static void read_operands(struct reader *reader, char **operands)
{
	g_autoptr(GPtrArray) all = g_ptr_array_new();
	struct tg_port_spec spec;
	const char *first;

	for (char **each = given.ports; each && *each; each++)
		g_ptr_array_add(all, *each);
	for (; *operands; operands++)
		g_ptr_array_add(all, *operands);
	g_ptr_array_add(all, NULL);
	first = all->pdata[0];
	if (first && !all->pdata[1] && !tg_port_spec_parse(&spec, first, strlen(first)) &&
	    spec.port != TG_ANY_PORT && spec.port == spec.last_port && !tg_is_pattern(first) &&
	    !strchr(first, ','))
		reader->port = first;
	else if (first)
		reader->selection = tg_selection_new((char **)all->pdata);
}

static void read_options(struct reader *reader)
{
	const char *names[TG_EVENT_KINDS + 1];

	for (unsigned int kind = 0; kind <= TG_EVENT_KINDS; kind++)
		names[kind] = tg_event_kind_name(kind);
	reader->kinds = tg_names_option("--event", given.kinds, names);
	if (given.follow && tg_history_option)
		tg_usage_error("give --follow or --history, not both");
	if (given.follow && given.until)
		tg_usage_error("give --follow or --until, not both");
	reader->period = tg_period_option(given.since, given.until, TG_NEVER);
	/* A daemon that is started again must not run its commands for old events again. */
	if (tg_exec_start() && given.follow && !given.since)
		reader->period.since = tg_wall_now();
}

int tg_cmd_events(char **argv)
{
	static const struct tg_usage usage = {
		.operands = "[HOST|PORT...]",
		.summary =
			"Print what the plugin or watch has seen and done, oldest first: everything, or\n"
			"what concerns the cables of these hosts, switches or ports.",
		.options = options,
		.groups = { &tg_client_options, &tg_exec_options },
	};
	g_autoptr(GError) error = NULL;
	struct reader reader = { 0 };
	int status = EXIT_SUCCESS;

	read_operands(&reader, tg_parse_args(&usage, argv));
	read_options(&reader);
	tg_catch_stop_signals();
	tg_wait_while(tg_output_is_wanted);
	/* What fails at first is a mistake, and what fails later is an SM that may come back. */
	if (!read_first(&reader, &error))
		status = tg_fail("%s", error->message);
	else if (given.follow)
		follow(&reader);
	if (!tg_exec_finish() && !given.follow && !tg_stop_requested())
		status = EXIT_FAILURE;
	g_clear_pointer(&reader.selection, tg_selection_free);
	return tg_output_finish() ?: status;
}
