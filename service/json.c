// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/json.h"

#include <glib.h>
#include <inttypes.h>

json_t *tg_json_text(const char *text)
{
	g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

	return valid ? json_string(valid) : json_null();
}

json_t *tg_json_guid(uint64_t guid)
{
	return json_sprintf("0x%016" PRIx64, guid);
}

json_t *tg_json_time(int64_t microseconds)
{
	const time_t seconds = microseconds / G_USEC_PER_SEC;
	char text[32];
	struct tm utc;

	if (microseconds < 0 || !gmtime_r(&seconds, &utc) ||
	    !strftime(text, sizeof(text), "%Y-%m-%dT%H:%M:%S", &utc))
		return json_null();
	return json_sprintf("%s.%03dZ", text, (int)(microseconds % G_USEC_PER_SEC / 1000));
}

const char *tg_shown_name(enum tg_shown state)
{
	static const char *const names[TG_SHOWN_STATES] = { "quiet", "active", "noisy", "held",
							    "disabled" };

	return names[state];
}

const char *tg_fate_name(enum tg_fate fate)
{
	static const char *const names[TG_FATES] = { "reported",    "held_back", "untracked",
						     "unknown_lid", "foreign",	 "no_such_port" };

	return names[fate];
}

static void set(json_t *object, const char *key, json_t *value)
{
	json_object_set_new(object, key, value);
}

static void set_count(json_t *object, const char *key, uint64_t count)
{
	set(object, key, json_integer((json_int_t)MIN(count, INT64_MAX)));
}

static void set_time(json_t *object, const char *key, tg_time time)
{
	set(object, key, time ? tg_json_time((int64_t)(time / TG_USEC)) : json_null());
}

static void set_kinds(json_t *object, const char *key, const uint64_t counts[TG_TRAP_KINDS])
{
	json_t *kinds = json_object();

	set_count(kinds, "129", counts[0]);
	set_count(kinds, "130", counts[1]);
	set_count(kinds, "131", counts[2]);
	set(object, key, kinds);
}

static void set_end(json_t *object, const struct tg_end *end)
{
	set(object, "guid", end->guid ? tg_json_guid(end->guid) : json_null());
	set(object, "node_guid", end->node_guid ? tg_json_guid(end->node_guid) : json_null());
	set_count(object, "lid", end->lid);
	set_count(object, "port", end->port);
	set(object, "name", tg_json_text(end->name));
}

/* Returns the peer, for more to be added, or NULL. */
static json_t *set_cable(json_t *object, const struct tg_cable *cable)
{
	set_end(object, &cable->end);
	set(object, "peer", cable->peer.guid ? json_object() : json_null());
	if (!cable->peer.guid)
		return NULL;
	set_end(json_object_get(object, "peer"), &cable->peer);
	return json_object_get(object, "peer");
}

static json_t *option_json(const struct tg_option *option, const struct tg_options *options)
{
	const void *field = (const char *)options + option->offset;

	switch (option->type) {
	case TG_OPTION_DURATION:
		return json_real((double)*(const tg_time *)field / (double)TG_SEC);
	case TG_OPTION_COUNT:
	case TG_OPTION_SIZE:
		return json_integer(*(const uint32_t *)field);
	case TG_OPTION_SWITCH:
		return json_boolean(*(const bool *)field);
	default:
		return tg_json_text(field);
	}
}

json_t *tg_json_options(const struct tg_options *options)
{
	json_t *object = json_object();

	for (const struct tg_option *option = tg_option_table; option->key; option++)
		set(object, option->key, option_json(option, options));
	return object;
}

static json_t *sm_json(const struct tg_status *status)
{
	static const char *const states[] = { "not active", "discovering", "standby", "master" };

	return json_pack("{s:o, s:i, s:s, s:b, s:b}", "guid", tg_json_guid(status->sm_guid), "lid",
			 status->sm_lid, "state", states[status->sm_state], "babbling_port_policy",
			 status->babbling_port_policy, "sweep_on_trap", status->sweep_on_trap);
}

static json_t *traps_json(const struct tg_status *status)
{
	json_t *traps = json_object();

	set_count(traps, "received", status->received);
	for (enum tg_fate fate = 0; fate < TG_FATES; fate++)
		set_count(traps, tg_fate_name(fate), status->fates[fate]);
	set_count(traps, "of_evicted_ports", status->evicted_traps);
	return traps;
}

static json_t *states_json(const uint32_t counts[TG_SHOWN_STATES])
{
	json_t *states = json_object();

	for (enum tg_shown state = 0; state < TG_SHOWN_STATES; state++)
		set_count(states, tg_shown_name(state), counts[state]);
	return states;
}

static json_t *reports_json(const struct tg_status *status)
{
	json_t *reports = json_object();

	set_count(reports, "sent", status->reports.sent);
	set_count(reports, "answered", status->reports.answered);
	set_count(reports, "failed", status->reports.failed);
	set_count(reports, "merged", status->reports.merged);
	set_count(reports, "dropped", status->reports.dropped);
	set_count(reports, "in_flight", status->in_flight);
	set_count(reports, "waiting", status->waiting);
	return reports;
}

json_t *tg_json_status(const struct tg_status *status)
{
	json_t *object = json_object(), *ports = states_json(status->ports);

	set_count(ports, "chronic", status->chronic);
	set_count(ports, "muted", status->muted);
	set_count(ports, "evicted", status->evicted);

	set(object, "plugin_version", json_string(TG_VERSION));
	set_time(object, "started", status->started);
	set(object, "sm", sm_json(status));
	set(object, "traps", traps_json(status));
	set(object, "ports", ports);
	set(object, "unmuted_ports", states_json(status->unmuted));
	set_count(object, "disables_left", status->disables_left);
	set(object, "reports", reports_json(status));
	set_count(object, "subscribers", status->subscribers);
	set_count(object, "silent_subscribers", status->silent_subscribers);
	set(object, "options", tg_json_options(&status->options));
	return object;
}

json_t *tg_json_row(const struct tg_row *row)
{
	json_t *object = json_object(), *peer = set_cable(object, &row->cable);

	if (peer) {
		set(peer, "state", json_string(tg_shown_name(row->peer_state)));
		set_kinds(peer, "traps", row->peer_traps);
	}
	set(object, "state", json_string(tg_shown_name(row->state)));
	set(object, "reason", tg_json_text(row->reason[0] ? row->reason : NULL));
	set(object, "chronic", json_boolean(row->chronic));
	set(object, "routed_around", json_boolean(row->routed_around));
	set_kinds(object, "traps", row->traps);
	set_kinds(object, "reported", row->reported);
	set_kinds(object, "reports_sent", row->sent);
	set_count(object, "run", row->run);
	set(object, "rate", json_real((double)(uint64_t)(row->rate * 100 + 0.5) / 100));
	set_time(object, "first", row->first);
	set_time(object, "last", row->last);
	set_time(object, "since", row->since);
	set_time(object, "muted_until", row->muted_until);
	set_time(object, "release_at", row->release_at);
	return object;
}

json_t *tg_json_subscriber(const struct tg_subscriber_row *row)
{
	static const char *const states[] = {
		[TG_UNTRIED] = "untried", [TG_LIVE] = "live", [TG_SILENT] = "silent"
	};
	json_t *object = json_object();

	set_end(object, &row->end);
	set_count(object, "qpn", row->qpn);
	set(object, "state", json_string(states[row->standing]));
	set_count(object, "subscriptions", row->subscriptions);
	set_count(object, "sent", row->sent);
	set_count(object, "answered", row->answered);
	set_count(object, "failed", row->failed);
	set_count(object, "in_flight", row->in_flight);
	set_count(object, "waiting", row->waiting);
	return object;
}

json_t *tg_json_event(const struct tg_event *event)
{
	json_t *object = json_object();

	set_count(object, "number", event->number);
	set_time(object, "time", event->time);
	set(object, "event", json_string(tg_event_name(event->kind)));
	set(object, "detail", tg_json_text(event->detail));
	set(object, "uid", event->ordered ? json_integer(event->uid) : json_null());
	if (event->cable.end.guid) {
		set_cable(object, &event->cable);
		set_kinds(object, "traps", event->traps);
		set(object, "muted", json_boolean(event->muted));
	}
	return object;
}
