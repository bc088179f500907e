// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/services.h"

#include "service/clock.h"
#include "service/control/server.h"
#include "service/output/history.h"
#include "service/output/outputs.h"
#include "service/runner.h"
#include "service/store/store.h"
#include "service/store/plan-files.h"

#define DISK_TIMEOUT (5 * TG_SEC) /* how long OpenSM waits for a disk, at start and at exit */

enum thread {
	STORE, /* it is alone, since disables wait for it */
	HISTORY, /* likewise, since a compaction takes a while */
	OUTPUTS,
	THREADS,
};

struct tg_services {
	const struct tg_backend *backend;
	struct tg_control *control; /* NULL if it did not start */
	atomic_bool failing[TG_OUTPUTS];
	struct tg_runner runners[THREADS];
	struct tg_store store;
	struct tg_history history;
	struct tg_syslog syslog;
	struct tg_journal journal;
	struct tg_metrics metrics;
	struct tg_plan_files plan;
};

static void add_output(struct tg_services *services, enum thread thread, enum tg_output output,
		       tg_output_fn *run, void *data)
{
	services->runners[thread].outputs[output] =
		(struct tg_runner_output){ .run = run, .data = data, .eager = thread != OUTPUTS };
}

/* Returns 0 or an errno value. `what` is missing without the thread. */
static int start_thread(struct tg_services *services, enum thread thread, const char *name,
			const char *what)
{
	const int error = tg_runner_start(&services->runners[thread], name, services->backend,
					  services->failing);

	if (error)
		tg_backend_say(services->backend, TG_EVENT_ERROR,
			       "there is no %s, because a thread cannot be started: %s", what,
			       g_strerror(error));
	return error;
}

static void start_store(struct tg_services *services)
{
	const struct tg_backend *backend = services->backend;
	const int error = start_thread(services, STORE, "tg-store", "state file");

	if (error) {
		tg_warnings_raise(backend->warnings, TG_WARNING_STATE_FILE, 0, "restart OpenSM",
				  "state_file is not written, as its thread cannot be started: %s",
				  g_strerror(error));
		backend->stored(backend->context, UINT64_MAX);
	} else if (!tg_runner_await_first(&services->runners[STORE], tg_now() + DISK_TIMEOUT)) {
		tg_backend_say(
			backend, TG_EVENT_ERROR,
			"state_file is slow to load, so OpenSM starts without waiting for it");
	}
}

static void add_outputs(struct tg_services *services, const struct tg_options *options)
{
	tg_store_init(&services->store, services->backend, options);
	tg_history_init(&services->history, services->backend, options);
	tg_syslog_init(&services->syslog);
	add_output(services, STORE, TG_OUTPUT_STATE, tg_store_run, &services->store);
	add_output(services, HISTORY, TG_OUTPUT_HISTORY, tg_history_run, &services->history);
	add_output(services, OUTPUTS, TG_OUTPUT_SYSLOG, tg_syslog_run, &services->syslog);
	add_output(services, OUTPUTS, TG_OUTPUT_JOURNAL, tg_journal_run, &services->journal);
	add_output(services, OUTPUTS, TG_OUTPUT_METRICS, tg_metrics_run, &services->metrics);
	add_output(services, OUTPUTS, TG_OUTPUT_PLAN, tg_plan_files_run, &services->plan);
	if (*options->plan)
		tg_warnings_raise(services->backend->warnings, TG_WARNING_PLAN, 0,
				  "if this lasts, check the disk that holds the plan",
				  "the plan has not been read yet");
}

struct tg_services *tg_services_start(const struct tg_backend *backend)
{
	struct tg_services *services = g_new0(struct tg_services, 1);
	struct tg_options options;

	services->backend = backend;
	backend->options(backend->context, &options);
	tg_options_expand(&options, backend->sm_guid);
	add_outputs(services, &options);
	/* First, so that nobody is shown the ports before the state file is loaded. */
	start_store(services);
	if (options.history)
		start_thread(services, HISTORY, "tg-history", "history");
	start_thread(services, OUTPUTS, "tg-outputs", "journal, syslog, metrics or plan");
	services->control =
		tg_control_start(backend, &options, &services->history, &services->store);
	return services;
}

bool tg_services_have_socket(const struct tg_services *services)
{
	return services->control;
}

void tg_services_mark_stop(struct tg_services *services)
{
	services->history.stop_due = true;
}

void tg_services_stop(struct tg_services *services)
{
	const tg_time deadline = tg_now() + DISK_TIMEOUT;
	bool ended = true;

	tg_control_stop(services->control);
	for (enum thread thread = 0; thread < THREADS; thread++)
		tg_runner_stop(&services->runners[thread]);
	for (enum thread thread = 0; thread < THREADS; thread++)
		ended &= tg_runner_join(&services->runners[thread], deadline);
	if (!ended) {
		tg_backend_say(
			services->backend, TG_EVENT_ERROR,
			"a disk does not answer: the last events and counts may not be written");
		return;
	}
	tg_store_destroy(&services->store);
	tg_history_destroy(&services->history);
	tg_syslog_destroy(&services->syslog);
	g_free(services->plan.signature);
	g_free(services);
}
