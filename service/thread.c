// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/thread.h"

#include <errno.h>
#include <signal.h>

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

void tg_bell_init(struct tg_bell *bell)
{
	sem_init(&bell->semaphore, 0, 0);
	bell->rung = false;
}

void tg_bell_ring(struct tg_bell *bell)
{
	if (!atomic_exchange(&bell->rung, true))
		sem_post(&bell->semaphore);
}

bool tg_bell_wait(struct tg_bell *bell, tg_time deadline)
{
	const tg_time at = tg_since(deadline, TG_CLOCK_BIAS);
	const struct timespec until = { (time_t)(at / TG_SEC), (long)(at % TG_SEC) };

	while (deadline == TG_NEVER ? sem_wait(&bell->semaphore) :
				      sem_clockwait(&bell->semaphore, CLOCK_MONOTONIC, &until))
		if (errno != EINTR)
			return false;
	return atomic_exchange(&bell->rung, false);
}
