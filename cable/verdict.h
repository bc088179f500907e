/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Whether routing can spare a link for good. */
#ifndef CABLE_VERDICT_H
#define CABLE_VERDICT_H

#include "cable/claims.h"
#include "cable/hold.h"

/* What a verdict goes by. */
struct tg_terrain {
	const struct tg_fabric *fabric; /* NULL if there are no tables */
	bool looped; /* they have a credit loop */
	bool incomplete; /* they lack a route between hosts */
};

/* For one of the claims, which are located. `losers` is as in struct tg_question. */
enum tg_hold tg_verdict_of(struct tg_terrain terrain, struct tg_claims *claims, uint32_t index,
			   bool *losers);

#endif
