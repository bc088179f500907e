// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The fields of a port, a cable, its totals and an event. */
#include "record/json.h"

#include "cable/record.h"
#include "fabric/labels.h"
#include "fabric/names.h"
#include "trap/text.h"

#define PORT(...) TG_FIELD(struct tg_port, __VA_ARGS__)
#define END(...) TG_FIELD(struct tg_end_record, __VA_ARGS__)
#define NOTE(...) TG_FIELD(struct tg_note, __VA_ARGS__)
#define LEFT(...) TG_FIELD(struct tg_routes_record, __VA_ARGS__)
#define CONDITION(...) TG_FIELD(struct tg_condition_record, __VA_ARGS__)
#define RECORD(...) TG_FIELD(struct tg_record, __VA_ARGS__)
#define EVENT(...) TG_FIELD(struct tg_event, __VA_ARGS__)
#define TOTAL(name, kind, index, ...)                                                         \
	{                                                                                     \
		.key = (name), TG_FIELD_##kind, (index) * sizeof(uint64_t), sizeof(uint64_t), \
		__VA_ARGS__                                                                   \
	}

static TG_DEFINE_NAMES(node_type_name, "", "host", "switch");
static TG_DEFINE_NAMES(wanted_name, "in use", "off");
static TG_DEFINE_NAMES(seen_name, "in use", "off", "unknown");
static TG_DEFINE_NAMES(side_name, "port", "peer");
static TG_DEFINE_NAMES(pending_name, "", "disable", "release", "drain");
static TG_DEFINE_NAMES(link_status_name, "", "Active", "Init", "Down");

const struct tg_field tg_port_fields[] = {
	PORT("guid", GUID, id.guid, TG_NULLABLE),
	PORT("node_guid", GUID, node_guid, TG_NULLABLE),
	PORT("lid", COUNT, lid),
	PORT("lmc", COUNT, lmc, .most = 7),
	PORT("port", COUNT, id.number),
	PORT("name", TEXT, name),
	PORT("name_shared", FLAG, name_shared, TG_ADDED),
	PORT("node_type", CHOICE, type, TG_ADDED, node_type_name),
	{ 0 },
};

static const struct tg_field end_fields[] = {
	END(NULL, OBJECT, port, .fields = tg_port_fields),
	END("state", CHOICE, state, 0, tg_state_name),
	END("traps", COUNTS, traps, 0, tg_signal_key),
	END("chronic", FLAG, chronic),
	END("routed_around", FLAG, routed_around),
	END("reported", COUNTS, reported, 0, tg_signal_key),
	END("reports_sent", COUNTS, sent, 0, tg_signal_key),
	END("run", COUNT, run),
	END("rate", RATE, rate),
	END("first", TIME, first),
	END("last", TIME, last),
	END("since", TIME, since),
	END("tracked", FLAG, tracked),
	END("switched_off", FLAG, switched_off),
	END("errors", COUNTS, errors, TG_ADDED, tg_error_kind_name),
	{ 0 },
};

static const struct tg_field note_fields[] = {
	NOTE("text", TEXT, text),
	NOTE("uid", COUNT, uid),
	NOTE("time", TIME, time),
	{ 0 },
};

static const struct tg_field admin_fields[] = {
	RECORD("wanted", CHOICE, wanted, 0, wanted_name),
	RECORD("seen", CHOICE, seen, 0, seen_name),
	RECORD("at", CHOICE, admin.side, 0, side_name),
	RECORD("ordered", FLAG, admin.ordered),
	RECORD("reason", TEXT, admin.reason, TG_NULLABLE),
	RECORD("since", TIME, admin.since),
	RECORD("reset", FLAG, admin.reset),
	RECORD("recabled", FLAG, admin.recabled),
	RECORD("forced", FLAG, admin.forced, TG_ADDED),
	RECORD("avoided", FLAG, admin.avoided, TG_ADDED),
	RECORD("proving", FLAG, admin.proving, TG_ADDED),
	RECORD("check", SECONDS, admin.check, TG_ADDED),
	RECORD("relapses", COUNT, admin.relapses),
	RECORD("probation_until", TIME, admin.probation_until),
	{ 0 },
};

static const struct tg_field left_fields[] = {
	LEFT("routes", COUNT, routes),
	LEFT("groups", COUNT, groups),
	LEFT("why", TEXT, why, TG_NULLABLE),
	LEFT("time", TIME, time),
	{ 0 },
};

static const struct tg_field condition_fields[] = {
	CONDITION("since", TIME, since),
	CONDITION("last", TIME, last),
	CONDITION("until", TIME, until),
	CONDITION("relapses", COUNT, relapses),
	CONDITION("evidence", TEXT, evidence),
	CONDITION("preexisting", FLAG, preexisting, TG_ADDED),
	{ 0 },
};

const struct tg_field tg_record_fields[] = {
	RECORD(NULL, OBJECT, end, .fields = end_fields),
	RECORD("peer", OBJECT, peer, TG_NULLABLE, .fields = end_fields),
	RECORD("reason", TEXT, reason, TG_NULLABLE),
	RECORD("muted_until", TIME, admin.muted_until),
	RECORD("release_at", TIME, release_at),
	RECORD("pending", CHOICE, pending, 0, pending_name),
	RECORD("failure", TEXT, failure, TG_NULLABLE),
	RECORD("disable_note", OBJECT, admin.disable_note, TG_NULLABLE, .fields = note_fields),
	RECORD("mute_note", OBJECT, admin.mute_note, TG_NULLABLE, .fields = note_fields),
	RECORD("unexplained", FLAG, admin.unexplained, TG_ADDED),
	RECORD("drained", FLAG, admin.drained, TG_ADDED),
	RECORD("drain_note", OBJECT, admin.drain_note, TG_ADDED | TG_NULLABLE,
	       .fields = note_fields),
	RECORD("left", OBJECT, left, TG_ADDED | TG_NULLABLE, .fields = left_fields),
	RECORD("causes", SET, causes, TG_ADDED, tg_cause_name),
	RECORD("flaps", COUNT, flaps, TG_ADDED),
	RECORD("suspect", CHOICE, suspect, TG_ADDED, tg_suspect_name),
	RECORD("conditions", OBJECTS, conditions[0], TG_ADDED, tg_cause_name, condition_fields),
	RECORD("outage", CHOICE, outage, TG_ADDED, tg_outage_name),
	RECORD("link", CHOICE, link, TG_ADDED, link_status_name),
	RECORD("expected", OBJECT, expected, TG_ADDED | TG_NULLABLE, .fields = tg_port_fields),
	RECORD("proving_until", TIME, proving_until, TG_ADDED),
	TG_GROUP("service", .fields = admin_fields),
	{ 0 },
};

static const struct tg_field panel_fields[] = {
	PORT("panel", CHOICE, panel, TG_ADDED, tg_panel_name),
	{ 0 },
};

const struct tg_field tg_row_fields[] = {
	TG_GROUP(NULL, .fields = tg_record_fields),
	RECORD(NULL, OBJECT, end.port, .fields = panel_fields),
	RECORD("peer", OBJECT, peer.port, TG_NULLABLE, .fields = panel_fields),
	RECORD("expected", OBJECT, expected, TG_ADDED | TG_NULLABLE, .fields = panel_fields),
	{ 0 },
};

const struct tg_field tg_totals_fields[] = {
	TOTAL("traps", COUNTS, TG_TOTAL_TRAPS, 0, tg_signal_key),
	TOTAL("peer.traps", COUNTS, TG_TOTAL_PEER_TRAPS, 0, tg_signal_key),
	TOTAL("losses", COUNT, TG_TOTAL_LOSSES),
	TOTAL("forgiven", COUNT, TG_TOTAL_FORGIVEN),
	TOTAL("errors", COUNTS, TG_TOTAL_ERRORS, 0, tg_error_kind_name),
	{ 0 },
};

static json_t *add_host(json_t *json, const struct tg_port *port, const struct tg_port *peer)
{
	const struct tg_port *host = port->type == TG_NODE_HOST ? port : peer;
	const size_t length = tg_host_name_length(host);

	json_object_set_new(json, "host_end",
			    host->type == TG_NODE_HOST ? json_string(side_name(host == peer)) :
							 json_null());
	json_object_set_new(json, "host", length ? json_stringn(host->name, length) : json_null());
	return json;
}

static void add_panel(json_t *json, const struct tg_port *port)
{
	const struct tg_label_text label = tg_label_text(port);

	if (json_is_object(json))
		json_object_set_new(tg_fields_write(json, panel_fields, port), "panel_label",
				    tg_json_text(*label.str ? label.str : NULL));
}

json_t *tg_record_json(const struct tg_record *record)
{
	json_t *json = tg_fields_write(json_object(), tg_record_fields, record);

	add_panel(json, &record->end.port);
	add_panel(json_object_get(json, "peer"), &record->peer.port);
	add_panel(json_object_get(json, "expected"), &record->expected);
	return add_host(json, &record->end.port, &record->peer.port);
}

bool tg_record_read(const json_t *json, struct tg_record *record, char why[TG_WHY_SIZE])
{
	memset(record, 0, sizeof(*record));
	return tg_fields_read(json, tg_row_fields, record, why);
}

/* In JSON every event has these keys, and the others only if they apply. */
static const struct tg_field event_fields[] = {
	EVENT("number", COUNT, number),
	EVENT("time", TIME, time),
	EVENT("event", TEXT, name),
	EVENT("detail", TEXT, detail),
	{ 0 },
};

static const struct tg_field order_fields[] = {
	EVENT("uid", COUNT, uid),
	{ 0 },
};

static const struct tg_field port_event_fields[] = {
	EVENT(NULL, OBJECT, port, .fields = tg_port_fields),
	EVENT("peer", OBJECT, peer, TG_NULLABLE, .fields = tg_port_fields),
	EVENT("traps", COUNTS, traps, 0, tg_signal_key),
	EVENT("muted", FLAG, muted),
	EVENT("lasting", FLAG, lasting, TG_ADDED),
	{ 0 },
};

static const struct tg_field gap_fields[] = {
	EVENT("missed", COUNT, missed),
	{ 0 },
};

const struct tg_field tg_event_fields[] = {
	TG_GROUP(NULL, .fields = event_fields),
	TG_GROUP(NULL, .fields = order_fields),
	TG_GROUP(NULL, .fields = port_event_fields),
	TG_GROUP(NULL, .fields = gap_fields),
	EVENT("state", CHOICE, oper, 0, tg_oper_state_name),
	EVENT("ordered", FLAG, ordered),
	EVENT("refused", FLAG, refused),
	EVENT("down", FLAG, down),
	{ 0 },
};

json_t *tg_event_json(const struct tg_event *event)
{
	json_t *json = tg_fields_write(json_object(), event_fields, event);

	json_object_set_new(json, "event", tg_json_text(tg_event_name(event)));
	json_object_set_new(json, "uid", event->ordered ? json_integer(event->uid) : json_null());
	if (event->port.id.guid)
		add_host(tg_fields_write(json, port_event_fields, event), &event->port,
			 &event->peer);
	return event->missed ? tg_fields_write(json, gap_fields, event) : json;
}

bool tg_event_read(const json_t *json, struct tg_event *event, char why[TG_WHY_SIZE])
{
	*event = (struct tg_event){ .ordered = !json_is_null(json_object_get(json, "uid")) };
	if (!tg_fields_read(json, event_fields, event, why))
		return false;
	event->kind = tg_event_kind_of(event->name);
	return (!event->ordered || tg_fields_read(json, order_fields, event, why)) &&
	       (!json_object_get(json, "guid") ||
		tg_fields_read(json, port_event_fields, event, why)) &&
	       (!json_object_get(json, "missed") || tg_fields_read(json, gap_fields, event, why));
}
