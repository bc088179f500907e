/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Copies OpenSM's picture of the switches for route/. The caller holds the subnet lock. */
#ifndef PLUGIN_OSM_PICTURE_H
#define PLUGIN_OSM_PICTURE_H

#include "plugin/osm/osm.h"

#include "fabric/topology.h"

/* All but the table, as that engine is about to route. NULL beyond the limits or the memory. */
struct tg_topology *tg_picture_copy(osm_opensm_t *osm, const struct osm_routing_engine *engine);

/* Once the engine has routed: what only it knows. */
void tg_picture_complete(osm_subn_t *subnet, const struct osm_routing_engine *engine,
			 struct tg_topology *topology);

/* Whether the discovery that has just ended has found the same switches. */
bool tg_picture_has_same_switches(osm_subn_t *subnet, const struct tg_topology *topology);

/* NULL if it has left the subnet. */
static inline osm_switch_t *tg_picture_switch(osm_subn_t *subnet,
					      const struct tg_topology *topology, uint32_t at)
{
	return osm_get_switch_by_guid(subnet, cl_hton64(topology->switches[at].node_guid));
}

#endif
