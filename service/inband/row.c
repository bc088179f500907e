// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A record as bytes, for the table of ports and for the standby's copy. See docs/protocols.md. */
#include "service/inband/table.h"

#include "record/json.h"
#include "record/layout.h"
#include "trap/wire.h"

#define LENGTH_SIZE 2

#define PORT "guid node_guid lid lmc port name"
#define ROLE "node_type tracked switched_off"
#define TRAPS "129 130 131"
#define NOTE "time uid text"
#define CONDITION "since last until relapses evidence"

/* The places that docs/protocols.md promises. A new field needs none: it is sent with its key. */
static const struct tg_fixed fixed[] = {
	TG_FIXED("", PORT),
	TG_FIXED("peer.", PORT),
	TG_FIXED(
		"",
		"state reason chronic routed_around first last since muted_until release_at rate run"),
	TG_FIXED("traps.", TRAPS),
	TG_FIXED("reported.", TRAPS),
	TG_FIXED("reports_sent.", TRAPS),
	TG_FIXED("peer.", "state"),
	TG_FIXED("peer.traps.", TRAPS),
	TG_FIXED("", ROLE),
	TG_FIXED("peer.", ROLE " chronic routed_around first last since rate run"),
	TG_FIXED("peer.reported.", TRAPS),
	TG_FIXED("peer.reports_sent.", TRAPS),
	TG_FIXED("service.",
		 "wanted seen at ordered reset recabled relapses since probation_until reason"),
	TG_FIXED("disable_note.", NOTE),
	TG_FIXED("mute_note.", NOTE),
	TG_FIXED("", "pending failure service.forced service.avoided drained"),
	TG_FIXED("drain_note.", NOTE),
	TG_FIXED("left.", "time routes groups why"),
	TG_FIXED("causes.", TG_FIXED_CAUSES, TG_PACK_BITS),
	TG_FIXED("", "suspect flaps"),
	TG_FIXED("conditions.traps.", CONDITION, TG_PACK_IF_SET),
	TG_FIXED("conditions.flapping.", CONDITION, TG_PACK_IF_SET),
	TG_FIXED("conditions.errors.", CONDITION, TG_PACK_IF_SET),
	TG_FIXED("conditions.degraded.", CONDITION, TG_PACK_IF_SET),
	TG_FIXED("", "unexplained name_shared peer.name_shared"),
	{ 0 },
};

static struct tg_layout layout;

size_t tg_row_write(uint8_t bytes[TG_LONGEST_ROW], const struct tg_record *row)
{
	struct tg_codec codec = { .out = bytes, .at = LENGTH_SIZE, .length = TG_LONGEST_ROW };

	tg_layout_walk(tg_layout_get(&layout, tg_row_fields, fixed), &codec, (void *)row);
	tg_put_be(bytes, LENGTH_SIZE, codec.at - LENGTH_SIZE);
	return codec.at;
}

size_t tg_row_read(const uint8_t *bytes, size_t length, struct tg_record *row)
{
	struct tg_codec codec = { .in = bytes, .at = LENGTH_SIZE };

	if (length < LENGTH_SIZE)
		return 0;
	codec.length = LENGTH_SIZE + tg_get_be(bytes, LENGTH_SIZE);
	if (codec.length > length)
		return 0;
	memset(row, 0, sizeof(*row));
	tg_layout_walk(tg_layout_get(&layout, tg_row_fields, fixed), &codec, row);
	return codec.failed ? 0 : codec.length;
}
