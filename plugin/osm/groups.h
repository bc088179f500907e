/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* OpenSM's multicast tables, as route/ sees them. The caller holds the subnet lock for writing. */
#ifndef PLUGIN_OSM_GROUPS_H
#define PLUGIN_OSM_GROUPS_H

#include "plugin/osm/picture.h"
#include "route/graft.h"

/* How many blocks may have a group. */
unsigned int tg_groups_blocks(const osm_subn_t *subnet);

/* Whether the block has any, and whether OpenSM has yet to route one of them. */
bool tg_groups_exist(const osm_subn_t *subnet, unsigned int block);
bool tg_groups_are_due(const osm_sm_t *sm, unsigned int block);

/* Has OpenSM route those groups of the block afresh. */
void tg_groups_reroute(osm_sm_t *sm, unsigned int block, uint32_t groups);

/* Only those `groups` of an image of the block. Reading clears the others. */
void tg_groups_read(osm_subn_t *subnet, const struct tg_topology *topology, unsigned int block,
		    uint32_t groups, uint32_t *image);
void tg_groups_write(osm_subn_t *subnet, const struct tg_topology *topology, unsigned int block,
		     uint32_t groups, const uint32_t *image);

/* Builds the tree that OpenSM would for an engine with no builder. It does not export its own. */
ib_api_status_t tg_groups_build_tree(osm_sm_t *sm, osm_mgrp_box_t *box);

#endif
