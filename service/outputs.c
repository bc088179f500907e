// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/outputs.h"

#include <semaphore.h>
#include <stdatomic.h>

#include "service/file.h"
#include "service/journal.h"
#include "service/metrics.h"
#include "service/state.h"
#include "service/syslog.h"

#define PATIENCE (5 * TG_SEC) /* of OpenSM with a disk, at start and at exit */
#define RETRY_GAP (2 * TG_SEC)

/* For an output that keeps failing and recovering. */
#define COMPLAINT_BURST 5
#define COMPLAINT_GAP (10 * TG_MINUTE)

struct health {
	tg_time retry_at;
	bool told;
	struct tg_limiter complaints;
};

struct tg_outputs {
	pthread_t thread;
	struct tg_gate gate;
	sem_t wake;
	sem_t loaded;
	sem_t ended;
	atomic_bool woken; /* keeps `wake` from counting up in a storm */
	atomic_bool stopping;
	bool abandoned;

	/* The thread's own. */
	struct tg_round round;
	struct health health[TG_OUTPUTS];
	struct tg_state_file state;
	struct tg_syslog syslog;
	struct tg_journal journal;
	struct tg_metrics metrics;
};

static tg_time read_clock(void)
{
	return g_get_monotonic_time() * TG_USEC;
}

static bool wait_until(sem_t *semaphore, tg_time deadline)
{
	const struct timespec until = { (time_t)(deadline / TG_SEC), (long)(deadline % TG_SEC) };

	while (deadline == TG_NEVER ? sem_wait(semaphore) :
				      sem_clockwait(semaphore, CLOCK_MONOTONIC, &until))
		if (errno != EINTR)
			return false;
	return true;
}

static void reread_options(struct tg_outputs *outputs)
{
	struct tg_status status;

	tg_gate_status(&outputs->gate, &status);
	outputs->round.options = status.options;
	outputs->round.urgent = true;
	for (enum tg_output output = 0; output < TG_OUTPUTS; output++)
		outputs->health[output].told = false;
}

static bool changes_links(enum tg_event_kind kind)
{
	return kind == TG_EVENT_DISABLED || kind == TG_EVENT_ENABLED || kind == TG_EVENT_DISABLE ||
	       kind == TG_EVENT_RELEASE || kind == TG_EVENT_RELEASE_FAILED;
}

static void read_news(struct tg_outputs *outputs)
{
	const uint64_t latest = tg_gate_latest(&outputs->gate);
	struct tg_round *round = &outputs->round;
	struct tg_event event;
	bool reloaded = false;

	while (round->latest < latest && tg_gate_next(&outputs->gate, round->latest, &event)) {
		const bool missed = event.number > round->latest + 1; /* they could be anything */

		reloaded |= missed || event.kind == TG_EVENT_RELOAD;
		if (missed || changes_links(event.kind))
			round->links_changed = event.number;
		round->latest = event.number;
	}
	if (reloaded)
		reread_options(outputs);
}

static int take_turn(struct tg_outputs *outputs, enum tg_output output, const char **place)
{
	struct tg_round *round = &outputs->round;

	switch (output) {
	case TG_OUTPUT_STATE:
		*place = outputs->state.path;
		return tg_state_file_run(&outputs->state, round);
	case TG_OUTPUT_SYSLOG:
		*place = outputs->syslog.address.sun_path;
		return tg_syslog_run(&outputs->syslog, round);
	case TG_OUTPUT_JOURNAL:
		*place = round->options.journal;
		return tg_journal_run(&outputs->journal, round);
	default:
		*place = round->options.metrics_file;
		return tg_metrics_run(&outputs->metrics, round);
	}
}

static void serve(struct tg_outputs *outputs, enum tg_output output)
{
	struct health *health = &outputs->health[output];
	struct tg_round *round = &outputs->round;
	const char *place;
	int error;

	if (round->failing[output] && !round->urgent && round->now < health->retry_at) {
		tg_round_wake_at(round, health->retry_at);
		return;
	}
	error = take_turn(outputs, output, &place);
	round->failing[output] = error;
	if (!error) {
		health->told = false;
		return;
	}
	health->retry_at = round->now + RETRY_GAP;
	tg_round_wake_at(round, health->retry_at);
	if (health->told || !tg_limiter_take(&health->complaints, round->now))
		return;
	health->told = true;
	tg_gate_complain(&outputs->gate, "%s does not work, and will be retried: %s: %s",
			 tg_output_name(output), tg_file_error(error), place);
}

static void *run(void *context)
{
	struct tg_outputs *outputs = context;
	struct tg_round *round = &outputs->round;

	round->now = read_clock();
	serve(outputs, TG_OUTPUT_STATE);
	sem_post(&outputs->loaded);

	for (bool last = false; !last;) {
		outputs->woken = false;
		last = outputs->stopping;
		round->urgent = last;
		read_news(outputs);
		round->now = read_clock();
		round->next = TG_NEVER;
		for (enum tg_output output = 0; output < TG_OUTPUTS; output++)
			serve(outputs, output);
		if (!last)
			wait_until(&outputs->wake, round->next);
	}
	sem_post(&outputs->ended);
	return NULL;
}

static struct tg_outputs *create(struct tg_services *services, const struct tg_options *options)
{
	struct tg_outputs *outputs = g_new0(struct tg_outputs, 1);

	outputs->gate = (struct tg_gate){ PTHREAD_MUTEX_INITIALIZER, services };
	outputs->round = (struct tg_round){ .gate = &outputs->gate, .options = *options };
	sem_init(&outputs->wake, 0, 0);
	sem_init(&outputs->loaded, 0, 0);
	sem_init(&outputs->ended, 0, 0);
	for (enum tg_output output = 0; output < TG_OUTPUTS; output++)
		outputs->health[output].complaints =
			(struct tg_limiter){ .interval = COMPLAINT_GAP, .burst = COMPLAINT_BURST };
	tg_state_file_init(&outputs->state, &services->backend, options);
	tg_syslog_init(&outputs->syslog);
	return outputs;
}

struct tg_outputs *tg_outputs_start(struct tg_services *services, const struct tg_options *options)
{
	struct tg_outputs *outputs = create(services, options);
	const int error = tg_thread_start(&outputs->thread, "tg-outputs", run, outputs);

	if (error) {
		tg_services_say(services, TG_EVENT_ERROR,
				"no state file, journal, syslog or metrics: no thread: %s",
				g_strerror(error));
		tg_outputs_free(outputs);
		return NULL;
	}
	if (!wait_until(&outputs->loaded, read_clock() + PATIENCE))
		tg_services_say(services, TG_EVENT_ERROR,
				"state_file is slow to load, and OpenSM starts meanwhile");
	return outputs;
}

void tg_outputs_wake(struct tg_outputs *outputs)
{
	if (outputs && !atomic_exchange(&outputs->woken, true))
		sem_post(&outputs->wake);
}

void tg_outputs_stop(struct tg_outputs *outputs)
{
	if (!outputs)
		return;
	outputs->stopping = true;
	sem_post(&outputs->wake);
	if (wait_until(&outputs->ended, read_clock() + PATIENCE)) {
		pthread_join(outputs->thread, NULL);
		return;
	}
	tg_gate_shut(&outputs->gate);
	pthread_detach(outputs->thread);
	outputs->abandoned = true;
	tg_services_say(outputs->gate.services, TG_EVENT_ERROR,
			"a disk does not answer: the last events and counts may not be written");
}

void tg_outputs_free(struct tg_outputs *outputs)
{
	if (!outputs || outputs->abandoned)
		return;
	tg_state_file_destroy(&outputs->state);
	tg_syslog_destroy(&outputs->syslog);
	sem_destroy(&outputs->wake);
	sem_destroy(&outputs->loaded);
	sem_destroy(&outputs->ended);
	pthread_mutex_destroy(&outputs->gate.lock);
	g_free(outputs);
}
