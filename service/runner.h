/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A thread that runs some outputs, and reports those that fail. */
#ifndef SERVICE_RUNNER_H
#define SERVICE_RUNNER_H

#include "service/pass.h"
#include "service/thread.h"
#include "trap/limiter.h"

struct tg_runner_output {
	tg_output_fn *run; /* NULL for an output of another runner */
	void *data;
	bool eager; /* it is run even while it fails */

	struct tg_file_lock file_lock;
	tg_time retry_at;
	bool told;
	struct tg_limiter complaints;
};

/* Zeroed at first, but for each output's first three fields. */
struct tg_runner {
	struct tg_runner_output outputs[TG_OUTPUTS];
	uint64_t sm_guid;
	uint64_t seen; /* the last event that was checked for a reload */
	pthread_t thread;
	struct tg_pass pass;
	struct tg_wakeup wakeup, begun, ended;
	atomic_bool stopping;
	bool running;
};

/* Returns 0 or an errno value. */
int tg_runner_start(struct tg_runner *runner, const char *name, const struct tg_backend *backend,
		    atomic_bool failing[TG_OUTPUTS]);

/* False if the first pass is not over by then. */
bool tg_runner_await_first(struct tg_runner *runner, tg_time deadline);

/* Asks for a last pass, in which what is left is written. */
void tg_runner_stop(struct tg_runner *runner);

/* False if the thread hangs: it never reaches the plugin again, but it and its data must stay. */
bool tg_runner_join(struct tg_runner *runner, tg_time deadline);

#endif
