// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/osm/tables.h"

#include <glib.h>

#define STRIPE 64 /* switches at a time, whose entries for a LID share a cache line */

struct lft {
	uint8_t *ports;
	uint32_t size; /* 0 if there is none */
};

static struct lft lft_of(const osm_switch_t *sw, enum tg_lft which)
{
	uint8_t *ports = !sw ? NULL : which == TG_LFT_HELD ? sw->lft : sw->new_lft;

	return (struct lft){ ports,
			     ports ? MIN(sw->lft_size, (sw->max_lid_ho / TG_BLOCK + 1) * TG_BLOCK) :
				     0 };
}

void tg_tables_read(osm_subn_t *subnet, const struct tg_topology *topology, enum tg_lft which,
		    uint8_t *table)
{
	for (uint32_t first = 0; first < topology->switch_count; first += STRIPE) {
		const uint32_t count = MIN(STRIPE, topology->switch_count - first);
		struct lft lfts[STRIPE];

		for (uint32_t i = 0; i < count; i++)
			lfts[i] = lft_of(tg_picture_switch(subnet, topology, first + i), which);
		for (uint32_t lid = 0; lid < topology->lid_count; lid++) {
			uint8_t *entries = table + tg_column_at(topology, lid) + first;

			for (uint32_t i = 0; i < count; i++)
				entries[i] = lid < lfts[i].size ? lfts[i].ports[lid] : TG_NO_PORT;
		}
	}
}

void tg_tables_swap(osm_subn_t *subnet, const struct tg_topology *topology, enum tg_lft which,
		    const uint8_t *from, const uint8_t *to)
{
	for (uint32_t lid = 0; lid < topology->lid_count; lid++) {
		const size_t start = tg_column_at(topology, lid);
		const uint32_t count =
			tg_columns_agree(topology, from, to, lid) ? 0 : topology->switch_count;

		for (uint32_t at = 0; at < count; at++) {
			const struct lft lft =
				lft_of(from[start + at] == to[start + at] ?
					       NULL :
					       tg_picture_switch(subnet, topology, at),
				       which);

			if (lid < lft.size && lft.ports[lid] == from[start + at])
				lft.ports[lid] = to[start + at];
		}
	}
}

void tg_tables_confirm(osm_opensm_t *osm, const struct tg_topology *topology, const uint8_t *table,
		       uint32_t at, uint32_t number)
{
	osm_epi_lft_change_event_t change = { .p_sw = tg_picture_switch(&osm->subn, topology, at),
					      .flags = LFT_CHANGED_BLOCK,
					      .block_num = number };

	for (enum tg_lft which = TG_LFT_HELD; which <= TG_LFT_NEW; which++) {
		const struct lft lft = lft_of(change.p_sw, which);

		for (uint32_t lid = number * TG_BLOCK; lid < MIN((number + 1) * TG_BLOCK, lft.size);
		     lid++)
			lft.ports[lid] = table[tg_column_at(topology, lid) + at];
	}
	if (change.p_sw)
		osm_opensm_report_event(osm, OSM_EVENT_ID_LFT_CHANGE, &change);
}

void tg_tables_doubt(osm_subn_t *subnet, const struct tg_topology *topology, uint32_t at,
		     uint32_t number)
{
	const struct lft lft = lft_of(tg_picture_switch(subnet, topology, at), TG_LFT_HELD);

	/* As OpenSM marks a block that it has sent. */
	if (number * TG_BLOCK < lft.size)
		memset(lft.ports + (size_t)number * TG_BLOCK, 0, TG_BLOCK);
}
