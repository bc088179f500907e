/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * A copy of all that the ledger asks of routing, to work on without the ledger. Each wish has the
 * claim of the same index, which says whose it is.
 */
#ifndef CABLE_REQUESTS_H
#define CABLE_REQUESTS_H

#include "cable/ledger.h"
#include "route/choice.h"

/* With room for an order about every port of a switch. */
#define TG_MOST_REQUESTS (TG_MOST_ADMINS + UINT8_MAX)

struct tg_requested_link {
	struct tg_port_id ends[2];
	bool asking; /* for a verdict */
	bool ordered; /* that is, for an operator */
};

struct tg_route_requests {
	struct tg_avoidances avoidances; /* its list is the one below */
	uint64_t revision; /* the ledger's `wishes` */
	bool dry_run;
	struct tg_avoidance avoidance_list[TG_MOST_REQUESTS];
	struct tg_requested_link list[TG_MOST_REQUESTS];
};

/* The wishes have no place in any fabric until they are located. */
void tg_requests_copy(struct tg_route_requests *requests, const struct tg_ledger *ledger);

/* Finds or adds the claim of a link, and returns its index. */
uint32_t tg_requests_get(struct tg_route_requests *requests, struct tg_port_id port,
			 struct tg_port_id peer);

void tg_requests_locate(struct tg_route_requests *requests, const struct tg_topology *topology);

/* The watch of that claim, if it still wishes the same; or NULL. */
struct tg_admin *tg_requests_admin(const struct tg_route_requests *requests, uint32_t index,
				   const struct tg_ledger *ledger);

#endif
