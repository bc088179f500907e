/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What an order to drain or to disable would do to the routes. */
#ifndef CABLE_PREVIEW_H
#define CABLE_PREVIEW_H

#include "cable/event.h"
#include "route/avoidance.h"

#define TG_MOST_LISTED 64

struct tg_uplinks_left {
	struct tg_port port; /* port 0 of a switch with hosts, at an end of one of the links */
	struct tg_uplinks uplinks;
};

struct tg_preview {
	char refusal[TG_DETAIL_SIZE]; /* empty if the order would be taken */
	char warning[TG_DETAIL_SIZE];
	uint32_t links;
	struct tg_impact impact;
	enum tg_obstacle obstacle; /* if routes are left */

	uint32_t switch_count; /* of this and of the next, TG_MOST_LISTED at most are listed */
	uint32_t host_count;
	struct tg_uplinks_left switches[TG_MOST_LISTED]; /* the smallest share first */
	struct tg_port hosts[TG_MOST_LISTED]; /* that would lose routes */
};

#endif
