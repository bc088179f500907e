/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * A copy of all that the ledger asks of routing, to work on without the ledger. Each avoidance
 * request has the link of the same index.
 */
#ifndef CABLE_REQUESTS_H
#define CABLE_REQUESTS_H

#include "cable/record.h"
#include "route/choice.h"
#include "cable/hold.h"

/* With room for an order about every port of a switch. */
#define TG_MOST_REQUESTS (TG_MOST_ADMINS + UINT8_MAX)

struct tg_requested_link {
	struct tg_port_id ends[2];
	bool to_check; /* whether the engine can do without it */
	bool ordered; /* that check is for an operator */
};

struct tg_route_requests {
	struct tg_avoidances avoidances; /* its list is the one below */
	uint64_t revision; /* of the ledger's requests */
	bool dry_run;
	struct tg_avoidance avoidance_list[TG_MOST_REQUESTS];
	struct tg_requested_link list[TG_MOST_REQUESTS];
};

/* Finds or adds the request for a link, and returns its index. */
uint32_t tg_requests_get(struct tg_route_requests *requests, struct tg_port_id port,
			 struct tg_port_id peer);

/* The requests have no place in any topology until this is called. */
void tg_requests_locate(struct tg_route_requests *requests, const struct tg_topology *topology);

/*
 * Whether routing can spare the link of that request for good. The requests are located in the
 * topology, which is NULL if there are no tables. `losers` is as in struct tg_question.
 */
enum tg_hold tg_routability_check(const struct tg_topology *topology,
				  struct tg_route_requests *requests, uint32_t index, bool *losers);

#endif
