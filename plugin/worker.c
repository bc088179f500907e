// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/worker.h"

#include <inttypes.h>
#include <string.h>

#include "plugin/disable.h"
#include "plugin/events.h"
#include "plugin/release.h"
#include "plugin/reports.h"
#include "plugin/routing.h"

/* Between batches the subnet lock is free, and Reports go out. */
#define WORK_PER_TURN 32

static void announce(struct tg_plugin *plugin, const struct tg_port *port)
{
	if (port->changes & TG_RECOVERED)
		tg_port_event(plugin, TG_EVENT_RECOVERED, port, "silent for %u s; back in routing",
			      (unsigned int)(TG_NOISY_GAP / TG_SEC));
	if (port->changes & TG_STARTED)
		tg_port_event(plugin, TG_EVENT_ACTIVE, port, "a run of traps has begun");
	if (port->changes & TG_BECAME_CHRONIC)
		tg_port_event(plugin, TG_EVENT_CHRONIC, port,
			      "over %u traps, too far apart to be noisy and never a minute apart",
			      TG_TOLERATED_TRAPS);
	if (port->changes & TG_BECAME_NOISY)
		tg_port_event(plugin, TG_EVENT_NOISY, port,
			      "over %u traps in a run; routes will avoid it if they can",
			      TG_REPORTED_TRAPS);
	if (port->changes & TG_KEPT)
		tg_port_event(plugin, TG_EVENT_KEPT, port, "routes have no other way");
	if (port->changes & TG_SUMMARY)
		tg_port_event(plugin, TG_EVENT_SUMMARY, port, "%u traps in this run", port->run);
}

static bool next_work(struct tg_plugin *plugin, struct tg_work *work)
{
	struct tg_rules rules;
	bool found;

	tg_lock(plugin);
	rules = tg_rules_of(plugin);
	found = tg_policy_next(plugin->ledger, &rules, tg_now(), work);
	tg_unlock(plugin);
	return found;
}

static void serve_ports(struct tg_plugin *plugin)
{
	struct tg_work work;

	for (int i = 0; i < WORK_PER_TURN && !osm_exit_flag && next_work(plugin, &work); i++) {
		cl_plock_acquire(&plugin->osm->lock);
		tg_reports_post(plugin, &work);
		announce(plugin, &work.port);
		tg_routing_work(plugin, &work.port);
		tg_disable_work(plugin, &work.port);
		cl_plock_release(&plugin->osm->lock);
	}
}

static void log_rejects(struct tg_plugin *plugin)
{
	static const char *const reasons[TG_FATES] = {
		[TG_FATE_UNTRACKED] = "the table of ports is full (trapguard.max_ports)",
		[TG_FATE_UNKNOWN_LID] = "unknown LID",
		[TG_FATE_FOREIGN] = "the port belongs to another node",
		[TG_FATE_NO_SUCH_PORT] = "no such port",
	};
	struct tg_reject rejects[TG_REJECT_BURST];
	unsigned int count;

	tg_lock(plugin);
	count = plugin->reject_count;
	memcpy(rejects, plugin->rejects, count * sizeof(*rejects));
	plugin->reject_count = 0;
	tg_unlock(plugin);

	for (const struct tg_reject *each = rejects; each < rejects + count; each++)
		tg_event(plugin, TG_EVENT_REJECTED,
			 "trap %u from LID %u for LID %u port %u: %s (%" PRIu64 " rejected so far)",
			 each->notice.trap, each->sender, each->notice.lid, each->notice.port,
			 reasons[each->fate], each->total);
}

/* Runs and marks are the master's. If we become it again, the fabric has moved on. */
static void stand_down(struct tg_plugin *plugin)
{
	struct tg_ledger *ledger = plugin->ledger;
	const uint32_t count = tg_port_count(plugin);

	if (!count)
		return;

	for (uint32_t slot = 0; slot < count; slot++) {
		tg_lock(plugin);
		if (ledger->ports[slot].state != TG_QUIET &&
		    ledger->ports[slot].state != TG_DISABLED)
			tg_policy_reset(ledger, &ledger->ports[slot]);
		tg_unlock(plugin);
	}
	tg_outbox_prune(plugin->outbox);
	tg_event(plugin, TG_EVENT_STANDBY, "no longer master; runs ended, waiting Reports dropped");
}

static void follow_opensm(struct tg_plugin *plugin)
{
	const bool master = plugin->osm->subn.sm_state == IB_SMINFO_STATE_MASTER;
	bool left_master;

	tg_lock(plugin);
	/* A handover raises no event, so we may have been away and back while we slept. */
	left_master = plugin->master && (!master || plugin->was_standby);
	plugin->master = master;
	plugin->was_standby = false;
	tg_unlock(plugin);

	if (left_master)
		stand_down(plugin);
}

static tg_time take_turn(struct tg_plugin *plugin)
{
	tg_time deadline;

	pthread_mutex_lock(&plugin->work_lock);
	follow_opensm(plugin);
	serve_ports(plugin);
	deadline = tg_reports_run(plugin);
	deadline = tg_earlier(deadline, tg_release_run(plugin));
	deadline = tg_earlier(deadline, tg_routing_run(plugin));
	log_rejects(plugin);
	deadline = tg_earlier(deadline, tg_events_run(plugin));
	pthread_mutex_unlock(&plugin->work_lock);
	return deadline;
}

/* Under the lock. */
static void sleep_until(struct tg_plugin *plugin, tg_time deadline)
{
	const tg_time at = tg_since(deadline, TG_CLOCK_BIAS);
	const struct timespec until = { (time_t)(at / TG_SEC), (long)(at % TG_SEC) };

	if (plugin->woken || deadline <= tg_now())
		return;
	if (deadline == TG_NEVER)
		pthread_cond_wait(&plugin->wake, &plugin->lock);
	else
		pthread_cond_clockwait(&plugin->wake, &plugin->lock, CLOCK_MONOTONIC, &until);
}

static void *run(void *context)
{
	struct tg_plugin *plugin = context;

	tg_lock(plugin);
	while (!plugin->stopping && !osm_exit_flag) {
		tg_time deadline;

		plugin->woken = false;
		tg_unlock(plugin);
		deadline = take_turn(plugin);
		tg_lock(plugin);
		sleep_until(plugin, tg_earlier(deadline, tg_ledger_deadline(plugin->ledger)));
	}
	tg_unlock(plugin);
	return NULL;
}

int tg_worker_start(struct tg_plugin *plugin)
{
	return tg_thread_start(&plugin->worker, "trapguard", run, plugin);
}

void tg_worker_stop(struct tg_plugin *plugin)
{
	tg_lock(plugin);
	plugin->stopping = true;
	tg_unlock_and_wake(plugin);
	pthread_join(plugin->worker, NULL);
}
