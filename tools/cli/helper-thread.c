// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/cli/helper-thread.h"

#include <signal.h>

#include "tools/cli/command.h"

GThread *tg_helper_thread(const char *name, GThreadFunc run, void *data)
{
	g_autoptr(GError) error = NULL;
	sigset_t all, before;
	GThread *thread;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	thread = g_thread_try_new(name, run, data, &error);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (!thread)
		tg_note("%s", error->message);
	return thread;
}
