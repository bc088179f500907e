/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Whether routing can spare a link for good. */
#ifndef CABLE_ROUTABILITY_H
#define CABLE_ROUTABILITY_H

#include "cable/hold.h"
#include "cable/requests.h"

/*
 * For one of the requests, which are located in the topology. That is NULL if there are no tables.
 * `losers` is as in struct tg_question.
 */
enum tg_hold tg_routability_check(const struct tg_topology *topology,
				  struct tg_route_requests *requests, uint32_t index, bool *losers);

#endif
