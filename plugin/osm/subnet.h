/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Look-ups in OpenSM's topology. The caller holds the subnet lock. */
#ifndef PLUGIN_OSM_SUBNET_H
#define PLUGIN_OSM_SUBNET_H

#include "plugin/osm/osm.h"

#include "fabric/topology.h"
#include "trap/outbox.h"
#include "trap/training.h"

/* NULL if there is no such port. */
static inline osm_physp_t *tg_node_port(osm_node_t *node, unsigned int number)
{
	return number < osm_node_get_num_physp(node) ? osm_node_get_physp_ptr(node, number) : NULL;
}

osm_physp_t *tg_osm_port(osm_subn_t *subnet, struct tg_port_id id);

static inline struct tg_port_id tg_physp_id(const osm_physp_t *physp)
{
	return (struct tg_port_id){ cl_ntoh64(physp->port_guid), physp->port_num };
}

/* Each of these takes NULL. */
static inline enum tg_port_state tg_physp_state(const osm_physp_t *physp)
{
	return physp ? tg_port_info_state((const struct tg_port_info *)&physp->port_info) :
		       TG_PORT_UNKNOWN;
}

bool tg_physp_is_disabled(const osm_physp_t *physp);
bool tg_physp_has_extended_speeds(const osm_physp_t *physp);

/* NULL if it has left the subnet. */
static inline osm_switch_t *tg_osm_switch(osm_subn_t *subnet, const struct tg_switch *sw)
{
	return osm_get_switch_by_guid(subnet, cl_hton64(sw->node_guid));
}

/* The first if `last` is NULL; NULL at the end. */
osm_switch_t *tg_osm_next_switch(osm_subn_t *subnet, osm_switch_t *last);

uint64_t tg_osm_m_key(osm_subn_t *subnet, uint64_t guid);

void tg_physp_describe(const osm_physp_t *physp, struct tg_port *port);

/* As tg_look_fn. */
void tg_osm_look(osm_subn_t *subnet, struct tg_port_id id, struct tg_port_snapshot *snapshot);

/* The Notice that reports a trap of this source. */
struct tg_notice tg_osm_notice(osm_subn_t *subnet, const struct tg_source *source,
			       unsigned int kind);

#endif
