// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/control-reply.h"

#include <inttypes.h>
#include <unistd.h>

#include "service/control-reload.h"
#include "service/json.h"

#define PAGE 32 /* rows or events in one piece */
#define MOST_CANDIDATES 16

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

static void refuse_port(struct tg_reply *reply, size_t matches, const struct tg_row *rows,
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
		json_array_append_new(candidates, tg_json_row(&rows[i]));
	end_with(reply, json_pack("{s:o, s:o, s:I}", "error", tg_json_text(why->str), "candidates",
				  candidates, "matches", (json_int_t)matches));
}

/* Finds the one port that the request names, or refuses the request. */
static bool resolve(struct tg_reply *reply, struct tg_row *row)
{
	const struct tg_backend *backend = &reply->services->backend;
	struct tg_port_spec spec = reply->request.port;
	struct tg_row rows[MOST_CANDIDATES];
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
	const struct tg_backend *backend = &reply->services->backend;
	struct tg_status status;
	json_t *item;

	backend->status(backend->context, &status);
	item = tg_json_status(&status);
	json_object_set_new(item, "pid", json_integer(getpid()));
	json_object_set_new(item, "config_file", tg_json_text(backend->config_file));
	put_item(reply, item);
	succeed(reply, "");
}

static void tell_ports(struct tg_reply *reply)
{
	const struct tg_backend *backend = &reply->services->backend;
	struct tg_row rows[PAGE];
	const size_t count = backend->ports(backend->context, &reply->cursor, rows, PAGE);

	for (size_t i = 0; i < count; i++)
		put_item(reply, tg_json_row(&rows[i]));
	if (!count)
		succeed(reply, "");
}

static void tell_port(struct tg_reply *reply)
{
	struct tg_row row;

	if (!resolve(reply, &row))
		return;
	put_item(reply, tg_json_row(&row));
	succeed(reply, "");
}

static void tell_subscribers(struct tg_reply *reply)
{
	const struct tg_backend *backend = &reply->services->backend;
	struct tg_subscriber_row rows[PAGE];
	const size_t count = backend->subscribers(backend->context, &reply->cursor, rows, PAGE);

	for (size_t i = 0; i < count; i++)
		put_item(reply, tg_json_subscriber(&rows[i]));
	if (!count)
		succeed(reply, "");
}

static bool begin_events(struct tg_reply *reply)
{
	const uint64_t latest = tg_history_latest(reply->services->history);
	struct tg_row row = { 0 };

	if (reply->request.has_port && !resolve(reply, &row))
		return false;
	reply->cable = row.cable;
	reply->seen = latest > TG_HISTORY_SIZE ? latest - TG_HISTORY_SIZE : 0;
	reply->until = reply->request.follow ? UINT64_MAX : latest;
	return true;
}

static bool is_on(const struct tg_cable *cable, const struct tg_end *end)
{
	return tg_is_end(&cable->end, end->guid, end->port) ||
	       tg_is_end(&cable->peer, end->guid, end->port);
}

static bool is_wanted(const struct tg_reply *reply, const struct tg_event *event)
{
	if (event->number > reply->until || event->time < reply->request.since)
		return false;
	return !reply->request.has_port || is_on(&reply->cable, &event->cable.end) ||
	       is_on(&event->cable, &reply->cable.end);
}

/* In the form of an event, so that a reader needs no second one. */
static void put_gap(struct tg_reply *reply, const struct tg_event *next)
{
	const uint64_t last = MIN(next->number - 1, reply->until), missed = last - reply->seen;
	json_t *item = tg_json_event(&(struct tg_event){ .number = last, .time = next->time });

	json_object_set_new(item, "event", json_string("missed"));
	json_object_set_new(item, "detail",
			    json_sprintf("this reader fell behind by %" PRIu64 " events", missed));
	json_object_set_new(item, "missed", json_integer((json_int_t)missed));
	put_item(reply, item);
}

static void tell_events(struct tg_reply *reply)
{
	struct tg_event event;

	if (!reply->begun && !begin_events(reply))
		return;
	for (int i = 0; i < PAGE && reply->seen < reply->until; i++) {
		if (!tg_history_next(reply->services->history, reply->seen, &event))
			break;
		if (event.number > reply->seen + 1 && event.time >= reply->request.since)
			put_gap(reply, &event);
		if (is_wanted(reply, &event))
			put_item(reply, tg_json_event(&event));
		reply->seen = event.number;
	}
	if (reply->seen >= reply->until)
		succeed(reply, "");
}

static void give_order(struct tg_reply *reply)
{
	static const enum tg_order_kind kinds[TG_COMMANDS] = {
		[TG_COMMAND_DISABLE] = TG_ORDER_DISABLE,
		[TG_COMMAND_RELEASE] = TG_ORDER_RELEASE,
		[TG_COMMAND_MUTE] = TG_ORDER_MUTE,
	};
	const struct tg_backend *backend = &reply->services->backend;
	const struct tg_request *request = &reply->request;
	char outcome[TG_DETAIL_SIZE];
	struct tg_port_spec spec;
	struct tg_order order;
	struct tg_row row;

	if (!resolve(reply, &row))
		return;
	order = (struct tg_order){ .kind = kinds[request->command],
				   .guid = row.cable.end.guid,
				   .port = row.cable.end.port,
				   .uid = reply->uid,
				   .duration = request->duration,
				   .note = request->note[0] ? request->note : NULL };
	if (!backend->order(backend->context, &order, outcome)) {
		g_autofree char *why = g_strconcat("refused: ", outcome, NULL);

		tg_reply_refuse(reply, why);
		return;
	}
	spec = (struct tg_port_spec){ .guid = order.guid, .port = order.port };
	g_snprintf(spec.name, sizeof(spec.name), "0x%016" PRIx64, order.guid);
	/* A release forgets a port that has left the subnet. */
	if (!backend->find(backend->context, &spec, &row, 1))
		row = (struct tg_row){ .cable = row.cable };
	put_item(reply, tg_json_row(&row));
	succeed(reply, outcome);
}

static void reload(struct tg_reply *reply)
{
	end_with(reply, tg_control_reload(&reply->services->backend, reply->uid, reply->reading));
}

bool tg_reply_is_ready(const struct tg_reply *reply)
{
	if (reply->ended)
		return false;
	return !reply->begun || !reply->request.follow ||
	       reply->seen < tg_history_latest(reply->services->history);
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

	steps[reply->request.command](reply);
	reply->begun = true;
}
