// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/runner.h"

#include "service/clock.h"
#include "service/file.h"

/* For an output that keeps failing and recovering. */
#define COMPLAINT_BURST 5
#define COMPLAINT_GAP (10 * TG_MINUTE)

static void reread_options(struct tg_runner *runner)
{
	TG_CALL_BACKEND(&runner->pass, options, &runner->pass.options);
	tg_options_expand(&runner->pass.options, runner->sm_guid);
	runner->pass.urgent = true;
	for (enum tg_output output = 0; output < TG_OUTPUTS; output++)
		runner->outputs[output].told = false;
}

static void check_for_reload(struct tg_runner *runner)
{
	struct tg_pass *pass = &runner->pass;
	struct tg_event event;
	bool reloaded = false;

	tg_pass_read_latest(pass);
	/* Events that were missed could be anything. */
	for (; tg_pass_next_event(pass, runner->seen, &event); runner->seen = event.number)
		reloaded |= event.number > runner->seen + 1 || event.kind == TG_EVENT_RELOAD;
	if (reloaded)
		reread_options(runner);
}

static void note_failure(struct tg_runner *runner, enum tg_output which, int error)
{
	struct tg_runner_output *output = &runner->outputs[which];
	struct tg_pass *pass = &runner->pass;

	output->retry_at = pass->now + TG_RETRY_GAP;
	if (error != -TG_ETAKEN)
		tg_pass_wake_at(pass, output->retry_at);
	if (output->told || !tg_limiter_take(&output->complaints, pass->now))
		return;
	output->told = true;
	if (error == -TG_ETAKEN)
		tg_pass_complain(
			pass,
			"%s is in use by another process, and is not written; put {guid} in its path: %s",
			tg_output_name(which), pass->place);
	else
		tg_pass_complain(pass, "%s does not work, and will be retried: %s: %s",
				 tg_output_name(which), tg_file_error(error), pass->place);
}

static void run_output(struct tg_runner *runner, enum tg_output which)
{
	struct tg_runner_output *output = &runner->outputs[which];
	struct tg_pass *pass = &runner->pass;
	int error;

	if (pass->failing[which] && !output->eager && !pass->urgent &&
	    pass->now < output->retry_at) {
		tg_pass_wake_at(pass, output->retry_at);
		return;
	}
	pass->file_lock = &output->file_lock;
	error = output->run(output->data, pass);
	pass->failing[which] = error;
	if (error)
		note_failure(runner, which, error);
	else
		output->told = false;
}

static void *run(void *context)
{
	struct tg_runner *runner = context;
	struct tg_pass *pass = &runner->pass;

	for (bool last = false; !last;) {
		pass->urgent = last = runner->stopping;
		check_for_reload(runner);
		pass->now = tg_now();
		pass->next = TG_NEVER;
		for (enum tg_output output = 0; output < TG_OUTPUTS; output++)
			if (runner->outputs[output].run)
				run_output(runner, output);
		tg_wakeup_signal(&runner->begun);
		if (!last)
			tg_wakeup_wait(&runner->wakeup, pass->next);
	}
	for (enum tg_output output = 0; output < TG_OUTPUTS; output++)
		tg_file_lock_drop(&runner->outputs[output].file_lock);
	tg_wakeup_signal(&runner->ended);
	return NULL;
}

static void wake_up(void *runner)
{
	tg_wakeup_signal(&((struct tg_runner *)runner)->wakeup);
}

int tg_runner_start(struct tg_runner *runner, const char *name, const struct tg_backend *backend,
		    atomic_bool failing[TG_OUTPUTS])
{
	int error;

	runner->pass = (struct tg_pass){ PTHREAD_MUTEX_INITIALIZER, backend, .failing = failing };
	runner->sm_guid = backend->sm_guid;
	backend->options(backend->context, &runner->pass.options);
	tg_options_expand(&runner->pass.options, runner->sm_guid);
	for (enum tg_output output = 0; output < TG_OUTPUTS; output++)
		runner->outputs[output].complaints =
			(struct tg_limiter){ .interval = COMPLAINT_GAP, .burst = COMPLAINT_BURST };
	tg_recent_listen(backend->recent, wake_up, runner);
	error = tg_thread_start(&runner->thread, name, run, runner);
	runner->running = !error;
	if (error)
		tg_recent_unlisten(backend->recent, runner);
	return error;
}

bool tg_runner_await_first(struct tg_runner *runner, tg_time deadline)
{
	return tg_wakeup_wait(&runner->begun, deadline);
}

void tg_runner_stop(struct tg_runner *runner)
{
	runner->stopping = true;
	if (runner->running)
		tg_wakeup_signal(&runner->wakeup);
}

bool tg_runner_join(struct tg_runner *runner, tg_time deadline)
{
	if (!runner->running)
		return true;
	tg_recent_unlisten(runner->pass.backend->recent, runner);
	if (tg_wakeup_wait(&runner->ended, deadline))
		return !pthread_join(runner->thread, NULL);
	pthread_mutex_lock(&runner->pass.lock);
	pthread_detach(runner->thread);
	return false;
}
