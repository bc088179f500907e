// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/thread.h"

#include <errno.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "service/clock.h"

int tg_thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *context)
{
	sigset_t all, before;
	int error;

	/* SIGPIPE or SIGXFSZ on one of our threads would end OpenSM. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	error = pthread_create(thread, NULL, run, context);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (!error)
		pthread_setname_np(*thread, name);
	return error;
}

void tg_wakeup_signal(struct tg_wakeup *wakeup)
{
	if (!atomic_exchange(&wakeup->signalled, true))
		syscall(SYS_futex, &wakeup->signalled, FUTEX_WAKE_PRIVATE, 1);
}

bool tg_wakeup_wait(struct tg_wakeup *wakeup, tg_time deadline)
{
	const tg_time at = tg_since(deadline, TG_CLOCK_BIAS);
	/* The system call has a long for each, whatever the size of time_t. */
	const long until[] = { (long)(at / TG_SEC), (long)(at % TG_SEC) };

	while (!atomic_exchange(&wakeup->signalled, false))
		if (syscall(SYS_futex, &wakeup->signalled, FUTEX_WAIT_BITSET_PRIVATE, false,
			    deadline == TG_NEVER ? NULL : until, NULL, FUTEX_BITSET_MATCH_ANY) &&
		    errno != EINTR && errno != EAGAIN)
			return false;
	return true;
}
