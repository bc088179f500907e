// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/runner.h"

#include "service/clock.h"
#include "service/file.h"

/* For an output that keeps failing and recovering. */
#define COMPLAINT_BURST 5
#define COMPLAINT_GAP (10 * TG_MINUTE)

static void reread_options(struct tg_runner *runner)
{
	TG_THROUGH(&runner->gate, options, &runner->round.options);
	tg_options_expand(&runner->round.options, runner->sm_guid);
	runner->round.urgent = true;
	for (enum tg_output output = 0; output < TG_OUTPUTS; output++)
		runner->outputs[output].told = false;
}

static void read_news(struct tg_runner *runner)
{
	const uint64_t latest = tg_gate_latest(&runner->gate);
	struct tg_round *round = &runner->round;
	struct tg_event event;
	bool reloaded = false;

	while (round->latest < latest && tg_gate_next(&runner->gate, round->latest, &event)) {
		/* Events that were missed could be anything. */
		reloaded |= event.number > round->latest + 1 || event.kind == TG_EVENT_RELOAD;
		round->latest = event.number;
	}
	if (reloaded)
		reread_options(runner);
}

static void note_failure(struct tg_runner *runner, enum tg_output which, int error)
{
	struct tg_runner_output *output = &runner->outputs[which];
	struct tg_round *round = &runner->round;

	output->retry_at = round->now + TG_RETRY_GAP;
	if (error != -TG_ETAKEN)
		tg_round_wake_at(round, output->retry_at);
	if (output->told || !tg_limiter_take(&output->complaints, round->now))
		return;
	output->told = true;
	if (error == -TG_ETAKEN)
		tg_gate_complain(
			&runner->gate,
			"%s has another writer, and is left alone; put {guid} in its path: %s",
			tg_output_name(which), round->place);
	else
		tg_gate_complain(&runner->gate, "%s does not work, and will be retried: %s: %s",
				 tg_output_name(which), tg_file_error(error), round->place);
}

static void give_turn(struct tg_runner *runner, enum tg_output which)
{
	struct tg_runner_output *output = &runner->outputs[which];
	struct tg_round *round = &runner->round;
	int error;

	if (round->failing[which] && !output->eager && !round->urgent &&
	    round->now < output->retry_at) {
		tg_round_wake_at(round, output->retry_at);
		return;
	}
	round->claim = &output->claim;
	error = output->turn(output->data, round);
	round->failing[which] = error;
	if (error)
		note_failure(runner, which, error);
	else
		output->told = false;
}

static void *run(void *context)
{
	struct tg_runner *runner = context;
	struct tg_round *round = &runner->round;

	for (bool last = false; !last;) {
		round->urgent = last = runner->stopping;
		read_news(runner);
		round->now = tg_now();
		round->next = TG_NEVER;
		for (enum tg_output output = 0; output < TG_OUTPUTS; output++)
			if (runner->outputs[output].turn)
				give_turn(runner, output);
		tg_wakeup_signal(&runner->begun);
		if (!last)
			tg_wakeup_wait(&runner->news, round->next);
	}
	for (enum tg_output output = 0; output < TG_OUTPUTS; output++)
		tg_claim_drop(&runner->outputs[output].claim);
	tg_wakeup_signal(&runner->ended);
	return NULL;
}

static void hear_news(void *runner)
{
	tg_wakeup_signal(&((struct tg_runner *)runner)->news);
}

int tg_runner_start(struct tg_runner *runner, const char *name, const struct tg_backend *backend,
		    atomic_bool failing[TG_OUTPUTS])
{
	int error;

	runner->gate = (struct tg_gate){ PTHREAD_MUTEX_INITIALIZER, backend };
	runner->round = (struct tg_round){ .gate = &runner->gate, .failing = failing };
	runner->sm_guid = backend->sm_guid;
	backend->options(backend->context, &runner->round.options);
	tg_options_expand(&runner->round.options, runner->sm_guid);
	tg_wakeup_init(&runner->news);
	tg_wakeup_init(&runner->begun);
	tg_wakeup_init(&runner->ended);
	for (enum tg_output output = 0; output < TG_OUTPUTS; output++)
		runner->outputs[output].complaints =
			(struct tg_limiter){ .interval = COMPLAINT_GAP, .burst = COMPLAINT_BURST };
	tg_recent_listen(backend->recent, hear_news, runner);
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
		tg_wakeup_signal(&runner->news);
}

bool tg_runner_join(struct tg_runner *runner, tg_time deadline)
{
	if (!runner->running)
		return true;
	tg_recent_unlisten(runner->gate.backend->recent, runner);
	if (tg_wakeup_wait(&runner->ended, deadline))
		return !pthread_join(runner->thread, NULL);
	tg_gate_enter(&runner->gate);
	pthread_detach(runner->thread);
	return false;
}
