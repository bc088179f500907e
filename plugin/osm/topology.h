/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Copies OpenSM's topology, and describes its engines. The caller holds the subnet lock. */
#ifndef PLUGIN_OSM_TOPOLOGY_H
#define PLUGIN_OSM_TOPOLOGY_H

#include "core/sm.h"
#include "plugin/osm/osm.h"

/* As `topology` in struct tg_sm_ops. TG_WITH_ROUTING goes by that engine. */
struct tg_topology *tg_topology_copy(osm_subn_t *subnet, enum tg_topology_extra extra,
				     const struct osm_routing_engine *engine);

struct tg_engine tg_engine_describe(const osm_opensm_t *osm,
				    const struct osm_routing_engine *engine);

/* As `has_same_switches` in struct tg_table_ops. */
bool tg_topology_has_same_switches(osm_subn_t *subnet, const struct tg_topology *topology);

#endif
