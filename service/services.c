// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/services.h"

#include "service/clock.h"
#include "service/control/server.h"
#include "service/output/history.h"
#include "service/output/journal.h"
#include "service/output/metrics.h"
#include "service/output/syslog.h"
#include "service/runner.h"
#include "service/store/store.h"

#define PATIENCE (5 * TG_SEC) /* of OpenSM with a disk, at start and at exit */

struct tg_services {
	const struct tg_backend *backend;
	struct tg_control *control; /* NULL if it did not start */
	atomic_bool failing[TG_OUTPUTS];

	/* A thread of its own, since disables wait for it. */
	struct tg_runner keeper;
	struct tg_store store;

	/* Likewise, since a compaction takes a while. */
	struct tg_runner historian;
	struct tg_history history;

	struct tg_runner writer;
	struct tg_syslog syslog;
	struct tg_journal journal;
	struct tg_metrics metrics;
};

static void start_store(struct tg_services *services, const struct tg_options *options)
{
	const struct tg_backend *backend = services->backend;
	int error;

	tg_store_init(&services->store, backend, options);
	services->keeper.outputs[TG_OUTPUT_STATE] = (struct tg_runner_output){
		.turn = tg_store_run, .data = &services->store, .eager = true
	};
	error = tg_runner_start(&services->keeper, "tg-store", backend, services->failing);
	if (error) {
		tg_backend_say(backend, TG_EVENT_ERROR, "no state file: no thread: %s",
			       g_strerror(error));
		tg_warnings_raise(backend->warnings, TG_WARNING_STATE_FILE, 0, "restart OpenSM",
				  "state_file is not written, as it has no thread: %s",
				  g_strerror(error));
		backend->stored(backend->context, UINT64_MAX);
	} else if (!tg_runner_await_first(&services->keeper, tg_now() + PATIENCE)) {
		tg_backend_say(backend, TG_EVENT_ERROR,
			       "state_file is slow to load, and OpenSM starts meanwhile");
	}
}

static void start_history(struct tg_services *services, const struct tg_options *options)
{
	int error;

	tg_history_init(&services->history, services->backend, options);
	if (!options->history)
		return;
	services->historian.outputs[TG_OUTPUT_HISTORY] = (struct tg_runner_output){
		.turn = tg_history_run, .data = &services->history, .eager = true
	};
	error = tg_runner_start(&services->historian, "tg-history", services->backend,
				services->failing);
	if (error)
		tg_backend_say(services->backend, TG_EVENT_ERROR, "no history: no thread: %s",
			       g_strerror(error));
}

static void start_outputs(struct tg_services *services)
{
	struct tg_runner_output *outputs = services->writer.outputs;
	int error;

	tg_syslog_init(&services->syslog);
	outputs[TG_OUTPUT_SYSLOG] =
		(struct tg_runner_output){ .turn = tg_syslog_run, .data = &services->syslog };
	outputs[TG_OUTPUT_JOURNAL] =
		(struct tg_runner_output){ .turn = tg_journal_run, .data = &services->journal };
	outputs[TG_OUTPUT_METRICS] =
		(struct tg_runner_output){ .turn = tg_metrics_run, .data = &services->metrics };
	error = tg_runner_start(&services->writer, "tg-outputs", services->backend,
				services->failing);
	if (error)
		tg_backend_say(services->backend, TG_EVENT_ERROR,
			       "no journal, syslog or metrics: no thread: %s", g_strerror(error));
}

struct tg_services *tg_services_start(const struct tg_backend *backend)
{
	struct tg_services *services = g_new0(struct tg_services, 1);
	struct tg_options options;

	services->backend = backend;
	backend->options(backend->context, &options);
	tg_options_expand(&options, backend->sm_guid);
	/* First, so that nobody is shown the ports before the state file is loaded. */
	start_store(services, &options);
	start_history(services, &options);
	start_outputs(services);
	services->control =
		tg_control_start(backend, &options, &services->history, &services->store);
	return services;
}

void tg_services_stop(struct tg_services *services)
{
	const tg_time deadline = tg_now() + PATIENCE;
	bool ended;

	tg_control_stop(services->control);
	tg_runner_stop(&services->keeper);
	tg_runner_stop(&services->historian);
	tg_runner_stop(&services->writer);
	ended = tg_runner_join(&services->keeper, deadline);
	ended &= tg_runner_join(&services->historian, deadline);
	if (!tg_runner_join(&services->writer, deadline) || !ended) {
		tg_backend_say(
			services->backend, TG_EVENT_ERROR,
			"a disk does not answer: the last events and counts may not be written");
		return;
	}
	tg_store_destroy(&services->store);
	tg_history_destroy(&services->history);
	tg_syslog_destroy(&services->syslog);
	g_free(services);
}
