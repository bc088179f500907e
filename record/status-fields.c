// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The fields of the status, the options and a subscriber. */
#include "record/json.h"

#define STATUS(...) TG_FIELD(struct tg_status, __VA_ARGS__)
#define CENSUS(...) TG_FIELD(struct tg_census, __VA_ARGS__)
#define INVENTORY(...) TG_FIELD(struct tg_inventory_summary, __VA_ARGS__)
#define OTHER_SM(...) TG_FIELD(struct tg_sm_record, __VA_ARGS__)
#define WARNING(...) TG_FIELD(struct tg_warning, __VA_ARGS__)
#define SUBSCRIBER(...) TG_FIELD(struct tg_subscriber_record, __VA_ARGS__)

static const struct tg_field sm_fields[] = {
	STATUS("guid", GUID, sm_guid),
	STATUS("lid", COUNT, sm_lid),
	STATUS("state", CHOICE, sm_state, 0, tg_sm_state_name),
	STATUS("priority", COUNT, sm_priority),
	STATUS("babbling_port_policy", FLAG, babbling_port_policy),
	STATUS("sweep_on_trap", FLAG, sweep_on_trap),
	STATUS("subnet_timeout", COUNT, subnet_timeout),
	STATUS("routing_engine", TEXT, routing_engine, TG_ADDED | TG_NULLABLE),
	STATUS("perfmgr", FLAG, perfmgr),
	{ 0 },
};

static const struct tg_field other_sm_fields[] = {
	OTHER_SM(NULL, OBJECT, port, .fields = tg_port_fields),
	OTHER_SM("state", CHOICE, state, 0, tg_sm_state_name),
	OTHER_SM("priority", COUNT, priority),
	OTHER_SM("copied", TIME, copied),
	{ 0 },
};

static const struct tg_field warning_fields[] = {
	WARNING("name", TEXT, name),
	WARNING("since", TIME, since),
	WARNING("message", TEXT, message),
	WARNING("advice", TEXT, advice),
	{ 0 },
};

static const struct tg_field copy_fields[] = {
	STATUS("time", TIME, copy.time),
	STATUS("lid", COUNT, copy.lid, TG_NULLABLE),
	STATUS("failure", TEXT, copy.failure, TG_NULLABLE),
	{ 0 },
};

static const struct tg_field routing_fields[] = {
	STATUS("engine", TEXT, routing.engine, TG_NULLABLE),
	STATUS("longest_hold_us", COUNT, routing.longest_hold),
	STATUS("longest_addition_us", COUNT, routing.longest_addition),
	{ 0 },
};

static const struct tg_field traps_fields[] = {
	STATUS("received", COUNT, summary.received),
	STATUS(NULL, COUNTS, summary.outcomes, 0, tg_trap_outcome_name),
	STATUS("of_evicted_ports", COUNT, summary.evicted_traps),
	{ 0 },
};

static const struct tg_field census_fields[] = {
	CENSUS(NULL, COUNTS, all, 0, tg_state_name),
	CENSUS("chronic", COUNT, chronic),
	CENSUS("muted", COUNT, muted),
	CENSUS("drained", COUNT, drained),
	CENSUS("unexplained", COUNT, unexplained),
	{ 0 },
};

static const struct tg_field ports_fields[] = {
	STATUS(NULL, OBJECT, summary.ports, .fields = census_fields),
	STATUS("evicted", COUNT, summary.evicted),
	{ 0 },
};

static const struct tg_field gone_fields[] = {
	TG_FIELD(struct tg_gone_switch, NULL, OBJECT, port, .fields = tg_port_fields),
	TG_FIELD(struct tg_gone_switch, "hosts", COUNT, hosts),
	TG_FIELD(struct tg_gone_switch, "host_names", TEXT, host_names),
	{ 0 },
};

static const struct tg_field inventory_fields[] = {
	INVENTORY("pending", FLAG, pending),
	INVENTORY("expected", COUNT, expected),
	INVENTORY("planned", COUNT, planned),
	INVENTORY("active", COUNT, active),
	INVENTORY("at_hosts_off", COUNT, at_hosts_off),
	INVENTORY("at_gone_switches", COUNT, at_gone_switches),
	INVENTORY("unlisted", COUNT, unlisted),
	INVENTORY("unread", COUNT, unread),
	INVENTORY("without_registers", COUNT, without_registers),
	INVENTORY("errors", COUNTS, errors, 0, tg_error_kind_name),
	INVENTORY("switches_gone", COUNT, gone_count),
	TG_LIST(struct tg_inventory_summary, "gone", gone, gone_count, gone_fields),
	{ 0 },
};

static const struct tg_field reports_fields[] = {
	STATUS("sent", COUNT, reports.sent),	   STATUS("answered", COUNT, reports.answered),
	STATUS("failed", COUNT, reports.failed),   STATUS("merged", COUNT, reports.merged),
	STATUS("dropped", COUNT, reports.dropped), STATUS("in_flight", COUNT, in_flight),
	STATUS("waiting", COUNT, waiting),	   { 0 },
};

static const struct tg_field status_fields[] = {
	STATUS("plugin_version", TEXT, plugin_version),
	STATUS("started", TIME, started),
	STATUS("pid", COUNT, pid),
	STATUS("watch", FLAG, watch, TG_ADDED),
	STATUS("config_file", TEXT, config_file, TG_NULLABLE),
	TG_GROUP("sm", .fields = sm_fields),
	TG_GROUP("copy", .fields = copy_fields),
	TG_GROUP("routing", .fields = routing_fields),
	TG_GROUP("traps", .fields = traps_fields),
	TG_GROUP("ports", .fields = ports_fields),
	STATUS("unmuted_ports", COUNTS, summary.ports.unmuted, 0, tg_state_name),
	STATUS("cables", OBJECT, summary.cables, .fields = census_fields),
	STATUS("unmuted_cables", COUNTS, summary.cables.unmuted, 0, tg_state_name),
	STATUS("causes", COUNTS, summary.causes, 0, tg_cause_name),
	STATUS("inventory", OBJECT, summary.inventory, TG_ADDED, .fields = inventory_fields),
	STATUS("suspect", CHOICE, summary.suspect, 0, tg_suspect_name),
	STATUS("suspect_switches", COUNT, summary.suspect_switches),
	STATUS("suspect_switch", OBJECT, summary.suspect_switch, TG_NULLABLE,
	       .fields = tg_port_fields),
	STATUS("unmatched_protect", TEXT, unmatched, TG_NULLABLE),
	STATUS("disables_left", COUNT, summary.disables_left),
	TG_GROUP("reports", .fields = reports_fields),
	STATUS("subscribers", COUNT, subscribers),
	STATUS("silent_subscribers", COUNT, silent_subscribers),
	TG_LIST(struct tg_status, "other_sms", other_sms, other_sm_count, other_sm_fields),
	TG_LIST(struct tg_status, "warnings", warnings, warning_count, warning_fields),
	{ 0 },
};

static enum tg_field_type type_of(const struct tg_option *option)
{
	switch (option->type) {
	case TG_OPTION_ACTION:
		return TG_FIELD_CHOICE;
	case TG_OPTION_DURATION:
		return TG_FIELD_SECONDS;
	case TG_OPTION_RATE:
		return TG_FIELD_REAL;
	case TG_OPTION_SWITCH:
		return TG_FIELD_FLAG;
	default:
		return tg_option_is_number(option) ? TG_FIELD_COUNT : TG_FIELD_TEXT;
	}
}

/* g_free() it. */
static struct tg_field *option_fields(void)
{
	GArray *fields = g_array_new(TRUE, FALSE, sizeof(struct tg_field));

	for (const struct tg_option *option = tg_option_table; option->key; option++) {
		const struct tg_field field = { option->key,	type_of(option),
						option->offset, tg_option_size(option),
						TG_ADDED,	.name_of = tg_action_name };

		g_array_append_val(fields, field);
	}
	return (void *)g_array_free(fields, FALSE);
}

json_t *tg_options_json(const struct tg_options *options)
{
	g_autofree struct tg_field *fields = option_fields();

	return tg_fields_write(json_object(), fields, options);
}

json_t *tg_status_json(const struct tg_status *status)
{
	json_t *json = tg_fields_write(json_object(), status_fields, status);

	json_object_set_new(json, "options", tg_options_json(&status->options));
	return json;
}

bool tg_status_read(const json_t *json, struct tg_status *status, char why[TG_WHY_SIZE])
{
	g_autofree struct tg_field *options = option_fields();

	memset(status, 0, sizeof(*status));
	/* An option that the plugin does not know yet has its default. */
	tg_options_parse(&status->options, NULL, NULL, NULL);
	return tg_fields_read(json, status_fields, status, why) &&
	       tg_fields_read(json_object_get(json, "options"), options, &status->options, why);
}

const struct tg_field tg_subscriber_fields[] = {
	SUBSCRIBER(NULL, OBJECT, port, .fields = tg_port_fields),
	SUBSCRIBER("qpn", COUNT, qpn),
	SUBSCRIBER("state", CHOICE, standing, 0, tg_standing_name),
	SUBSCRIBER("subscriptions", COUNT, subscriptions),
	SUBSCRIBER("sent", COUNT, sent),
	SUBSCRIBER("answered", COUNT, answered),
	SUBSCRIBER("failed", COUNT, failed),
	SUBSCRIBER("no_shared_pkey", COUNT, no_pkey),
	SUBSCRIBER("in_flight", COUNT, in_flight),
	SUBSCRIBER("waiting", COUNT, waiting),
	{ 0 },
};
