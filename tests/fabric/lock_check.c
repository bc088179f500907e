// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Preloaded into opensm. Aborts it if a thread of the plugin sends a request under a lock. */
#include <dlfcn.h>
#include <infiniband/umad.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static __thread int held;

int pthread_mutex_lock(pthread_mutex_t *mutex)
{
	held++;
	return REAL(pthread_mutex_lock)(mutex);
}

int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
	held--;
	return REAL(pthread_mutex_unlock)(mutex);
}

int pthread_rwlock_rdlock(pthread_rwlock_t *rwlock)
{
	held++;
	return REAL(pthread_rwlock_rdlock)(rwlock);
}

int pthread_rwlock_wrlock(pthread_rwlock_t *rwlock)
{
	held++;
	return REAL(pthread_rwlock_wrlock)(rwlock);
}

int pthread_rwlock_unlock(pthread_rwlock_t *rwlock)
{
	held--;
	return REAL(pthread_rwlock_unlock)(rwlock);
}

int umad_send(int portid, int agentid, void *umad, int length, int timeout_ms, int retries)
{
	char thread[16];

	pthread_getname_np(pthread_self(), thread, sizeof(thread));
	if (held && (!strcmp(thread, "tg-router") || !strcmp(thread, "trapguard"))) {
		fprintf(stderr, "%s sends under %d locks\n", thread, held);
		abort();
	}
	return REAL(umad_send)(portid, agentid, umad, length, timeout_ms, retries);
}
