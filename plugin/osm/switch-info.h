/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * A Set of SwitchInfo writes the tops of both forwarding tables, whatever else it is for, and
 * OpenSM changes those at any time. The caller holds the subnet lock.
 */
#ifndef PLUGIN_OSM_SWITCH_INFO_H
#define PLUGIN_OSM_SWITCH_INFO_H

#include "plugin/osm/osm.h"

#include <stdbool.h>

/* As OpenSM wants it, also if its own Set is still under way. It leaves PortStateChange alone. */
ib_switch_info_t tg_switch_info_wanted(const osm_subn_t *subnet, const osm_switch_t *sw);

/* Whether the answer to a Set has those tops. If not, ours may have undone one of OpenSM's. */
bool tg_switch_info_agrees(const osm_subn_t *subnet, const osm_switch_t *sw,
			   const ib_switch_info_t *answer);

#endif
