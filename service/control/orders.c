// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/control/orders.h"

#include <inttypes.h>

#include "config/value.h"
#include "service/clock.h"

#define ORDER_PATIENCE (4 * TG_SEC) /* with the disk, and with ports that have to be read */
#define MOST_PORTS (UINT8_MAX + 1)

static enum tg_order_kind kind_of(const struct tg_request *request)
{
	static const enum tg_order_kind kinds[TG_COMMANDS] = {
		[TG_COMMAND_DISABLE] = TG_ORDER_DISABLE,
		[TG_COMMAND_DRAIN] = TG_ORDER_DRAIN,
		[TG_COMMAND_RELEASE] = TG_ORDER_RELEASE,
		[TG_COMMAND_MUTE] = TG_ORDER_MUTE,
	};

	return kinds[request->command == TG_COMMAND_PREVIEW ? request->previewed :
							      request->command];
}

static struct tg_order order_of(const struct tg_reply *reply)
{
	const struct tg_request *request = &reply->request;

	return (struct tg_order){ .kind = kind_of(request),
				  .port = reply->port.id,
				  .whole = reply->whole,
				  .force = request->force && kind_of(request) == TG_ORDER_DISABLE,
				  .uid = reply->uid,
				  .duration = request->duration,
				  .forget = request->forget,
				  .note = request->note[0] ? request->note : NULL };
}

static size_t find(const struct tg_reply *reply, int number, struct tg_record *rows, size_t room)
{
	struct tg_port_spec spec = { .guid = reply->port.id.guid, .port = number };

	g_snprintf(spec.name, sizeof(spec.name), "0x%016" PRIx64, spec.guid);
	return MIN(reply->backend->find(reply->backend->context, &spec, rows, room), room);
}

/* Counts the switch's links that are drained, or on their way back, and puts them if asked to. */
static size_t list_drained(struct tg_reply *reply, bool put)
{
	g_autofree struct tg_record *rows = g_try_new(struct tg_record, MOST_PORTS);
	const size_t ports = rows ? find(reply, TG_ANY_PORT, rows, MOST_PORTS) : 0;
	size_t count = 0;

	for (const struct tg_record *row = rows; row < rows + ports; row++) {
		count += row->service.drained;
		if (put && (row->service.drained || row->pending == TG_PENDING_RELEASE))
			tg_reply_put(reply, tg_record_json(row));
	}
	return count;
}

/* Only a switch has a port 0. */
static bool names_switch(struct tg_reply *reply)
{
	const enum tg_order_kind kind = kind_of(&reply->request);
	struct tg_port_spec spec = reply->request.port;
	struct tg_record row;

	if (spec.port != TG_ANY_PORT || (kind != TG_ORDER_DRAIN && kind != TG_ORDER_RELEASE))
		return false;
	spec.port = 0;
	if (reply->backend->find(reply->backend->context, &spec, &row, 1) != 1)
		return false;
	reply->port = row.end.port;
	return kind == TG_ORDER_DRAIN || list_drained(reply, false);
}

static bool find_subject(struct tg_reply *reply)
{
	struct tg_record row;

	reply->whole = names_switch(reply);
	if (reply->whole)
		return true;
	if (!tg_reply_resolve(reply, &row))
		return false;
	reply->port = row.end.port;
	reply->peer = row.peer.port;
	return true;
}

void tg_reply_preview(struct tg_reply *reply)
{
	struct tg_preview preview;
	struct tg_order order;

	if (!find_subject(reply))
		return;
	order = order_of(reply);
	reply->backend->preview(reply->backend->context, &order, &preview);
	tg_reply_put(reply, tg_preview_json(&preview));
	tg_reply_succeed(reply, "");
}

static void refuse_order(struct tg_reply *reply)
{
	g_autofree char *why = g_strconcat("refused: ", reply->outcome, NULL);

	tg_reply_refuse(reply, why);
}

void tg_reply_give_order(struct tg_reply *reply)
{
	char duration[TG_DURATION_SIZE];
	struct tg_order order;

	if (!find_subject(reply))
		return;
	order = order_of(reply);
	order.duration_text = tg_format_duration(order.duration, duration);
	if (!reply->backend->order(reply->backend->context, &order, reply->outcome,
				   reply->warning)) {
		refuse_order(reply);
		return;
	}
	reply->backend->revision(reply->backend->context, &reply->revision);
	reply->open_until = tg_after(tg_now(), ORDER_PATIENCE);
}

static enum tg_order_progress read_progress(struct tg_reply *reply)
{
	const struct tg_order order = order_of(reply);

	return reply->backend->progress(reply->backend->context, &order, reply->outcome);
}

bool tg_reply_has_outcome(struct tg_reply *reply)
{
	return reply->open_until <= tg_now() || read_progress(reply) != TG_ORDER_OPEN;
}

/* The order stands even if it is not stored. */
static json_t *acknowledgement(const struct tg_reply *reply)
{
	struct tg_warning fault;
	const bool failing =
		tg_warnings_get(reply->backend->warnings, TG_WARNING_STATE_FILE, &fault);
	const bool stored = reply->store->written >= reply->revision;
	json_t *line = json_pack("{s:b, s:o, s:b}", "ok", true, "message",
				 tg_json_text(reply->outcome), "stored", stored);
	g_autoptr(GString) warning = g_string_new(reply->warning);

	if (!stored)
		g_string_append_printf(warning, "%sa restart of OpenSM would forget this order: %s",
				       warning->len ? "; " : "",
				       failing ? fault.message :
						 "state_file is slow to be written");
	if (warning->len)
		json_object_set_new(line, "warning", tg_json_text(warning->str));
	return line;
}

void tg_reply_tell_outcome(struct tg_reply *reply)
{
	struct tg_record row = { .end.port = reply->port, .peer.port = reply->peer };

	/* The row comes first: a client that sees the order done there repeats the words. */
	find(reply, reply->port.id.number, &row, 1);
	if (read_progress(reply) == TG_ORDER_REFUSED) {
		refuse_order(reply);
		return;
	}
	tg_reply_put(reply, tg_record_json(&row));
	if (reply->whole)
		list_drained(reply, true);
	tg_reply_end(reply, acknowledgement(reply));
}
