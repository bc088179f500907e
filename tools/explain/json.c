// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include <glib.h>

#include "record/json.h"
#include "tools/explain/capabilities.h"
#include "tools/explain/explain.h"

static json_t *count_json(uint64_t count)
{
	return json_integer((json_int_t)MIN(count, INT64_MAX));
}

static json_t *link_json(const struct tg_link *link)
{
	const bool up = tg_link_is_up(link);

	if (!link->known)
		return json_null();
	return json_pack("{s:s, s:s, s:s?, s:s?, s:o}", "state", tg_link_state_name(link->state),
			 "physical_state", tg_physical_state_name(link->physical_state), "width",
			 up ? tg_width_name(link->width) : NULL, "speed",
			 up ? tg_speed_name(link->speed) : NULL, "operational_vls",
			 up && link->vls ? json_integer(link->vls) : json_null());
}

static json_t *counter_json(const struct tg_evidence *end, enum tg_counter counter)
{
	struct tg_change change = { 0 };
	const bool twice = tg_change_of(end, counter, &change);
	const struct tg_counters *latest = twice ? &end->second.counters : &end->first.counters;

	return json_pack("{s:o, s:i, s:s?, s:o}", "value", count_json(latest->values[counter]),
			 "bits", latest->bits[counter], "change",
			 twice ? tg_trend_name(change.trend) : NULL, "delta",
			 twice && change.trend != TG_TREND_RESET ? count_json(change.delta) :
								   json_null());
}

json_t *tg_explain_end(json_t *who, const struct tg_evidence *end)
{
	json_t *counters = json_object(), *capabilities = json_array();

	for (enum tg_counter i = 0; i < TG_COUNTERS; i++) {
		if (end->first.counters.bits[i])
			json_object_set_new(counters, tg_counter_name(i), counter_json(end, i));
	}
	for (enum tg_capability i = 0; i < TG_CAPABILITIES; i++) {
		if (tg_capable(end->capabilities, i))
			json_array_append_new(capabilities, json_string(tg_capability_name(i)));
	}
	return json_pack("{s:O?, s:O?, s:O?, s:O?, s:s, s:s?, s:o, s:o, s:o, s:o}", "guid",
			 json_object_get(who, "guid"), "lid", json_object_get(who, "lid"), "port",
			 json_object_get(who, "port"), "name", json_object_get(who, "name"),
			 "label", end->label, "problem", end->problem, "capabilities", capabilities,
			 "link_before", link_json(&end->first.link), "link",
			 link_json(tg_latest_link(end)), "counters", counters);
}
