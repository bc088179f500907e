// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/cli/process.h"

#include <glib.h>
#include <signal.h>
#include <stdatomic.h>

static atomic_bool stop;

tg_time tg_monotonic_now(void)
{
	return g_get_monotonic_time() * TG_USEC;
}

static void request_stop(int number G_GNUC_UNUSED)
{
	stop = true;
}

void tg_catch_stop_signals(void)
{
	const struct sigaction action = { .sa_handler = request_stop };
	struct sigaction hangup;

	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	/* Under nohup, a hang-up stays ignored. */
	if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
		sigaction(SIGHUP, &action, NULL);
	signal(SIGPIPE, SIG_IGN);
}

bool tg_stop_requested(void)
{
	return stop;
}
