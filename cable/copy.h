/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A copy of the master's records, on its way into a standby's ledger. */
#ifndef CABLE_COPY_H
#define CABLE_COPY_H

#include "cable/record.h"

/* A copy comes in parts, so that a change to one cable need not send all. */
#define TG_COPY_PARTS 48

struct tg_copy {
	struct tg_snapshot snapshot;
	tg_time time; /* when it was taken, by the clock that its times go by */
	uint64_t parts; /* a bit for each whose records it has */
	bool whole; /* the other parts are as in the copy before */
};

static inline unsigned int tg_copy_part_of(struct tg_port_id target)
{
	return ((target.guid ^ (uint64_t)target.number << 56) * 0x9e3779b97f4a7c15 >> 32) %
	       TG_COPY_PARTS;
}

/* One merge, in steps, between which the ledger may change. */
struct tg_merge {
	const struct tg_copy *copy;
	tg_time asked_at; /* by the ledger's clock */
	bool settled; /* the master has had time to find whichever of our links are off */
	uint32_t step;
};

#endif
