/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Works out the preview of an order. */
#ifndef CABLE_PROPOSAL_H
#define CABLE_PROPOSAL_H

#include "cable/order.h"
#include "cable/requests.h"

struct tg_proposal {
	enum tg_avoid avoid; /* TG_AVOID_DRAINED, or TG_AVOID_LEAVING for a disable */
	const struct tg_link_list *links;
	bool whole; /* they are all of one switch's */
	bool thorough; /* without this, the impact is not worked out */
};

/* Adds the proposal to the requests. Returns routing's objection, and sets no `refusal`. */
enum tg_hold tg_proposal_study(const struct tg_topology *topology,
			       struct tg_route_requests *requests,
			       const struct tg_proposal *proposal, struct tg_preview *preview);

#endif
