// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The items of the socket's `cabling` and `tables`. */
#include "fabric/listing.h"
#include "record/json.h"

#define NODE(...) TG_FIELD(struct tg_node, __VA_ARGS__)
#define CABLE(...) TG_FIELD(struct tg_listed_cable, __VA_ARGS__)

static const char *state_name(unsigned int value)
{
	static const char *const names[] = { "", "Down", "Init", "Armed", "Active" };

	return value < G_N_ELEMENTS(names) ? names[value] : NULL;
}

const struct tg_field tg_node_fields[] = {
	NODE(NULL, OBJECT, port, .fields = tg_port_fields),
	NODE("last_port", COUNT, last_port),
	NODE("vendor", COUNT, vendor),
	NODE("in_switch", FLAG, in_switch),
	{ 0 },
};

const struct tg_field tg_listed_cable_fields[] = {
	CABLE("guid", GUID, ends[0].guid),	     CABLE("port", COUNT, ends[0].number),
	CABLE("peer_guid", GUID, ends[1].guid),	     CABLE("peer_port", COUNT, ends[1].number),
	CABLE("link", CHOICE, state, 0, state_name), { 0 },
};

const struct tg_field tg_table_fields[] = { TG_FIELD(struct tg_port_id, "guid", GUID, guid),
					    { 0 } };
