/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Look-ups in OpenSM's picture of the subnet. The caller holds the subnet lock. */
#ifndef PLUGIN_SUBNET_H
#define PLUGIN_SUBNET_H

#include "plugin/osm.h"

#include "trap/event.h"

/* NULL if there is no such port. */
static inline osm_physp_t *tg_node_port(osm_node_t *node, unsigned int number)
{
	return number < osm_node_get_num_physp(node) ? osm_node_get_physp_ptr(node, number) : NULL;
}

osm_physp_t *tg_subnet_port(osm_subn_t *subnet, uint64_t guid, uint8_t number);

/* The port that holds the LID and the M_Key: port 0 on a switch, else the port itself. */
static inline const osm_physp_t *tg_physp_endport(const osm_physp_t *physp)
{
	const osm_physp_t *port0 = NULL;

	if (osm_node_get_type(physp->p_node) == IB_NODE_TYPE_SWITCH)
		port0 = tg_node_port(physp->p_node, 0);
	return port0 ? port0 : physp;
}

static inline uint16_t tg_physp_lid(const osm_physp_t *physp)
{
	return cl_ntoh16(osm_physp_get_base_lid(tg_physp_endport(physp)));
}

void tg_physp_describe(const osm_physp_t *physp, struct tg_end *end);

/* Updates the name and the LID, if the port is in the subnet. */
void tg_subnet_refresh(osm_subn_t *subnet, struct tg_end *end);

/* Both ends. A port that has left the subnet keeps what `source` says of it. */
void tg_subnet_cable(osm_subn_t *subnet, const struct tg_source *source, struct tg_cable *cable);

/* The Notice that reports a trap of this source. */
struct tg_notice tg_subnet_notice(osm_subn_t *subnet, const struct tg_source *source,
				  unsigned int kind);

#endif
