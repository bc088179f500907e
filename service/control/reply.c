// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/control/reply.h"

#include <inttypes.h>

#include "config/value.h"
#include "service/clock.h"
#include "service/control/reload.h"
#include "record/json.h"

#define PAGE 32 /* rows or events in one piece */
#define MOST_CANDIDATES 16
#define ORDER_PATIENCE (4 * TG_SEC) /* with the disk, and with ports that have to be read */

static int append(const char *bytes, size_t size, void *text)
{
	g_string_append_len(text, bytes, (gssize)size);
	return 0;
}

static void put(struct tg_reply *reply, json_t *line)
{
	json_dump_callback(line, append, reply->text, JSON_COMPACT | JSON_REAL_PRECISION(15));
	g_string_append_c(reply->text, '\n');
	json_decref(line);
}

static void put_item(struct tg_reply *reply, json_t *item)
{
	put(reply, json_pack("{s:o}", "item", item));
}

static void end_with(struct tg_reply *reply, json_t *line)
{
	put(reply, line);
	reply->ended = true;
}

static void succeed(struct tg_reply *reply, const char *message)
{
	end_with(reply, json_pack("{s:b, s:o}", "ok", true, "message", tg_json_text(message)));
}

void tg_reply_refuse(struct tg_reply *reply, const char *why)
{
	end_with(reply, json_pack("{s:o}", "error", tg_json_text(why)));
}

static void refuse_port(struct tg_reply *reply, size_t matches, const struct tg_record *rows,
			size_t count)
{
	const struct tg_port_spec *spec = &reply->request.port;
	g_autoptr(GString) why = g_string_new(NULL);
	json_t *candidates = json_array();

	if (matches)
		g_string_printf(why, "%zu ports match '%s", matches, spec->name);
	else
		g_string_printf(why, "no port matches '%s", spec->name);
	if (spec->port != TG_ANY_PORT)
		g_string_append_printf(why, "/%d", spec->port);
	g_string_append_c(why, '\'');
	for (size_t i = 0; i < MIN(count, MOST_CANDIDATES); i++)
		json_array_append_new(candidates, tg_record_json(&rows[i]));
	end_with(reply, json_pack("{s:o, s:o, s:I}", "error", tg_json_text(why->str), "candidates",
				  candidates, "matches", (json_int_t)matches));
}

/* Finds the one port that the request names, or refuses the request. */
static bool resolve(struct tg_reply *reply, struct tg_record *row)
{
	const struct tg_backend *backend = reply->backend;
	struct tg_port_spec spec = reply->request.port;
	struct tg_record rows[MOST_CANDIDATES];
	const size_t matches = backend->find(backend->context, &spec, rows, MOST_CANDIDATES);
	size_t count = matches;

	if (matches == 1) {
		*row = rows[0];
		return true;
	}
	/* The node may be right, and only the number wrong. */
	if (!matches && spec.port != TG_ANY_PORT) {
		spec.port = TG_ANY_PORT;
		count = backend->find(backend->context, &spec, rows, MOST_CANDIDATES);
	}
	refuse_port(reply, matches, rows, count);
	return false;
}

static void tell_status(struct tg_reply *reply)
{
	const struct tg_backend *backend = reply->backend;
	struct tg_status status;

	backend->status(backend->context, &status);
	put_item(reply, tg_status_json(&status));
	succeed(reply, "");
}

static void tell_ports(struct tg_reply *reply)
{
	const struct tg_backend *backend = reply->backend;
	struct tg_record rows[PAGE];
	const size_t count = backend->ports(backend->context, &reply->cursor, rows, PAGE);

	for (size_t i = 0; i < count; i++)
		put_item(reply, tg_record_json(&rows[i]));
	if (!count)
		succeed(reply, "");
}

static void tell_port(struct tg_reply *reply)
{
	struct tg_record row;

	if (!resolve(reply, &row))
		return;
	put_item(reply, tg_record_json(&row));
	succeed(reply, "");
}

static void tell_subscribers(struct tg_reply *reply)
{
	const struct tg_backend *backend = reply->backend;
	struct tg_subscriber_record rows[PAGE];
	const size_t count = backend->subscribers(backend->context, &reply->cursor, rows, PAGE);

	for (size_t i = 0; i < count; i++)
		put_item(reply, tg_subscriber_json(&rows[i]));
	if (!count)
		succeed(reply, "");
}

static bool begin_events(struct tg_reply *reply)
{
	const uint64_t latest = tg_history_latest(reply->backend->history);
	struct tg_record row = { 0 };

	if (reply->request.has_port && !resolve(reply, &row))
		return false;
	reply->port = row.end.port;
	reply->peer = row.peer.port;
	reply->seen = latest > TG_HISTORY_SIZE ? latest - TG_HISTORY_SIZE : 0;
	reply->until = reply->request.follow ? UINT64_MAX : latest;
	return true;
}

static bool is_same(const struct tg_port *a, const struct tg_port *b)
{
	return a->id.guid && tg_same_port(a->id, b->id);
}

static bool is_wanted(const struct tg_reply *reply, const struct tg_event *event)
{
	if (event->number > reply->until || event->time < reply->request.since)
		return false;
	return !reply->request.has_port || is_same(&event->port, &reply->port) ||
	       is_same(&event->port, &reply->peer) || is_same(&event->peer, &reply->port);
}

/* In the form of an event, so that a reader needs no second one. */
static void put_gap(struct tg_reply *reply, const struct tg_event *next)
{
	struct tg_event gap = { .number = MIN(next->number - 1, reply->until),
				.time = next->time,
				.kind = TG_EVENT_OTHER,
				.name = "missed" };

	gap.missed = gap.number - reply->seen;
	g_snprintf(gap.detail, sizeof(gap.detail), "this reader fell behind by %" PRIu64 " events",
		   gap.missed);
	put_item(reply, tg_event_json(&gap));
}

static void tell_events(struct tg_reply *reply)
{
	struct tg_event event;

	if (!reply->begun && !begin_events(reply))
		return;
	for (int i = 0; i < PAGE && reply->seen < reply->until; i++) {
		if (!tg_history_next(reply->backend->history, reply->seen, &event))
			break;
		if (event.number > reply->seen + 1 && event.time >= reply->request.since)
			put_gap(reply, &event);
		if (is_wanted(reply, &event))
			put_item(reply, tg_event_json(&event));
		reply->seen = event.number;
	}
	if (reply->seen >= reply->until)
		succeed(reply, "");
}

static struct tg_order order_of(const struct tg_reply *reply)
{
	static const enum tg_order_kind kinds[TG_COMMANDS] = {
		[TG_COMMAND_DISABLE] = TG_ORDER_DISABLE,
		[TG_COMMAND_RELEASE] = TG_ORDER_RELEASE,
		[TG_COMMAND_MUTE] = TG_ORDER_MUTE,
	};
	const struct tg_request *request = &reply->request;

	return (struct tg_order){ .kind = kinds[request->command],
				  .port = reply->port.id,
				  .uid = reply->uid,
				  .duration = request->duration,
				  .forget = request->forget,
				  .note = request->note[0] ? request->note : NULL };
}

static void refuse_order(struct tg_reply *reply)
{
	g_autofree char *why = g_strconcat("refused: ", reply->outcome, NULL);

	tg_reply_refuse(reply, why);
}

static void give_order(struct tg_reply *reply)
{
	char duration[TG_DURATION_SIZE];
	struct tg_record row;
	struct tg_order order;

	if (!resolve(reply, &row))
		return;
	reply->port = row.end.port;
	reply->peer = row.peer.port;
	order = order_of(reply);
	order.duration_text = tg_format_duration(order.duration, duration);
	if (reply->backend->order(reply->backend->context, &order, reply->outcome))
		reply->open_until = tg_after(tg_now(), ORDER_PATIENCE);
	else
		refuse_order(reply);
}

static enum tg_order_progress read_progress(struct tg_reply *reply)
{
	const struct tg_order order = order_of(reply);

	return reply->backend->progress(reply->backend->context, &order, reply->outcome);
}

static void tell_outcome(struct tg_reply *reply)
{
	struct tg_port_spec spec = { .guid = reply->port.id.guid, .port = reply->port.id.number };
	struct tg_record row = { .end.port = reply->port, .peer.port = reply->peer };

	if (read_progress(reply) == TG_ORDER_REFUSED) {
		refuse_order(reply);
		return;
	}
	g_snprintf(spec.name, sizeof(spec.name), "0x%016" PRIx64, spec.guid);
	reply->backend->find(reply->backend->context, &spec, &row, 1);
	put_item(reply, tg_record_json(&row));
	succeed(reply, reply->outcome);
}

static void reload(struct tg_reply *reply)
{
	end_with(reply, tg_control_reload(reply->backend, reply->uid, reply->reading));
}

bool tg_reply_is_ready(struct tg_reply *reply)
{
	if (reply->ended)
		return false;
	if (reply->open_until)
		return reply->open_until <= tg_now() || read_progress(reply) != TG_ORDER_OPEN;
	return !reply->begun || !reply->request.follow ||
	       reply->seen < tg_history_latest(reply->backend->history);
}

void tg_reply_continue(struct tg_reply *reply)
{
	static void (*const steps[TG_COMMANDS])(struct tg_reply * reply) = {
		[TG_COMMAND_STATUS] = tell_status, [TG_COMMAND_PORTS] = tell_ports,
		[TG_COMMAND_PORT] = tell_port,	   [TG_COMMAND_SUBSCRIBERS] = tell_subscribers,
		[TG_COMMAND_EVENTS] = tell_events, [TG_COMMAND_DISABLE] = give_order,
		[TG_COMMAND_RELEASE] = give_order, [TG_COMMAND_MUTE] = give_order,
		[TG_COMMAND_RELOAD] = reload,
	};

	if (reply->open_until)
		tell_outcome(reply);
	else
		steps[reply->request.command](reply);
	reply->begun = true;
}
