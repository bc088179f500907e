/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Every event as a line of JSON. The file is open only during a round, so it can be moved freely.
 */
#ifndef SERVICE_JOURNAL_H
#define SERVICE_JOURNAL_H

#include "service/outputs-round.h"

struct tg_journal {
	uint64_t written; /* the number of the last event */
};

int tg_journal_run(struct tg_journal *journal, struct tg_round *round);

#endif
