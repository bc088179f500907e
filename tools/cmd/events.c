// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard events: what the plugin has seen and done, oldest first. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "tools/cli/choices.h"
#include "tools/client/client.h"
#include "tools/cli/command.h"
#include "tools/cli/since.h"
#include "tools/exec/exec.h"
#include "tools/client/feed.h"
#include "tools/print/format.h"
#include "tools/cli/process.h"

#define RETRY_PAUSE (G_USEC_PER_SEC / 2)
#define SIGNAL_WAIT (G_USEC_PER_SEC / 5)

G_STATIC_ASSERT(TG_EVENT_KINDS <= 32);

struct reader {
	struct tg_exec *exec;
	unsigned int kinds; /* a bit for each; 0 for all */
	int64_t number; /* of the last event */
	int64_t time; /* the latest so far */
	bool lost; /* the plugin is away, and that has been said */
};

static struct {
	char *since, *port;
	char **kinds;
	gboolean follow, json;
	struct tg_exec_given exec;
} given;

static int64_t since;

static const GOptionEntry options[] = {
	{ "follow", 'f', 0, G_OPTION_ARG_NONE, &given.follow, "Go on, and wait for new events",
	  NULL },
	{ "since", 0, 0, G_OPTION_ARG_FILENAME, &given.since,
	  "Start this long ago, or at this date and time", "WHEN" },
	{ "port", 'p', 0, G_OPTION_ARG_FILENAME, &given.port, "Only events of this port's cable",
	  "PORT" },
	{ "event", 'e', 0, G_OPTION_ARG_FILENAME_ARRAY, &given.kinds,
	  "Only these kinds, such as held,disabled", "KIND[,KIND]" },
	{ "json", 'j', 0, G_OPTION_ARG_NONE, &given.json, "Print JSON Lines", NULL },
	TG_EXEC_OPTIONS(given.exec),
	G_OPTION_ENTRY_NULL,
};

static json_t *request(bool follow)
{
	json_t *request = tg_client_request("events", given.port);

	json_object_set_new(request, "since", json_real((double)since / G_USEC_PER_SEC));
	json_object_set_new(request, "follow", json_boolean(follow));
	return request;
}

static bool pass_on(void *data G_GNUC_UNUSED, json_t *event)
{
	tg_feed_put(json_deep_copy(event));
	return true;
}

/*
 * Feeds events, an "error" for each lost connection, and at the end an "exit". The first call does
 * not follow: what fails there is a mistake, and what fails later is an SM that may come back.
 */
static void *produce(void *data G_GNUC_UNUSED)
{
	json_auto_t *first = tg_client_call(request(false), pass_on, NULL);

	while (first && given.follow) {
		tg_feed_put(tg_client_try(request(true), pass_on, NULL));
		g_usleep(RETRY_PAUSE);
	}
	tg_feed_put(json_pack("{s:i}", "exit", first ? TG_EXIT_OK : TG_EXIT_FAILURE));
	return NULL;
}

/* Each connection repeats the history. A new OpenSM numbers from 1 again, but at a later time. */
static bool is_new(struct reader *reader, const json_t *event)
{
	const int64_t number = tg_get_count(event, "number"), time = tg_get_time(event, "time");

	if (number <= reader->number && time <= reader->time)
		return false;
	if (reader->lost)
		tg_note("the plugin answers again");
	else if (reader->number && number > reader->number + 1 && !given.port)
		tg_note("%" PRId64 " events were missed: they came faster than they were read",
			number - reader->number - 1);
	reader->lost = false;
	reader->number = number;
	reader->time = MAX(reader->time, time);
	return true;
}

static bool is_wanted(const struct reader *reader, const json_t *event)
{
	for (enum tg_event_kind kind = 0; kind < TG_EVENT_KINDS; kind++)
		if (reader->kinds & 1U << kind &&
		    strcmp(tg_get_text(event, "event"), tg_event_kind_name(kind)) == 0)
			return true;
	return !reader->kinds;
}

static char *render(enum tg_format format, json_t *event)
{
	g_autofree char *text = format == TG_FORMAT_TEXT ? tg_event_text(event) : NULL;

	return text ? g_strconcat(text, "\n", NULL) : tg_format_record(format, NULL, event);
}

static void show(const struct reader *reader, json_t *event)
{
	g_autofree char *line = render(given.json ? TG_FORMAT_JSON : TG_FORMAT_TEXT, event);

	fputs(line, stdout);
	fflush(stdout);
	if (reader->exec)
		tg_exec_add(reader->exec, render(tg_exec_format(reader->exec), event),
			    !given.follow);
}

static void note_loss(struct reader *reader, const json_t *last)
{
	g_autofree char *why = tg_safe_text(tg_get_text(last, "error"));

	if (!reader->lost)
		tg_note("lost the plugin, and will keep trying%s%s", *why ? ": " : "", why);
	reader->lost = true;
}

static int consume(struct reader *reader)
{
	while (!tg_stop_requested() && !ferror(stdout) && !tg_output_is_gone()) {
		json_auto_t *value = tg_feed_take(SIGNAL_WAIT);

		if (json_object_get(value, "exit"))
			return (int)tg_get_count(value, "exit");
		if (value && !json_object_get(value, "event"))
			note_loss(reader, value);
		else if (value && is_new(reader, value) && is_wanted(reader, value))
			show(reader, value);
	}
	return TG_EXIT_OK;
}

static int read_options(struct reader *reader)
{
	const char *names[TG_EVENT_KINDS + 1] = { NULL };
	int status;

	for (enum tg_event_kind kind = 0; kind < TG_EVENT_KINDS; kind++)
		names[kind] = tg_event_kind_name(kind);
	/* A daemon that is started again must not send the old mails again. */
	if (given.follow && given.exec.command)
		since = g_get_real_time();
	if (given.since && !tg_parse_since(given.since, g_get_real_time(), &since))
		return tg_bad_value("--since", given.since,
				    "a time such as 10m, 03:10 or '2026-12-25 03:10'");
	status = tg_read_names("--event", given.kinds, names, &reader->kinds);
	return status != TG_EXIT_OK ? status : tg_exec_new(&given.exec, &reader->exec);
}

int tg_cmd_events(int argc, char **argv)
{
	const struct tg_usage usage = {
		.summary = "Print what the plugin has seen and done, oldest first.",
		.options = options,
		.shared_options = tg_client_options,
	};
	struct reader reader = { 0 };
	int status;

	tg_parse_args(&usage, &argc, &argv);
	status = read_options(&reader);
	if (status != TG_EXIT_OK)
		return status;
	tg_catch_stop_signals();
	status = tg_feed_start(produce, NULL) ? consume(&reader) : TG_EXIT_FAILURE;
	if (!tg_exec_finish(reader.exec) && !given.follow && !tg_stop_requested())
		status = TG_EXIT_FAILURE;
	return tg_output_finish() != TG_EXIT_OK ? TG_EXIT_FAILURE : status;
}
