/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * A copy of all that the ledger asks of routing, to work on without the ledger. Each wish has the
 * claim of the same index, which says whose it is.
 */
#ifndef CABLE_CLAIMS_H
#define CABLE_CLAIMS_H

#include "cable/ledger.h"
#include "route/choice.h"

/* With room for an order about every port of a switch. */
#define TG_MOST_CLAIMS (TG_MOST_WATCHES + UINT8_MAX)

struct tg_claim {
	struct tg_port_id ends[2];
	bool asking; /* for a verdict */
	bool ordered; /* that is, for an operator */
};

struct tg_claims {
	struct tg_wishes wishes; /* its list is the one below */
	uint64_t revision; /* the ledger's `wishes` */
	bool rehearsal;
	struct tg_wish wish_list[TG_MOST_CLAIMS];
	struct tg_claim list[TG_MOST_CLAIMS];
};

/* The wishes have no place in any fabric until they are located. */
void tg_claims_copy(struct tg_claims *claims, const struct tg_ledger *ledger);

/* Finds or adds the claim of a link, and returns its index. */
uint32_t tg_claims_get(struct tg_claims *claims, struct tg_port_id port, struct tg_port_id peer);

void tg_claims_locate(struct tg_claims *claims, const struct tg_fabric *fabric);

/* The watch of that claim, if it still wishes the same; or NULL. */
struct tg_watch *tg_claims_watch(const struct tg_claims *claims, uint32_t index,
				 const struct tg_ledger *ledger);

#endif
