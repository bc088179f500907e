// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Preloaded into opensm, so that its exit status says something about the plugin.
 *
 * umad2sim keeps receiving while its agents are torn down, and a packet that arrives then crashes
 * or deadlocks it, with stock OpenSM too. This ends its receiver just before. By then OpenSM has
 * deleted its plugins, so nothing that they do at exit is hidden.
 */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <string.h>

typedef void *thread_fn(void *);

static thread_fn *receiver_main;
static pthread_t receiver;
static sem_t receiver_ended;

static bool is_in(const char *library, const void *code)
{
	Dl_info origin;

	return dladdr(code, &origin) && strstr(origin.dli_fname, library);
}

static void announce_end(void *semaphore)
{
	sem_post(semaphore);
}

static void *run_receiver(void *argument)
{
	pthread_cleanup_push(announce_end, &receiver_ended);
	receiver_main(argument);
	pthread_cleanup_pop(1);
	return NULL;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attr, thread_fn *routine, void *arg)
{
	__typeof__(pthread_create) *next = dlsym(RTLD_NEXT, "pthread_create");
	int error;

	if (!is_in("libumad2sim", routine))
		return next(thread, attr, routine, arg);

	sem_init(&receiver_ended, 0, 0);
	receiver_main = routine;
	error = next(thread, attr, run_receiver, arg);
	if (error)
		receiver_main = NULL;
	else
		receiver = *thread;
	return error;
}

/* OpenSM begins to close its port by cancelling the thread that reads from it. */
int pthread_cancel(pthread_t th)
{
	__typeof__(pthread_cancel) *next = dlsym(RTLD_NEXT, "pthread_cancel");

	if (receiver_main && is_in("libosmvendor", __builtin_return_address(0))) {
		/* Not joined here, because umad2sim will join it. */
		next(receiver);
		while (sem_wait(&receiver_ended) && errno == EINTR)
			continue;
		receiver_main = NULL;
	}
	return next(th);
}
