/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Answers a trap, as OpenSM would. */
#ifndef PLUGIN_OSM_REPRESS_H
#define PLUGIN_OSM_REPRESS_H

#include "plugin/osm/osm.h"

#include <stdbool.h>

static inline bool tg_is_trap(const ib_smp_t *smp)
{
	return (smp->mgmt_class == IB_MCLASS_SUBN_LID || smp->mgmt_class == IB_MCLASS_SUBN_DIR) &&
	       smp->method == IB_MAD_METHOD_TRAP && smp->attr_id == IB_MAD_ATTR_NOTICE;
}

/* Who is to get the repress. */
struct tg_trap_sender {
	const osm_port_t *port; /* or NULL; it lasts as long as the subnet lock is held */
	ib_net16_t lid;
	ib_net64_t m_key;
};

/* Under the subnet lock. */
struct tg_trap_sender tg_sender_of(osm_subn_t *subnet, const osm_madw_t *trap);

void tg_repress(osm_opensm_t *osm, const osm_madw_t *trap, const struct tg_trap_sender *sender);

#endif
