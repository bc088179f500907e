/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What has come of a wish, by the tables that the switches have confirmed. */
#ifndef ROUTE_OUTCOME_H
#define ROUTE_OUTCOME_H

#include "route/steering.h"

struct tg_multicast_state {
	uint16_t *groups; /* by channel: how many trees cross it */
	bool moving; /* or yet to be counted */
	bool failed;
};

/* Once the plan is done. */
struct tg_outcome tg_outcome_of(struct tg_steering *steering, const struct tg_wish *wish,
				const struct tg_multicast_state *trees);

#endif
