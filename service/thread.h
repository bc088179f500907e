/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Threads of ours inside OpenSM, and how they sleep. */
#ifndef SERVICE_THREAD_H
#define SERVICE_THREAD_H

#include <pthread.h>
#include <stdatomic.h>

#include "trap/time.h"

/* Starts a thread that takes no signals: they are OpenSM's. Returns 0 or an errno value. */
int tg_thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *context);

/* Wakes one sleeper. However often it is signalled meanwhile, the sleeper wakes once. */
struct tg_wakeup {
	atomic_int
		signalled; /* a futex: before glibc 2.30 a semaphore waits only by the wall clock */
};

void tg_wakeup_init(struct tg_wakeup *wakeup);

/* For any thread; it does not block. */
void tg_wakeup_signal(struct tg_wakeup *wakeup);

/* Until a signal, or one since the last wait. False at the deadline, by tg_now(). */
bool tg_wakeup_wait(struct tg_wakeup *wakeup, tg_time deadline);

#endif
