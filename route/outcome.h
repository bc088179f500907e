/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What has come of an avoidance request, by the tables that the switches have confirmed. */
#ifndef ROUTE_OUTCOME_H
#define ROUTE_OUTCOME_H

#include "route/steering.h"

struct tg_multicast_state {
	uint16_t *groups; /* by channel: how many trees cross it */
	bool moving; /* or yet to be counted */
	bool failed;
};

/* Once the plan is done: counts the unconfirmed entries of all requests, or of the clear ones. */
void tg_outcomes_count(struct tg_steering *steering, const struct tg_avoidances *avoidances,
		       bool only_clear);

/* By that count. */
struct tg_outcome tg_outcome_of(const struct tg_steering *steering,
				const struct tg_avoidance *avoidance,
				const struct tg_multicast_state *trees);

#endif
