/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The operator's services, which run beside the plugin on threads of their own. One that cannot
 * start, or fails later, publishes why and costs nothing else.
 */
#ifndef SERVICE_SERVICES_H
#define SERVICE_SERVICES_H

#include <pthread.h>

#include "service/backend.h"
#include "service/history.h"

struct tg_services {
	struct tg_backend backend;
	struct tg_history *history;
	struct tg_control *_Atomic control; /* the socket; NULL if it did not start */
	struct tg_outputs *_Atomic outputs; /* journal, syslog, metrics and state; the same */
};

/* Events can be published from now on. False without memory. */
bool tg_services_init(struct tg_services *services, const struct tg_backend *backend);
void tg_services_start(struct tg_services *services, const struct tg_options *options);

/* Nobody calls the backend afterwards. Publishing is safe until tg_services_destroy(). */
void tg_services_stop(struct tg_services *services);
void tg_services_destroy(struct tg_services *services);

/* For any thread; it does not block. */
void tg_services_publish(struct tg_services *services, const struct tg_event *event);

/* For a service: publishes an event that concerns no port. */
__attribute__((format(printf, 3, 4))) void
tg_services_say(struct tg_services *services, enum tg_event_kind kind, const char *format, ...);

/* Starts a thread that takes no signals: they are OpenSM's. Returns 0 or an errno value. */
int tg_thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *context);

#endif
