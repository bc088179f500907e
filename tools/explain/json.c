// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/explain/capabilities.h"
#include "tools/explain/explanation.h"
#include "tools/explain/figures.h"

static json_t *link_json(const struct tg_link *link)
{
	if (!link->known)
		return json_null();
	return json_pack("{s:s, s:s, s:s?, s:s?, s:o}", "state", tg_link_fact(link, TG_LINK_STATE),
			 "physical_state", tg_link_fact(link, TG_LINK_PHYSICAL), "width",
			 tg_link_fact(link, TG_LINK_WIDTH), "speed",
			 tg_link_fact(link, TG_LINK_SPEED), "operational_vls",
			 tg_link_fact(link, TG_LINK_VLS) ? json_integer(link->vls) : json_null());
}

static json_t *counter_json(const struct tg_evidence *end, enum tg_counter counter)
{
	const struct tg_counters *latest = tg_latest_counters(end, counter);
	struct tg_counter_change change = { 0 };
	const bool twice = tg_change_of(end, counter, &change);

	return json_pack("{s:o, s:i, s:s?, s:o}", "value", tg_json_count(latest->values[counter]),
			 "bits", latest->bits[counter], "change",
			 twice ? tg_trend_name(change.trend) : NULL, "delta",
			 twice && change.trend != TG_TREND_RESET ? tg_json_count(change.delta) :
								   json_null());
}

static json_t *end_json(const struct tg_evidence *end)
{
	json_t *counters = json_object(), *capabilities = json_array();

	for (enum tg_counter i = 0; i < TG_COUNTERS; i++)
		if (end->first.counters.bits[i])
			json_object_set_new(counters, tg_counter_name(i), counter_json(end, i));
	for (enum tg_capability i = 0; i < TG_CAPABILITIES; i++)
		if (tg_capable(end->capabilities, i))
			json_array_append_new(capabilities, json_string(tg_capability_name(i)));
	return tg_fields_write(json_pack("{s:s, s:s?, s:o, s:o, s:o, s:o, s:o}", "label",
					 end->label, "problem", end->problem, "capabilities",
					 capabilities, "link_before", link_json(&end->first.link),
					 "link", link_json(tg_latest_link(end)), "counters",
					 counters, "figures", tg_figures_json(&end->figures)),
			       tg_port_fields, &end->port);
}

void tg_explanation_print_json(const struct tg_explanation *explanation)
{
	json_t *events = json_array(), *ends = json_array();

	for (guint i = 0; i < explanation->events->len; i++)
		json_array_append_new(events, tg_event_json(&g_array_index(explanation->events,
									   struct tg_event, i)));
	for (int i = 0; i < TG_ENDS && explanation->ends[i].label; i++)
		json_array_append_new(ends, end_json(&explanation->ends[i]));
	tg_print_json(json_pack(
		"{s:o, s:o, s:o, s:f, s:o, s:o, s:o}", "port", tg_record_json(&explanation->record),
		"events", events, "history",
		explanation->stats.last ? tg_stats_json(&explanation->stats) : json_null(),
		"interval", (double)explanation->interval / (double)TG_SEC, "ends", ends, "hints",
		tg_hints_json(&explanation->hints), "used_by",
		explanation->users ? tg_users_json(explanation->users) : json_null()));
}
