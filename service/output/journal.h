/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Every event as a line of JSON. The file is open only while it is written, so it may be moved. */
#ifndef SERVICE_OUTPUT_JOURNAL_H
#define SERVICE_OUTPUT_JOURNAL_H

#include "service/pass.h"

struct tg_journal {
	uint64_t written; /* the number of the last event */
};

tg_output_fn tg_journal_run;

#endif
