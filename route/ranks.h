/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The ranks that updn, dnup and ftree would give the switches, and so which way is up. */
#ifndef ROUTE_RANKS_H
#define ROUTE_RANKS_H

#include "fabric/topology.h"

enum tg_slope {
	TG_LEVEL,
	TG_UP,
	TG_DOWN,
	TG_BARRED, /* the engine does not use the link */
};

/*
 * `gone` is by channel; `ranks` and `queue` are by switch. False if the engine would find no root,
 * or there is no memory.
 */
bool tg_ranks_find(const struct tg_topology *topology, enum tg_method method, const uint8_t *gone,
		   uint8_t *ranks, uint32_t *queue);

/* By channel. Without `ranks`, every link that is not gone is level. */
void tg_ranks_slope(const struct tg_topology *topology, enum tg_method method, const uint8_t *gone,
		    const uint8_t *ranks, uint8_t *slopes);

/* Whether the root file names any of the switches. */
bool tg_ranks_are_given(const struct tg_topology *topology);

#endif
