/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Switches a link off and on. The caller holds the subnet lock. */
#ifndef PLUGIN_LINK_H
#define PLUGIN_LINK_H

#include "plugin/osm.h"

#include <stdbool.h>

/* The end of the port's link that the SM can still reach once the link is down. */
osm_physp_t *tg_link_near_end(osm_physp_t *physp);

enum tg_link_request {
	TG_LINK_READ,
	TG_LINK_DISABLE,
	TG_LINK_ENABLE,
};

/* Sends a PortInfo. OpenSM records the answer, and tg_link_is_disabled() then shows it. */
bool tg_link_send(osm_sm_t *sm, const osm_physp_t *physp, enum tg_link_request request);
bool tg_link_is_disabled(const osm_physp_t *physp);

#endif
