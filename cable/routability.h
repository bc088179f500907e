/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Whether routing can spare a link for good. */
#ifndef CABLE_ROUTABILITY_H
#define CABLE_ROUTABILITY_H

#include "cable/requests.h"
#include "cable/hold.h"

/* What a verdict goes by. */
struct tg_terrain {
	const struct tg_topology *topology; /* NULL if there are no tables */
	bool looped; /* they have a credit loop */
	bool incomplete; /* they lack a route between hosts */
};

/* For one of the claims, which are located. `losers` is as in struct tg_question. */
enum tg_hold tg_routability_check(struct tg_terrain terrain, struct tg_route_requests *requests,
				  uint32_t index, bool *losers);

#endif
