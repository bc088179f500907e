// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The fields of a preview. */
#include "record/json.h"

#define PREVIEW(...) TG_FIELD(struct tg_preview, __VA_ARGS__)
#define UPLINKS(...) TG_FIELD(struct tg_uplinks_left, __VA_ARGS__)

static const struct tg_field uplinks_fields[] = {
	UPLINKS(NULL, OBJECT, port, .fields = tg_port_fields),
	UPLINKS("kept", COUNT, uplinks.kept),
	UPLINKS("total", COUNT, uplinks.total),
	{ 0 },
};

const struct tg_field tg_preview_fields[] = {
	PREVIEW("refusal", TEXT, refusal, TG_NULLABLE),
	PREVIEW("warning", TEXT, warning, TG_NULLABLE),
	PREVIEW("guid", GUID, subject.guid, TG_ADDED | TG_NULLABLE),
	PREVIEW("port", COUNT, subject.number, TG_ADDED),
	PREVIEW("links", COUNT, links),
	PREVIEW("routes", COUNT, impact.routes),
	PREVIEW("routes_left", COUNT, impact.routes_left),
	PREVIEW("why", CHOICE, obstacle, 0, tg_obstacle_text),
	PREVIEW("entries", COUNT, impact.entries),
	PREVIEW("blocks", COUNT, impact.blocks),
	PREVIEW("switches", COUNT, impact.switches),
	PREVIEW("uplinks_count", COUNT, switch_count),
	PREVIEW("cut_off_count", COUNT, host_count),
	TG_LIST(struct tg_preview, "uplinks", switches, switch_count, uplinks_fields),
	TG_LIST(struct tg_preview, "cut_off", hosts, host_count, tg_port_fields),
	{ 0 },
};
