// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/client/feed.h"

#include <poll.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <unistd.h>

#include "tools/cli/command.h"
#include "tools/cli/helper-thread.h"
#include "tools/cli/process.h"

#define AHEAD 2

/* Each value takes a ticket, which comes back when the value is taken. */
static GAsyncQueue *values, *tickets;

bool tg_feed_start(GThreadFunc produce, void *data)
{
	GThread *thread;

	values = g_async_queue_new();
	tickets = g_async_queue_new();
	for (int i = 0; i < AHEAD; i++)
		g_async_queue_push(tickets, tickets);
	thread = tg_helper_thread("feed", produce, data);
	if (thread)
		g_thread_unref(thread);
	return thread;
}

void tg_feed_put(json_t *value)
{
	g_async_queue_pop(tickets);
	g_async_queue_push(values, value);
}

json_t *tg_feed_take(uint64_t wait)
{
	json_t *value = g_async_queue_timeout_pop(values, wait);

	if (value)
		g_async_queue_push(tickets, tickets);
	return value;
}

bool tg_output_is_gone(void)
{
	struct pollfd output = { .fd = STDOUT_FILENO };

	return poll(&output, 1, 0) > 0;
}

int tg_output_finish(void)
{
	if (tg_stop_requested() || tg_output_is_gone()) {
		__fpurge(stdout);
		clearerr(stdout);
	}
	return fflush(stdout) || ferror(stdout) ? tg_fail("cannot write to standard output") :
						  TG_EXIT_OK;
}
