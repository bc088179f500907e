// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/client/order.h"

#include <string.h>

#include "config/port-spec.h"
#include "tools/cli/process.h"
#include "tools/client/ask.h"
#include "tools/client/connect.h"
#include "tools/print/words.h"

#define POLL_PAUSE (50 * TG_MSEC)

static char *note;

static const GOptionEntry options[] = {
	TG_VALUE("note", 'm', &note, "Say why, for whoever looks next", "TEXT"),
	TG_JSON_FLAG("Print JSON"),
	{ 0 },
};

const struct tg_option_group tg_order_options = { "The order:", options };

json_t *tg_order_new(const char *command, const char *port)
{
	struct tg_port_spec spec;
	const char *mistake = tg_port_spec_parse(&spec, port, strlen(port));
	json_t *request;

	if (mistake)
		tg_usage_error("'%s' is not a port: %s", port, mistake);
	if (note && strlen(note) > TG_NOTE_MOST)
		tg_usage_error("a note has at most %d bytes", TG_NOTE_MOST);
	request = tg_request_new(command, port);
	if (note)
		json_object_set_new(request, "note", tg_json_text(note));
	return request;
}

/* The plugin of release 1.0.0 shows nothing as pending, so the state has to agree too. */
static bool is_done(const struct tg_record *record, enum tg_pending awaited)
{
	return !record->pending && !*record->failure &&
	       (record->end.state == TG_DISABLED) == (awaited == TG_PENDING_DISABLE);
}

static bool refresh(struct tg_record *record, GError **error)
{
	if (tg_ask_record(tg_request_new("port", tg_guid_text(&record->end.port).str), record, NULL,
			  error))
		return true;
	if (!g_error_matches(*error, G_FILE_ERROR, TG_NO_SUCH_PORT_ERROR))
		return false;
	/* A host is not in the subnet until its link is up, and is known only while disabled. */
	g_clear_error(error);
	*record = (struct tg_record){ .end = record->end, .peer = record->peer };
	record->end.state = record->peer.state = TG_QUIET;
	record->end.switched_off = record->peer.switched_off = false;
	return true;
}

static const char *outlook(enum tg_pending pending)
{
	if (pending == TG_PENDING_RELEASE)
		return "\nThe release stays pending until the port answers."
		       "\nIf it has left the subnet for good, 'trapguard release --forget' drops its record.";
	return pending ? "\nThe disable stays pending; 'trapguard release' withdraws it." : "";
}

static bool await(struct tg_record *record, enum tg_pending awaited, GError **error)
{
	const tg_time deadline = tg_after(tg_monotonic_now(), tg_client_patience());

	while (!is_done(record, awaited)) {
		if (*record->failure || tg_monotonic_now() > deadline)
			return tg_set_error(
				error, "%s%s",
				*record->failure ?
					record->failure :
					"the port has not confirmed it; see 'trapguard events'",
				outlook(record->pending));
		tg_sleep(POLL_PAUSE);
		if (!refresh(record, error))
			return false;
	}
	return true;
}

static void print_outcome(const struct tg_record *record, const char *message, bool confirmed)
{
	struct tg_text cable = tg_port_label(&record->end.port);

	if (record->peer.port.id.guid)
		tg_text_add(&cable, " to ", "%s", tg_port_label(&record->peer.port).str);
	if (tg_json_wanted)
		tg_print_json(json_pack("{s:b, s:s, s:o}", "confirmed", confirmed, "message",
					message, "port", tg_record_json(record)));
	else
		tg_print("%s: %s", cable.str, message);
	fflush(stdout);
}

int tg_order_send(json_t *request, enum tg_pending awaited)
{
	g_autoptr(GError) error = NULL;
	struct tg_record record;
	struct tg_text message;

	if (!tg_ask_record(request, &record, &message, &error))
		return tg_fail("%s", error->message);
	if (awaited && !is_done(&record, awaited) && await(&record, awaited, &error))
		message = tg_text("the link is %s",
				  awaited == TG_PENDING_DISABLE ? "disabled" : "enabled");
	print_outcome(&record, message.str, !error);
	return error ? tg_fail("%s", error->message) : EXIT_SUCCESS;
}
