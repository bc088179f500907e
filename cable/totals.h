/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What each cable has counted since the history last asked. */
#ifndef CABLE_TOTALS_H
#define CABLE_TOTALS_H

#include "cable/event.h"
#include "trap/error-rate.h"

#define TG_COLLECTION_PAGE 32

enum tg_total {
	TG_TOTAL_TRAPS, /* one for each signal */
	TG_TOTAL_PEER_TRAPS = TG_TOTAL_TRAPS + TG_SIGNALS,
	TG_TOTAL_LOSSES = TG_TOTAL_PEER_TRAPS + TG_SIGNALS,
	TG_TOTAL_FORGIVEN, /* earlier losses, which turned out to be a switch's reset */
	TG_TOTAL_ERRORS, /* one for each kind, of both ends */
	TG_TOTALS = TG_TOTAL_ERRORS + TG_ERROR_KINDS,
};

struct tg_cable_totals {
	struct tg_port port, peer;
	uint64_t totals[TG_TOTALS];
};

/* One pass through the ledger, a page at a time. Zeroed at first. */
struct tg_collection {
	uint32_t cursor;
	bool done;
	bool noisy; /* some port may count on without any news of it */
	unsigned int count;
	struct tg_cable_totals cables[TG_COLLECTION_PAGE];
};

#endif
