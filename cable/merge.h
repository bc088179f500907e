/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Takes a copy of the master's records into the ledger. Of each cable the later record stands.
 * Where neither SM knew of the other's, it is that of the SM that was master last.
 */
#ifndef CABLE_MERGE_H
#define CABLE_MERGE_H

#include "cable/ledger.h"
#include "cable/moment.h"
#include "cable/record.h"

/* A copy comes in parts, so that a change to one cable need not send all. */
#define TG_COPY_PARTS 48

struct tg_copy {
	struct tg_snapshot snapshot;
	tg_time time; /* when it was taken, by the clock that its times go by */
	uint64_t parts; /* a bit for each whose records it has */
	bool whole; /* the other parts are as in the copy before */
};

unsigned int tg_copy_part_of(struct tg_port_id target);

/* One merge, in steps, between which the ledger may change. */
struct tg_merge {
	const struct tg_copy *copy;
	tg_time asked_at; /* by the ledger's clock */
	bool settled; /* the master has had time to find whichever of our links are off */
	uint32_t step;
};

/* False once it is done. A step raises a few events at most. */
bool tg_merge_step(struct tg_ledger *ledger, struct tg_merge *merge, tg_time now);

#endif
