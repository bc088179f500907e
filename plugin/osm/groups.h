/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* OpenSM's multicast tables. Each of the first four is as in struct tg_table_ops. */
#ifndef PLUGIN_OSM_GROUPS_H
#define PLUGIN_OSM_GROUPS_H

#include "plugin/state.h"

enum tg_groups_state tg_groups_state(void *plugin, unsigned int block);
void tg_groups_reroute(void *plugin, unsigned int block, uint32_t groups);
void tg_groups_read(void *plugin, const struct tg_topology *topology, unsigned int block,
		    uint32_t groups, uint32_t *image);
void tg_groups_write(void *plugin, const struct tg_topology *topology, unsigned int block,
		     uint32_t groups, const uint32_t *image);

/* Builds the tree that OpenSM would for an engine with no builder. It does not export its own. */
ib_api_status_t tg_groups_build_tree(osm_sm_t *sm, osm_mgrp_box_t *box);

#endif
