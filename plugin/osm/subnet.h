/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Look-ups in OpenSM's picture of the subnet. The caller holds the subnet lock. */
#ifndef PLUGIN_OSM_SUBNET_H
#define PLUGIN_OSM_SUBNET_H

#include "plugin/osm/osm.h"

#include <glib.h>

#include "cable/cabling.h"
#include "trap/outbox.h"
#include "trap/training.h"

/* NULL if there is no such port. */
static inline osm_physp_t *tg_node_port(osm_node_t *node, unsigned int number)
{
	return number < osm_node_get_num_physp(node) ? osm_node_get_physp_ptr(node, number) : NULL;
}

osm_physp_t *tg_subnet_port(osm_subn_t *subnet, struct tg_port_id id);

static inline struct tg_port_id tg_physp_id(const osm_physp_t *physp)
{
	return (struct tg_port_id){ cl_ntoh64(physp->port_guid), physp->port_num };
}

static inline struct tg_port_id tg_source_id(const struct tg_source *source)
{
	return (struct tg_port_id){ source->guid, source->port };
}

static inline bool tg_joins_switches(const osm_physp_t *physp)
{
	return physp->p_node->sw && physp->p_remote_physp && physp->p_remote_physp->p_node->sw;
}

/* Each of these takes NULL. */
static inline enum tg_port_state tg_physp_phase(const osm_physp_t *physp)
{
	return physp ? tg_port_info_state((const struct tg_port_info *)&physp->port_info) :
		       TG_PORT_UNKNOWN;
}

bool tg_physp_is_disabled(const osm_physp_t *physp);
bool tg_physp_has_extended_speeds(const osm_physp_t *physp);

/* By that PortInfo of the port. */
struct tg_training tg_physp_training(const osm_physp_t *physp, const void *port_info);

/* The first if `last` is NULL; NULL at the end. */
osm_switch_t *tg_subnet_next_switch(osm_subn_t *subnet, osm_switch_t *last);

/* The switch that the SM is in or is cabled to, with the SM's own port number; or zero. */
struct tg_port_id tg_subnet_entrance(osm_subn_t *subnet);

uint64_t tg_subnet_m_key(osm_subn_t *subnet, uint64_t guid);

void tg_physp_describe(const osm_physp_t *physp, struct tg_port *port);

/* A tg_look_fn. Of a port that has left the subnet, only the id is known. */
void tg_subnet_look(void *subnet, struct tg_port_id id, struct tg_port_snapshot *snapshot);

/* Adds the ids of the switches' ports that are disabled, until there are `most`. */
void tg_subnet_list_disabled(osm_subn_t *subnet, GArray *ports, unsigned int most);

/* A copy of the switches and their links. NULL without memory. */
struct tg_graph *tg_subnet_graph(osm_subn_t *subnet);

/* The Notice that reports a trap of this source. */
struct tg_notice tg_subnet_notice(osm_subn_t *subnet, const struct tg_source *source,
				  unsigned int kind);

#endif
