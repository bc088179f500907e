/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Threads of ours inside OpenSM, and how they sleep. */
#ifndef SERVICE_THREAD_H
#define SERVICE_THREAD_H

#include <pthread.h>
#include <stdatomic.h>

#include "trap/time.h"

/* Starts a thread that takes no signals: they are OpenSM's. Returns 0 or an errno value. */
int tg_thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *context);

static inline void tg_unlock_scope(pthread_mutex_t *const *mutex)
{
	pthread_mutex_unlock(*mutex);
}

/* Holds the mutex until the scope ends, whichever way it does. */
#define TG_UNLOCK_AT_END(mutex)                                                               \
	__attribute__((cleanup(tg_unlock_scope), unused)) pthread_mutex_t *const held_mutex = \
		(mutex)
#define TG_LOCK_SCOPE(mutex) TG_UNLOCK_AT_END((pthread_mutex_lock(mutex), mutex))

/* Wakes one sleeper. However often it is signalled meanwhile, the sleeper wakes once. */
struct tg_wakeup {
	atomic_int signalled; /* a futex, since older semaphores wait only by the wall clock */
};

/* For any thread; it does not block. */
void tg_wakeup_signal(struct tg_wakeup *wakeup);

/* Until a signal, or one since the last wait. False at the deadline, by tg_now(). */
bool tg_wakeup_wait(struct tg_wakeup *wakeup, tg_time deadline);

#endif
