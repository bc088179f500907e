/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Every event as a line of JSON. The file is open only during a round, so it can be moved freely.
 */
#ifndef SERVICE_OUTPUT_JOURNAL_H
#define SERVICE_OUTPUT_JOURNAL_H

#include "service/round.h"

struct tg_journal {
	uint64_t written; /* the number of the last event */
};

/* A tg_turn_fn. */
int tg_journal_run(void *journal_data, struct tg_round *round);

#endif
