// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Makes the core, runs its two threads, and passes each stage of a sweep to its parts. */
#include <glib.h>
#include <stdlib.h>

#include "core/backend.h"
#include "core/discovery.h"
#include "core/link-query.h"
#include "core/lock.h"
#include "core/log.h"
#include "core/observe.h"
#include "core/route/routing.h"
#include "core/sweeps.h"
#include "service/clock.h"

#define SWEEP_OFF_POLL TG_SEC

static void complain(void *core, const char *message)
{
	tg_core_say(core, TG_EVENT_OPTION, "%s", message);
}

static void init_locks(struct tg_core *core)
{
	pthread_mutex_t *const locks[] = { &core->warnings.lock,     &core->copies.lock,
					   &core->guarded.lock,	     &core->names.lock,
					   &core->mads.lock,	     &core->sweeper.lock,
					   &core->discovery.lock,    &core->routing.building,
					   &core->routing.turnstile, &core->routing.lock,
					   &core->observer.lock,     &core->log.lock };

	for (size_t i = 0; i < G_N_ELEMENTS(locks); i++)
		pthread_mutex_init(locks[i], NULL);
}

/* False without memory. */
static bool init(struct tg_core *core, const struct tg_host *host)
{
	const uint64_t run = (uint64_t)g_random_int() << 32 | g_random_int() | 1;
	struct tg_options options;

	core->host = *host;
	core->started = tg_read_clock(CLOCK_REALTIME);
	core->mads.sequencer.timeout = host->mad_timeout;
	core->mads.sequencer.retries = host->mad_retries;
	tg_sequencer_set_window(&core->mads.sequencer, TG_LINK_QUEUE, host->link_window ?: 1);
	core->routing.state.stage = TG_STAGE_STALE;
	init_locks(core);
	core->log.limit = (struct tg_limiter){ .interval = TG_LOG_GAP, .burst = TG_LOG_BURST };
	if (!tg_backend_init(core))
		return false;
	tg_options_parse(&options, host->options, complain, core);
	options = host->parsed ? *host->parsed : options;
	core->guarded.ledger = tg_ledger_new(options.max_ports, run, host->ops->look, host->sm);
	if (!core->guarded.ledger)
		return false;
	tg_core_configure(core, &options);
	tg_directory_init(&core->names.directory, &core->arena);
	tg_observer_init(core);
	return !core->arena.failed;
}

struct tg_core *tg_core_new(const struct tg_host *host)
{
	struct tg_core *core = calloc(1, sizeof(*core));

	if (core && init(core, host))
		return core;
	tg_core_free(core);
	return NULL;
}

void tg_core_free(struct tg_core *core)
{
	if (!core)
		return;
	tg_core_stop(core);
	tg_model_drop(core->router.model);
	tg_model_drop(core->multicast.model);
	tg_model_drop(core->routing.state.model);
	tg_routing_copy_clear(&core->routing.state.copy);
	tg_arena_clear(&core->arena);
	tg_ledger_free(core->guarded.ledger);
	tg_plan_free(core->discovery.plan);
	free(core->backend.recent);
	free(core);
}

/* A thread sleeps while it has nothing to do. */
static void take_turns(struct tg_core *core, enum tg_thread thread,
		       tg_time (*turn)(struct tg_core *core))
{
	while (!core->stopping && !TG_SM(core, settings).exiting) {
		tg_time deadline = turn(core);

		/* No event tells of the console's `sweep on`. */
		if (TG_SM(core, settings).rules.sweep_off)
			deadline = tg_earlier(deadline, tg_now() + SWEEP_OFF_POLL);
		if (tg_now() < deadline)
			tg_wakeup_wait(&core->wakeups[thread], deadline);
	}
}

static void *run_worker(void *core)
{
	take_turns(core, TG_WORKER, tg_worker_turn);
	return NULL;
}

static void *run_router(void *core)
{
	take_turns(core, TG_ROUTER, tg_router_turn);
	return NULL;
}

bool tg_core_start(struct tg_core *core)
{
	core->running += !tg_thread_start(&core->threads[TG_WORKER], "trapguard", run_worker, core);
	if (core->running)
		core->running +=
			!tg_thread_start(&core->threads[TG_ROUTER], "tg-router", run_router, core);
	return core->running == TG_THREADS;
}

void tg_core_stop(void *context)
{
	struct tg_core *core = context;

	if (atomic_exchange(&core->stopping, true))
		return;
	for (enum tg_thread thread = 0; thread < core->running; thread++) {
		tg_core_wake_thread(core, thread);
		pthread_join(core->threads[thread], NULL);
	}
}

const struct tg_backend *tg_core_backend(const struct tg_core *core)
{
	return &core->backend;
}

bool tg_core_sweep_stage(struct tg_core *core, enum tg_sweep_stage stage,
			 const struct tg_engine *engine)
{
	bool drop_cache;

	tg_discovery_note(core, stage);
	tg_observer_note(core, stage);
	drop_cache = tg_sweeper_note(core, stage);
	drop_cache |= tg_reroute_note(core, stage, engine);
	for (enum tg_thread thread = 0; thread < TG_THREADS; thread++)
		tg_core_wake_thread(core, thread);
	return drop_cache;
}
