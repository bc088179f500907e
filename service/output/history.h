/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Writes events and counts to the history, on a thread of its own. */
#ifndef SERVICE_OUTPUT_HISTORY_H
#define SERVICE_OUTPUT_HISTORY_H

#include "service/output/history-file.h"

struct tg_history {
	struct tg_history_file file; /* its path is NULL if the history is off */

	/* Whoever wants the file up to date raises `asked`, wakes the thread, and waits for
	 * `answered`. */
	_Atomic uint64_t asked, answered;
	_Atomic uint64_t complete; /* the last of those for which nothing failed */

	atomic_bool taken; /* the file is another writer's */
	atomic_bool stop_due; /* a `stop` line is to follow what is left */

	GString *batch; /* lines that are not in the file yet */
	uint64_t written; /* the last event that is in the file or the batch */
	bool outages_listed; /* the file has the cables that are out of service */
	tg_time collect_at; /* the counts */
	tg_time gap; /* between two collections */
};

void tg_history_init(struct tg_history *history, const struct tg_backend *backend,
		     const struct tg_options *options);
void tg_history_destroy(struct tg_history *history);

tg_output_fn tg_history_run;

#endif
