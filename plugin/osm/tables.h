/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Moves entries between the tables of route/ and OpenSM's two for each switch. To write, the caller
 * holds the subnet lock for writing.
 */
#ifndef PLUGIN_OSM_TABLES_H
#define PLUGIN_OSM_TABLES_H

#include "plugin/osm/picture.h"

enum tg_lft {
	TG_LFT_HELD, /* as the switch has confirmed it */
	TG_LFT_NEW, /* as OpenSM is to send it, and as the SA's paths go */
};

void tg_tables_read(osm_subn_t *subnet, const struct tg_topology *topology, enum tg_lft which,
		    uint8_t *table);

/* Where `from` and `to` differ, and OpenSM's entry is that of `from`, makes it that of `to`. */
void tg_tables_swap(osm_subn_t *subnet, const struct tg_topology *topology, enum tg_lft which,
		    const uint8_t *from, const uint8_t *to);

/* The switch has confirmed that block. Other plugins hear of it, as of OpenSM's own. */
void tg_tables_confirm(osm_opensm_t *osm, const struct tg_topology *topology, const uint8_t *table,
		       uint32_t at, uint32_t number);

/* What the switch has in that block is not known, so OpenSM is to send it when it next routes. */
void tg_tables_doubt(osm_subn_t *subnet, const struct tg_topology *topology, uint32_t at,
		     uint32_t number);

/* Whether the switch has yet to confirm the block that OpenSM has for it. */
static inline bool tg_tables_differ(const osm_switch_t *sw, uint32_t number)
{
	const size_t start = (size_t)number * TG_BLOCK;

	return sw->lft && sw->new_lft && start <= sw->max_lid_ho &&
	       memcmp(sw->lft + start, sw->new_lft + start, TG_BLOCK);
}

#endif
