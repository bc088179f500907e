// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/control/reply.h"

#include <inttypes.h>

#include "service/clock.h"
#include "record/json.h"

#define STEP(id, name, needs_port, step) step,
#define PAGE 32 /* rows or events in one piece */
#define MOST_MATCHES 2048
#define HISTORY_TIMEOUT (4 * TG_SEC)

static void tell_status(struct tg_reply *reply)
{
	const struct tg_backend *backend = reply->backend;
	struct tg_status status;

	backend->status(backend->context, &status);
	tg_reply_put(reply, tg_status_json(&status));
	tg_reply_succeed(reply);
}

static void tell_ports(struct tg_reply *reply)
{
	const struct tg_backend *backend = reply->backend;
	struct tg_record rows[PAGE];
	const size_t count = (reply->request.inactive ? backend->inactive :
			      reply->request.unread   ? backend->unread :
							backend->ports)(backend->context,
								      &reply->cursor, rows, PAGE);

	for (size_t i = 0; i < count; i++)
		tg_reply_put(reply, tg_record_json(&rows[i]));
	if (!count)
		tg_reply_succeed(reply);
}

static void tell_listed_ports(struct tg_reply *reply)
{
	const GArray *specs = reply->request.ports;
	struct tg_record row;

	for (int i = 0; i < PAGE && reply->cursor < specs->len; i++) {
		json_t *refusal = tg_resolve(
			reply->backend, &g_array_index(specs, struct tg_port_spec, reply->cursor++),
			&row);

		if (refusal) {
			tg_reply_end(reply, refusal);
			return;
		}
		tg_reply_put(reply, tg_record_json(&row));
	}
	if (reply->cursor == specs->len)
		tg_reply_succeed(reply);
}

static void tell_port(struct tg_reply *reply)
{
	struct tg_record row;

	if (reply->request.ports) {
		tell_listed_ports(reply);
	} else if (tg_reply_resolve(reply, &row)) {
		tg_reply_put(reply, tg_record_json(&row));
		tg_reply_succeed(reply);
	}
}

static void tell_matches(struct tg_reply *reply)
{
	const struct tg_backend *backend = reply->backend;
	g_autofree struct tg_record *rows = g_try_new(struct tg_record, MOST_MATCHES);
	const size_t count =
		rows ? backend->find(backend->context, &reply->request.port, rows, MOST_MATCHES) :
		       0;

	if (!rows || count > MOST_MATCHES) {
		tg_reply_refuse(reply, rows ? "over " G_STRINGIFY(MOST_MATCHES) " ports match" :
					      "out of memory");
	} else if (!count) {
		tell_port(reply);
	} else {
		for (size_t i = 0; i < count; i++)
			tg_reply_put(reply, tg_record_json(&rows[i]));
		tg_reply_succeed(reply);
	}
}

static void tell_subscribers(struct tg_reply *reply)
{
	const struct tg_backend *backend = reply->backend;
	struct tg_subscriber_record rows[PAGE];
	const size_t count = backend->subscribers(backend->context, &reply->cursor, rows, PAGE);

	for (size_t i = 0; i < count; i++)
		tg_reply_put(reply, tg_fields_write(json_object(), tg_subscriber_fields, &rows[i]));
	if (!count)
		tg_reply_succeed(reply);
}

static bool begin_events(struct tg_reply *reply)
{
	const uint64_t latest = tg_recent_latest(reply->backend->recent);
	struct tg_record row = { 0 };

	if (reply->request.has_port && !tg_reply_resolve(reply, &row))
		return false;
	reply->port = row.end.port;
	reply->peer = row.peer.port;
	reply->seen = latest > TG_RECENT_EVENTS ? latest - TG_RECENT_EVENTS : 0;
	reply->until = reply->request.follow ? UINT64_MAX : latest;
	return true;
}

static bool is_wanted(const struct tg_reply *reply, const struct tg_event *event)
{
	if (event->number > reply->until || event->time < reply->request.since)
		return false;
	return !reply->request.has_port || tg_event_concerns(event, &reply->port, &reply->peer);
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
	tg_reply_put(reply, tg_event_json(&gap));
}

static void tell_events(struct tg_reply *reply)
{
	struct tg_event event;

	if (!reply->begun && !begin_events(reply))
		return;
	for (int i = 0; i < PAGE && reply->seen < reply->until; i++) {
		if (!tg_recent_next(reply->backend->recent, reply->seen, &event))
			break;
		if (event.number > reply->seen + 1 && event.time >= reply->request.since)
			put_gap(reply, &event);
		if (is_wanted(reply, &event))
			tg_reply_put(reply, tg_event_json(&event));
		reply->seen = event.number;
	}
	if (reply->seen >= reply->until)
		tg_reply_succeed(reply);
}

static void reload(struct tg_reply *reply)
{
	tg_reply_end(reply, tg_control_reload(reply->backend, reply->uid, reply->reading));
}

static bool has_history(const struct tg_reply *reply)
{
	return !reply->history->file.path || reply->history->answered >= reply->asked ||
	       reply->open_until <= tg_now();
}

static void tell_history(struct tg_reply *reply)
{
	if (!reply->begun) {
		reply->asked = ++reply->history->asked;
		reply->open_until = tg_after(tg_now(), HISTORY_TIMEOUT);
		tg_recent_nudge(reply->backend->recent);
		return;
	}
	tg_reply_put(
		reply,
		json_pack("{s:o, s:b}", "file",
			  tg_json_text(reply->history->taken ? NULL : reply->history->file.path),
			  "complete", reply->history->complete >= reply->asked));
	tg_reply_succeed(reply);
}

bool tg_reply_is_ready(struct tg_reply *reply)
{
	if (reply->ended)
		return false;
	if (reply->open_until && reply->request.command == TG_COMMAND_HISTORY)
		return has_history(reply);
	if (reply->open_until)
		return tg_reply_has_outcome(reply);
	return !reply->begun || !reply->request.follow ||
	       reply->seen < tg_recent_latest(reply->backend->recent);
}

void tg_reply_continue(struct tg_reply *reply)
{
	static void (*const steps[])(struct tg_reply *) = { TG_COMMAND_TABLE(STEP) };

	steps[reply->request.command](reply);
	reply->begun = true;
}

void tg_reply_clear(struct tg_reply *reply)
{
	tg_request_clear(&reply->request);
	tg_listing_clear(&reply->listing);
	g_list_free_full(reply->given.head, tg_given_free);
	g_string_free(reply->text, TRUE);
}
