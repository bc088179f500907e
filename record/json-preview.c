// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The form of a preview. */
#include "record/json.h"

#include <string.h>

#define PREVIEW(...) TG_FIELD(struct tg_preview, __VA_ARGS__)
#define UPLINKS(...) TG_FIELD(struct tg_uplinks_left, __VA_ARGS__)

static const struct tg_field preview_fields[] = {
	PREVIEW("refusal", TEXT, refusal, TG_NULLABLE),
	PREVIEW("warning", TEXT, warning, TG_NULLABLE),
	PREVIEW("links", COUNT, links),
	PREVIEW("routes", COUNT, impact.routes),
	PREVIEW("routes_left", COUNT, impact.routes_left),
	PREVIEW("why", CHOICE, obstacle, 0, tg_obstacle_text),
	PREVIEW("entries", COUNT, impact.entries),
	PREVIEW("blocks", COUNT, impact.blocks),
	PREVIEW("switches", COUNT, impact.switches),
	PREVIEW("uplinks_count", COUNT, switch_count),
	PREVIEW("cut_off_count", COUNT, host_count),
	{ 0 },
};

static const struct tg_field uplinks_fields[] = {
	UPLINKS(NULL, OBJECT, port, .fields = tg_port_fields),
	UPLINKS("kept", COUNT, uplinks.kept),
	UPLINKS("total", COUNT, uplinks.total),
	{ 0 },
};

json_t *tg_preview_json(const struct tg_preview *preview)
{
	json_t *json = tg_fields_write(json_object(), preview_fields, preview);
	json_t *switches = json_array(), *hosts = json_array();

	for (uint32_t i = 0; i < MIN(preview->switch_count, TG_MOST_LISTED); i++)
		json_array_append_new(switches, tg_fields_write(json_object(), uplinks_fields,
								&preview->switches[i]));
	for (uint32_t i = 0; i < MIN(preview->host_count, TG_MOST_LISTED); i++)
		json_array_append_new(
			hosts, tg_fields_write(json_object(), tg_port_fields, &preview->hosts[i]));
	json_object_set_new(json, "uplinks", switches);
	json_object_set_new(json, "cut_off", hosts);
	return json;
}

bool tg_preview_read(const json_t *json, struct tg_preview *preview, char why[TG_WHY_SIZE])
{
	const json_t *switches = json_object_get(json, "uplinks"),
		     *hosts = json_object_get(json, "cut_off");
	bool good;

	memset(preview, 0, sizeof(*preview));
	good = tg_fields_read(json, preview_fields, preview, false, why);
	for (uint32_t i = 0; good && i < MIN(preview->switch_count, TG_MOST_LISTED); i++)
		good = tg_fields_read(json_array_get(switches, i), uplinks_fields,
				      &preview->switches[i], false, why);
	for (uint32_t i = 0; good && i < MIN(preview->host_count, TG_MOST_LISTED); i++)
		good = tg_fields_read(json_array_get(hosts, i), tg_port_fields, &preview->hosts[i],
				      false, why);
	return good;
}
