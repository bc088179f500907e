// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/cmd/order.h"

#include <stdio.h>
#include <string.h>

#include "record/json.h"
#include "service/control/request.h"
#include "tools/client/client.h"
#include "tools/cli/command.h"

#define POLL_US 50000

static gboolean as_json;
static char *note;

/* A note as a file name, since GLib would refuse UTF-8 in the C locale. */
static const GOptionEntry options[] = {
	{ "note", 'm', 0, G_OPTION_ARG_FILENAME, &note, "Say why, for the event", "TEXT" },
	{ "json", 'j', 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL },
	G_OPTION_ENTRY_NULL,
};

void tg_order_parse(const char *operands, int count, const char *summary, int argc, char ***argv)
{
	const struct tg_usage usage = { operands, summary, options, tg_client_options };
	struct tg_port_spec spec;
	const char *mistake;

	tg_parse_args(&usage, &argc, argv);
	if (argc > count + 1)
		exit(tg_usage_error("unexpected argument '%s'", (*argv)[count + 1]));
	if (argc < count + 1)
		exit(tg_usage_error("it takes %s", operands));
	mistake = tg_port_spec_parse(&spec, (*argv)[1], strlen((*argv)[1]));
	if (mistake)
		exit(tg_usage_error("'%s' is not a port: %s", (*argv)[1], mistake));
	if (note && strlen(note) > TG_NOTE_MOST)
		exit(tg_usage_error("a note has at most %d bytes", TG_NOTE_MOST));
}

static const char *text_of(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

static bool keep(void *data, json_t *item)
{
	json_t **row = data;

	json_decref(*row);
	*row = json_incref(item);
	return true;
}

static bool confirms(const json_t *row, enum tg_awaited awaited)
{
	const bool disabled = g_strcmp0(text_of(row, "state"), "disabled") == 0;

	return awaited == TG_AWAIT_NOTHING || disabled == (awaited == TG_AWAIT_DISABLED);
}

/* Returns NULL, or why it failed. g_free() it. */
static char *refresh(json_t **row)
{
	g_autofree char *port =
		g_strdup_printf("%s/%d", text_of(*row, "guid"),
				(int)json_integer_value(json_object_get(*row, "port")));
	json_t *last = tg_client_try(tg_client_request("port", port), keep, row);
	const json_t *matches = json_object_get(last, "matches");
	char *failure = NULL;

	/* A host is not in the subnet until its link is up, and is known only while disabled. */
	if (matches && !json_integer_value(matches))
		json_object_update_new(*row, json_pack("{s:s, s:n}", "state", "quiet", "reason"));
	else
		failure = g_strdup(text_of(last, "error"));
	json_decref(last);
	return failure;
}

static char *await(json_t **row, enum tg_awaited awaited)
{
	const int64_t deadline = g_get_monotonic_time() + tg_client_patience();
	char *failure = NULL;

	while (!failure && !confirms(*row, awaited)) {
		if (g_get_monotonic_time() > deadline)
			return g_strdup("the port has not confirmed it; see 'trapguard events'");
		g_usleep(POLL_US);
		failure = refresh(row);
	}
	return failure;
}

static void print_outcome(json_t *row, const char *message, bool confirmed)
{
	const json_t *peer = json_object_get(row, "peer");
	g_autofree char *near = tg_client_label(row);
	g_autofree char *far = json_is_object(peer) ? tg_client_label(peer) : NULL;

	if (as_json) {
		json_t *object = json_pack("{s:i, s:b, s:s, s:O}", "version", TG_JSON_VERSION,
					   "confirmed", confirmed, "message", message, "port", row);

		json_dumpf(object, stdout, JSON_COMPACT | JSON_REAL_PRECISION(15));
		putchar('\n');
		json_decref(object);
	} else {
		printf("%s%s%s: %s\n", near, far ? " to " : "", far ? far : "", message);
	}
}

int tg_order_give(json_t *request, enum tg_awaited awaited)
{
	g_autofree char *failure = NULL;
	json_t *row = NULL, *last;
	const char *message;

	if (note)
		json_object_set_new(request, "note", tg_json_text(note));
	last = tg_client_call(request, keep, (void *)&row);
	if (!last) {
		json_decref(row);
		return TG_EXIT_FAILURE;
	}
	message = text_of(last, "message");
	if (!confirms(row, awaited)) {
		failure = await(&row, awaited);
		if (!failure)
			message = awaited == TG_AWAIT_DISABLED ? "the link is disabled" :
								 "the link is enabled";
	}
	print_outcome(row, message, !failure);
	json_decref(last);
	json_decref(row);
	return failure ? tg_fail("%s", failure) : TG_EXIT_OK;
}
