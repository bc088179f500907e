// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/cli/process.h"

#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio_ext.h>
#include <unistd.h>

#include "tools/cli/message.h"

#define LONGEST_POLL (50 * TG_MSEC)

static atomic_int stop;
static bool (*wait_goes_on)(void);

tg_time tg_monotonic_now(void)
{
	return g_get_monotonic_time() * TG_USEC;
}

static void request_stop(int number)
{
	stop = number;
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

int tg_stop_signal(void)
{
	return stop;
}

static bool reader_is_gone(void)
{
	return poll(&(struct pollfd){ .fd = STDOUT_FILENO }, 1, 0) > 0;
}

bool tg_output_is_wanted(void)
{
	return !stop && !ferror(stdout) && !reader_is_gone();
}

int tg_output_finish(void)
{
	if (stop || reader_is_gone()) {
		__fpurge(stdout);
		clearerr(stdout);
	}
	return fflush(stdout) || ferror(stdout) ? tg_fail("cannot write to standard output") : 0;
}

void tg_wait_while(bool (*goes_on)(void))
{
	wait_goes_on = goes_on;
}

bool tg_wait(int fd, tg_time deadline)
{
	while (!wait_goes_on || wait_goes_on()) {
		const tg_time span =
			tg_earlier(tg_since(deadline, tg_monotonic_now()), LONGEST_POLL);
		struct pollfd input = { .fd = fd, .events = POLLIN };

		if (poll(&input, 1, (int)((span + TG_MSEC - 1) / TG_MSEC)) > 0)
			return true;
		if (!span)
			break;
	}
	return false;
}

bool tg_sleep(tg_time span)
{
	const tg_time deadline = tg_after(tg_monotonic_now(), span);

	tg_wait(-1, deadline);
	return tg_monotonic_now() >= deadline;
}
