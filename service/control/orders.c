// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The replies to orders, and to their previews. */
/*
 * The state file is written whole, so the orders of a list go in batches: as many as take a second
 * are given, one write stores them all, and then their outcomes are told. Other clients are
 * served after each order.
 */
#include "service/control/lines.h"

#include <inttypes.h>

#include "config/value.h"
#include "service/clock.h"

#define ORDER_TIMEOUT (4 * TG_SEC) /* for the disk, and for ports that have to be read */
#define BATCH_TIME TG_SEC
#define MOST_PORTS (UINT8_MAX + 1)

struct given {
	struct tg_port port, peer;
	bool whole; /* it is about a switch */
	json_t *refusal; /* its last line, if it was refused at once */
	uint64_t revision; /* the ledger's, just after it */
	char outcome[TG_DETAIL_SIZE];
	char warning[TG_DETAIL_SIZE];
};

void tg_given_free(void *given)
{
	json_decref(((struct given *)given)->refusal);
	g_free(given);
}

static enum tg_order_kind kind_of(const struct tg_request *request)
{
	/* The commands are in the same order. */
	return (request->command == TG_COMMAND_PREVIEW ? request->previewed : request->command) -
	       TG_COMMAND_DISABLE;
}

static struct tg_order order_of(const struct tg_reply *reply, const struct given *given)
{
	const struct tg_request *request = &reply->request;

	return (struct tg_order){ .kind = kind_of(request),
				  .port = given->port.id,
				  .whole = given->whole,
				  .force =
					  request->force && (kind_of(request) == TG_ORDER_DISABLE ||
							     kind_of(request) == TG_ORDER_RELEASE),
				  .uid = reply->uid,
				  .duration = request->duration,
				  .forget = request->forget,
				  .note = request->note[0] ? request->note : NULL,
				  .revision = given->revision };
}

static size_t find(const struct tg_reply *reply, uint64_t guid, int number, struct tg_record *rows,
		   size_t room)
{
	struct tg_port_spec spec = { .guid = guid, .port = number };

	g_snprintf(spec.name, sizeof(spec.name), "0x%016" PRIx64, spec.guid);
	return MIN(reply->backend->find(reply->backend->context, &spec, rows, room), room);
}

/* Counts the switch's links that are drained, or on their way back, and puts them if asked to. */
static size_t list_drained(struct tg_reply *reply, uint64_t guid, bool put)
{
	g_autofree struct tg_record *rows = g_try_new(struct tg_record, MOST_PORTS);
	const size_t ports = rows ? find(reply, guid, TG_ANY_PORT, rows, MOST_PORTS) : 0;
	size_t count = 0;

	for (const struct tg_record *row = rows; row < rows + ports; row++) {
		count += row->admin.drained || row->admin.proving;
		if (put && (row->admin.drained || row->pending == TG_PENDING_RELEASE))
			tg_reply_put(reply, tg_record_json(row));
	}
	return count;
}

/* Only a switch has a port 0. */
static bool names_switch(struct tg_reply *reply, struct tg_port_spec spec, struct tg_record *row)
{
	const enum tg_order_kind kind = kind_of(&reply->request);

	if (spec.port != TG_ANY_PORT || (kind != TG_ORDER_DRAIN && kind != TG_ORDER_RELEASE))
		return false;
	spec.port = 0;
	if (reply->backend->find(reply->backend->context, &spec, row, 1) != 1)
		return false;
	return kind == TG_ORDER_DRAIN || list_drained(reply, row->end.port.id.guid, false);
}

static bool find_subject(struct tg_reply *reply, const struct tg_port_spec *spec,
			 struct given *given)
{
	struct tg_record row;

	given->whole = names_switch(reply, *spec, &row);
	given->refusal = given->whole ? NULL : tg_resolve(reply->backend, spec, &row);
	if (given->refusal)
		return false;
	given->port = row.end.port;
	given->peer = row.peer.port;
	return true;
}

void tg_reply_preview(struct tg_reply *reply)
{
	struct tg_preview preview;
	struct given given = { 0 };
	struct tg_order order;

	if (!find_subject(reply, &reply->request.port, &given)) {
		tg_reply_end(reply, given.refusal);
		return;
	}
	order = order_of(reply, &given);
	reply->backend->preview(reply->backend->context, &order, &preview);
	preview.subject =
		(struct tg_port_id){ order.port.guid, order.whole ? 0 : order.port.number };
	tg_reply_put(reply, tg_fields_write(json_object(), tg_preview_fields, &preview));
	tg_reply_succeed(reply);
}

static json_t *refusal_of(const struct given *given)
{
	g_autofree char *why = g_strconcat("refused: ", given->outcome, NULL);

	return json_pack("{s:o}", "error", tg_json_text(why));
}

static void give(struct tg_reply *reply, const struct tg_port_spec *spec)
{
	const struct tg_backend *backend = reply->backend;
	struct given *given = g_new0(struct given, 1);
	char duration[TG_DURATION_SIZE];
	struct tg_order order;

	g_queue_push_tail(&reply->given, given);
	if (!find_subject(reply, spec, given))
		return;
	order = order_of(reply, given);
	order.duration_text = tg_format_duration(order.duration, duration);
	if (backend->order(backend->context, &order, given->outcome, given->warning))
		backend->revision(backend->context, &given->revision);
	else
		given->refusal = refusal_of(given);
}

static void await_outcome(struct tg_reply *reply)
{
	reply->open_until = tg_after(tg_now(), ORDER_TIMEOUT);
}

static void give_next(struct tg_reply *reply)
{
	const GArray *ports = reply->request.ports;

	if (g_queue_is_empty(&reply->given))
		reply->store->deferred_until = reply->giving_until = tg_after(tg_now(), BATCH_TIME);
	give(reply, &g_array_index(ports, struct tg_port_spec, reply->cursor++));
	if (reply->cursor < ports->len && tg_now() < reply->giving_until)
		return;
	reply->store->deferred_until = 0;
	tg_recent_nudge(reply->backend->recent);
	await_outcome(reply);
}

static enum tg_order_progress read_progress(const struct tg_reply *reply, struct given *given)
{
	const struct tg_order order = order_of(reply, given);

	return reply->backend->progress(reply->backend->context, &order, given->outcome);
}

bool tg_reply_has_outcome(struct tg_reply *reply)
{
	struct given *given = g_queue_peek_head(&reply->given);

	return given->refusal || reply->open_until <= tg_now() ||
	       read_progress(reply, given) != TG_ORDER_OPEN;
}

/* The order stands even if it is not stored. */
static json_t *acknowledgement(const struct tg_reply *reply, const struct given *given)
{
	struct tg_warning fault;
	const bool failing =
		tg_warnings_get(reply->backend->warnings, TG_WARNING_STATE_FILE, &fault);
	const bool stored = reply->store->written >= given->revision;
	json_t *line = json_pack("{s:b, s:o, s:b}", "ok", true, "message",
				 tg_json_text(given->outcome), "stored", stored);
	g_autoptr(GString) warning = g_string_new(given->warning);

	if (!stored)
		g_string_append_printf(warning, "%sa restart of OpenSM would forget this order: %s",
				       warning->len ? "; " : "",
				       failing ? fault.message :
						 "state_file is slow to be written");
	if (warning->len)
		json_object_set_new(line, "warning", tg_json_text(warning->str));
	return line;
}

/* Puts its rows, and returns its last line. */
static json_t *finish_order(struct tg_reply *reply, struct given *given)
{
	struct tg_record row = { .end.port = given->port, .peer.port = given->peer };
	enum tg_order_progress progress;

	/* The row is read first, so that the message is at least as recent as the row. */
	find(reply, given->port.id.guid, given->port.id.number, &row, 1);
	progress = read_progress(reply, given);
	/* While outcomes keep coming, the next gets its full time. */
	if (progress != TG_ORDER_OPEN)
		await_outcome(reply);
	if (progress == TG_ORDER_REFUSED)
		return refusal_of(given);
	tg_reply_put(reply, tg_record_json(&row));
	if (given->whole)
		list_drained(reply, given->port.id.guid, true);
	return acknowledgement(reply, given);
}

static void tell_next(struct tg_reply *reply)
{
	struct given *given = g_queue_pop_head(&reply->given);
	json_t *last = json_incref(given->refusal) ?: finish_order(reply, given);

	tg_given_free(given);
	if (!reply->request.ports) {
		tg_reply_end(reply, last);
		return;
	}
	tg_reply_put(reply, json_pack("{s:o}", "outcome", last));
	if (!g_queue_is_empty(&reply->given))
		return;
	reply->open_until = 0;
	if (reply->cursor == reply->request.ports->len)
		tg_reply_succeed(reply);
}

void tg_reply_orders(struct tg_reply *reply)
{
	if (reply->open_until) {
		tell_next(reply);
	} else if (reply->request.ports) {
		give_next(reply);
	} else {
		give(reply, &reply->request.port);
		await_outcome(reply);
	}
}
