/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What it would take to avoid some more links, worked out on a plan of its own. */
#ifndef ROUTE_IMPACT_H
#define ROUTE_IMPACT_H

#include "fabric/topology.h"
#include "route/avoidance.h"

/* All three are by channel; `links` flags one direction of each. False without memory. */
bool tg_impact_of(const struct tg_topology *topology, const uint8_t *avoid_now,
		  const uint8_t *avoid, const bool *links, struct tg_impact *impact);

#endif
