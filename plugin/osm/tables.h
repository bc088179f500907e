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

#endif
