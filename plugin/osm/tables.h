/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* OpenSM's forwarding tables and directed routes, as the core's detours need them. */
#ifndef PLUGIN_OSM_TABLES_H
#define PLUGIN_OSM_TABLES_H

#include "plugin/state.h"

extern const struct tg_table_ops tg_table_ops;

/* As `switch_info` in struct tg_sm_ops. It is what OpenSM wants, also while its own Set is out. */
bool tg_tables_switch_info(void *plugin, uint64_t guid, uint8_t *wanted);

/* OpenSM's directed route to that port. */
struct tg_route tg_route_to(const osm_physp_t *physp);

enum tg_groups_state tg_groups_state(void *plugin, unsigned int block);
void tg_groups_reroute(void *plugin, unsigned int block, uint32_t groups);
void tg_groups_read(void *plugin, const struct tg_topology *topology, unsigned int block,
		    uint32_t groups, uint32_t *image);
void tg_groups_write(void *plugin, const struct tg_topology *topology, unsigned int block,
		     uint32_t groups, const uint32_t *image);

/* Builds the tree that OpenSM would for an engine with no builder. It does not export its own. */
ib_api_status_t tg_groups_build_tree(osm_sm_t *sm, osm_mgrp_box_t *box);

#endif
