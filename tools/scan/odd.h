/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Without a plan, a missing cable shows only in a node that has fewer than its like. */
#ifndef TOOLS_SCAN_ODD_H
#define TOOLS_SCAN_ODD_H

#include "fabric/subnet.h"

struct tg_odd_one {
	struct tg_port port; /* a switch's port 0, or one of a host's adapters */
	unsigned int count, usual; /* of uplinks, or of adapters */
	unsigned int like; /* how many others have the usual number */
	uint8_t empty[16]; /* ports without a link, where most of those have an uplink; 0 ends them
			    */
};

/* Of struct tg_odd_one, the switches first. */
GArray *tg_find_odd_ones(const struct tg_subnet *subnet);

#endif
