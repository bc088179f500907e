// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/order/order.h"

#include "tools/cli/process.h"
#include "tools/client/ask.h"
#include "tools/client/connect.h"
#include "tools/print/rows.h"

#define POLL_PAUSE (50 * TG_MSEC)

/* An order that someone has withdrawn is not pending either, so the state has to agree too. */
static bool is_done(const struct tg_record *record, enum tg_pending awaited)
{
	if (awaited == TG_PENDING_DRAIN)
		return record->pending != TG_PENDING_DRAIN;
	return !record->pending && !*record->failure &&
	       (record->end.state == TG_DISABLED) == (awaited == TG_PENDING_DISABLE);
}

static bool refresh(struct tg_record *record, GError **error)
{
	if (tg_ask_record(tg_request_new("port", tg_guid_text(&record->end.port).str), record,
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

static const char *advice_for(const struct tg_record *record)
{
	if (record->admin.drained && *record->failure)
		return "\nThe link stays drained; 'trapguard release --force' puts it in use as it is.";
	if (record->pending == TG_PENDING_RELEASE && record->seen != TG_IN_USE)
		return "\nThe release stays pending until the port answers."
		       "\nIf it has left the subnet for good, 'trapguard release --forget' drops its record.";
	if (record->pending == TG_PENDING_DRAIN)
		return "\nThe drain stays pending; 'trapguard release' withdraws it.";
	return record->pending == TG_PENDING_DISABLE ?
		       "\nThe disable stays pending; 'trapguard release' withdraws it." :
		       "";
}

static bool await(struct tg_record *record, enum tg_pending awaited, tg_time deadline,
		  GError **error)
{
	/* In a list, the row is as old as the wait for those before it. */
	for (tg_time pause = 0; !is_done(record, awaited); pause = POLL_PAUSE) {
		const bool failed = *record->failure && awaited != TG_PENDING_DRAIN;
		const char *delay = *record->left.why ?
					    record->left.why :
					    "the port has not confirmed it; see 'trapguard events'";

		/* The plugin ends each proof in time, and says when at the latest. */
		if (record->proving_until)
			deadline = tg_later(deadline, tg_monotonic_now() +
							      tg_since(record->proving_until +
									       tg_client_timeout(),
								       tg_wall_now()));
		if (failed || tg_monotonic_now() > deadline)
			return tg_set_error(error, "%s%s", failed ? record->failure : delay,
					    advice_for(record));
		tg_sleep(record->admin.check ? 10 * pause : pause);
		if (!refresh(record, error))
			return false;
	}
	return true;
}

static bool is_drained(const struct tg_record *record, GError **error)
{
	if (!record->admin.drained)
		return tg_set_error(error, "the drain has been withdrawn");
	return (record->end.routed_around && !record->left.groups) ||
	       tg_set_error(error,
			    "%s: %s\nThe drain stays in force; 'trapguard release' withdraws it.",
			    tg_port_text(&record->end.port).str, tg_left_text(&record->left).str);
}

/* An order about a switch has its port 0 first, and then its links. */
static bool is_whole(const GArray *rows)
{
	return tg_row_at(rows, 0)->end.port.type == TG_NODE_SWITCH &&
	       !tg_row_at(rows, 0)->end.port.id.number;
}

static bool await_all(GArray *rows, enum tg_pending awaited, GError **error)
{
	const tg_time deadline = tg_after(tg_monotonic_now(), tg_client_timeout());

	for (guint i = is_whole(rows); i < rows->len; i++)
		if (!await(tg_row_at(rows, i), awaited, deadline, error) ||
		    (awaited == TG_PENDING_DRAIN && !is_drained(tg_row_at(rows, i), error)))
			return false;
	return true;
}

/* What to print once it is confirmed, or NULL for the plugin's own message. */
static const char *result_of(const GArray *rows, enum tg_pending awaited, const char *message)
{
	const struct tg_record *first = tg_row_at(rows, 0);

	if (awaited == TG_PENDING_DRAIN)
		return is_whole(rows) ? "the switch is drained" : "the link is drained";
	if (awaited == TG_PENDING_RELEASE && tg_row_at(rows, rows->len - 1)->admin.check)
		return rows->len > 1 ? "its links have passed their check" :
				       "the link has passed its check";
	if (rows->len > 1)
		return "the drain has ended";
	if (!awaited || is_done(first, awaited))
		return NULL;
	if (awaited == TG_PENDING_DISABLE)
		return "the link is disabled";
	return g_str_has_prefix(message, "the drain") ? "the drain has ended" :
							"the link is enabled";
}

static void print_outcome(GArray *rows, const char *message, const json_t *last, bool confirmed)
{
	const struct tg_record *record = tg_row_at(rows, 0);
	struct tg_text cable = tg_port_label(&record->end.port);
	json_t *json = json_pack("{s:b, s:O?, s:s, s:O?, s:o}", "confirmed", confirmed, "stored",
				 json_object_get(last, "stored"), "message", message, "warning",
				 json_object_get(last, "warning"), "port", tg_record_json(record));

	if (record->peer.port.id.guid)
		tg_text_add(&cable, " to ", "%s", tg_port_label(&record->peer.port).str);
	if (record->end.switched_off || record->peer.switched_off)
		tg_text_add(&cable, ", ", "off at %s",
			    tg_port_text(record->end.switched_off ? &record->end.port :
								    &record->peer.port)
				    .str);
	if (is_whole(rows))
		json_object_set_new(json, "links", tg_rows_json(g_array_remove_index(rows, 0)));
	if (tg_json_wanted)
		tg_print_json(json_incref(json));
	else
		tg_print("%s: %s", cable.str, message);
	fflush(stdout);
	json_decref(json);
}

/* Once is enough for a list whose orders all have the same. */
static void warn(const char *warning)
{
	static char *told;

	if (!warning || !g_strcmp0(warning, told))
		return;
	tg_note("warning: %s", warning);
	g_free(told);
	told = g_strdup(warning);
}

bool tg_order_follow(GArray *rows, const json_t *last, enum tg_pending awaited, GError **error)
{
	const char *message = json_string_value(json_object_get(last, "message")) ?: "";
	const char *warning = json_string_value(json_object_get(last, "warning"));
	const char *result;

	if (!rows->len)
		return tg_bad_reply(error, "it holds no port");
	warn(warning);
	result = result_of(rows, awaited, message);
	if (result && await_all(rows, awaited, error))
		message = result;
	else if (result && *tg_row_at(rows, 0)->failure && awaited == TG_PENDING_RELEASE &&
		 tg_row_at(rows, 0)->seen == TG_IN_USE)
		message = "the link is on, and has failed its proof";
	print_outcome(rows, tg_text("%s", message).str, last, !*error);
	if (!*error && awaited == TG_PENDING_RELEASE &&
	    tg_row_at(rows, 0)->causes & 1 << TG_CAUSE_DEGRADED)
		tg_note("warning: the link is still %s",
			tg_row_at(rows, 0)->conditions[TG_CAUSE_DEGRADED].evidence);
	return !*error;
}
