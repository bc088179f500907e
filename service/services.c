// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/services.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>

#include "service/outputs.h"
#include "service/control.h"

bool tg_services_init(struct tg_services *services, const struct tg_backend *backend)
{
	services->backend = *backend;
	services->history = tg_history_new();
	return services->history;
}

void tg_services_start(struct tg_services *services, const struct tg_options *options)
{
	/* First, so that nobody is shown the ports before the state file is loaded. */
	services->outputs = tg_outputs_start(services, options);
	tg_outputs_wake(services->outputs); /* for what was published meanwhile */
	services->control = tg_control_start(services, options);
}

void tg_services_stop(struct tg_services *services)
{
	tg_control_stop(services->control);
	tg_outputs_stop(services->outputs);
}

void tg_services_destroy(struct tg_services *services)
{
	tg_outputs_free(services->outputs);
	tg_control_free(services->control);
	tg_history_free(services->history);
}

void tg_services_publish(struct tg_services *services, const struct tg_event *event)
{
	tg_history_add(services->history, event);
	tg_outputs_wake(services->outputs);
	tg_control_notify(services->control);
}

void tg_services_say(struct tg_services *services, enum tg_event_kind kind, const char *format, ...)
{
	struct tg_event event = { .kind = kind };
	va_list arguments;

	va_start(arguments, format);
	tg_event_describe(&event, format, arguments);
	va_end(arguments);
	services->backend.publish(services->backend.context, &event);
}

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
