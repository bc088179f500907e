/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What perfmgr's counters and a link's training say of a cable. */
#ifndef CABLE_DETECT_ERRORS_H
#define CABLE_DETECT_ERRORS_H

#include "cable/cabling.h"
#include "trap/training.h"

/* Of PortCounters. */
struct tg_counts {
	tg_time when;
	uint16_t errors[TG_ERROR_KINDS];
	uint8_t link_downed;
};

struct tg_growth {
	tg_time interval;
	uint16_t errors[TG_ERROR_KINDS];
	bool hidden; /* a counter is stuck or was cleared, so there may have been more */
};

/* False if the two readings tell nothing. Errors that came with a loss of link do not count. */
bool tg_errors_between(const struct tg_counts *before, const struct tg_counts *after,
		       struct tg_growth *growth);

/* In both, `sighting` is of a port whose link is up, and `link` has what both ends have enabled. */
void tg_errors_observe(struct tg_ledger *ledger, const struct tg_port_snapshot *snapshot,
		       struct tg_training link, const struct tg_growth *growth, tg_time now);
void tg_errors_observe_training(struct tg_ledger *ledger, const struct tg_port_snapshot *snapshot,
				struct tg_training link, tg_time now);

#endif
