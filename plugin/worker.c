// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/worker.h"

#include <inttypes.h>

#include "cable/work.h"
#include "plugin/osm/subnet.h"
#include "service/thread.h"

/* Between batches, Reports and SMPs go out. */
#define WORK_PER_TURN 32

struct tg_worker {
	struct tg_parts parts;
	osm_opensm_t *osm;
	pthread_t thread;
	pthread_key_t sweeper_exit;
	atomic_bool stopping;
};

/* With none of our locks held, and with the subnet lock, as OpenSM does it. */
static void tell_plugins(osm_opensm_t *osm, const struct tg_source *source, enum tg_signal signal,
			 unsigned int copies)
{
	cl_plock_acquire(&osm->lock);
	while (copies--) {
		const struct tg_notice notice = tg_subnet_notice(&osm->subn, source, signal);
		ib_mad_notice_attr_t wire;

		tg_notice_build((uint8_t *)&wire, &notice);
		osm_opensm_report_event(osm, OSM_EVENT_ID_TRAP, &wire);
	}
	cl_plock_release(&osm->lock);
}

static void carry_out(const struct tg_worker *worker, const struct tg_work *work)
{
	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++) {
		if (!work->reports[signal])
			continue;
		tg_reports_post(worker->parts.reports, &work->source,
				(struct tg_item){ work->slot, signal }, work->reports[signal]);
		tell_plugins(worker->osm, &work->source, signal, work->reports[signal]);
	}
	if (work->changes & TG_EARLY_TRAP && !tg_core_is_observing(worker->parts.core))
		tg_sweeper_want(worker->parts.sweeper, TG_SWEEP_LIGHT, false);
}

static tg_time ledger_deadline(struct tg_core *core)
{
	const tg_time deadline = tg_work_deadline(tg_core_lock(core));

	tg_core_unlock(core);
	return deadline;
}

static void serve_ports(const struct tg_worker *worker)
{
	struct tg_core *core = worker->parts.core;

	for (int i = 0; i < WORK_PER_TURN && tg_is_due(ledger_deadline(core), tg_now()); i++) {
		struct tg_ledger *ledger = tg_core_enter(core);
		struct tg_work work;
		const bool found =
			tg_work_next(ledger, tg_subnet_look, &worker->osm->subn, tg_now(), &work);

		tg_core_leave(core);
		if (found)
			carry_out(worker, &work);
	}
}

static void announce_takeover(const struct tg_parts *parts)
{
	const tg_time copied = tg_copies_own_time(parts->copies);

	if (copied)
		tg_log_say(parts->log, TG_EVENT_MASTER,
			   "this SM was a standby, and has taken over with a copy that is %" PRIu64
			   " s old",
			   tg_since(tg_read_clock(CLOCK_REALTIME), copied) / TG_SEC);
	else
		tg_log_say(parts->log, TG_EVENT_MASTER,
			   "this SM was a standby, and has taken over with no copy of the records");
}

static void follow_opensm(const struct tg_parts *parts)
{
	tg_discovery_follow(parts->discovery);
	if (tg_discovery_lost_mastership(parts->discovery)) {
		tg_reports_drop_all(parts->reports);
		tg_log_say(parts->log, TG_EVENT_STANDBY,
			   "no longer master; runs ended, waiting Reports dropped");
	}
	if (tg_discovery_took_over(parts->discovery))
		announce_takeover(parts);
}

static void follow_ledger(const struct tg_parts *parts)
{
	struct tg_ledger *ledger = tg_core_lock(parts->core);
	const bool wanted = ledger->wants_sweep, owed = ledger->owes_discovery;
	tg_time change = ledger->undiscovered;

	ledger->wants_sweep = ledger->owes_discovery = false;
	ledger->undiscovered = 0;
	tg_core_unlock(parts->core);
	if (wanted && !tg_core_is_observing(parts->core))
		tg_sweeper_want(parts->sweeper, TG_SWEEP_HEAVY, false);
	if (tg_link_traps_spoiled_sweep(parts->link_traps))
		change = tg_now();
	if (change)
		tg_sweeper_want_afresh(parts->sweeper, change, owed);
}

static tg_time take_turn(const struct tg_worker *worker)
{
	const struct tg_parts *parts = &worker->parts;
	tg_time deadline;

	deadline = tg_readings_run(parts->readings);
	follow_opensm(parts);
	deadline = tg_earlier(deadline, tg_audits_run(parts->audits));
	serve_ports(worker);
	deadline = tg_earlier(deadline, tg_reports_run(parts->reports));
	deadline = tg_earlier(deadline, tg_smps_run(parts->smps));
	follow_ledger(parts);
	deadline = tg_earlier(deadline, tg_sweeper_run(parts->sweeper));
	tg_traps_tell_rejects(parts->traps, parts->log);
	deadline = tg_earlier(deadline, tg_log_run(parts->log));
	return tg_earlier(deadline, ledger_deadline(parts->core));
}

static void *run(void *context)
{
	struct tg_worker *worker = context;

	while (!worker->stopping && !osm_exit_flag)
		tg_core_sleep(worker->parts.core, TG_WORKER, take_turn(worker));
	return NULL;
}

static void stop(void *context)
{
	struct tg_worker *worker = context;

	if (atomic_exchange(&worker->stopping, true))
		return;
	tg_core_wake(worker->parts.core);
	pthread_join(worker->thread, NULL);
	tg_router_stop(worker->parts.router);
}

struct tg_worker *tg_worker_start(const struct tg_parts *parts)
{
	struct tg_worker *worker = calloc(1, sizeof(*worker));

	if (!worker || pthread_key_create(&worker->sweeper_exit, stop)) {
		free(worker);
		return NULL;
	}
	worker->parts = *parts;
	worker->osm = tg_core_osm(parts->core);
	if (!tg_thread_start(&worker->thread, "trapguard", run, worker))
		return worker;
	worker->stopping = true;
	tg_worker_free(worker);
	return NULL;
}

void tg_worker_end_with_caller(struct tg_worker *worker)
{
	pthread_setspecific(worker->sweeper_exit, worker);
}

void tg_worker_free(struct tg_worker *worker)
{
	if (!worker)
		return;
	stop(worker);
	pthread_key_delete(worker->sweeper_exit);
	free(worker);
}
