// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "core/observe.h"

#include <inttypes.h>

#include "core/link-query.h"
#include "core/lock.h"
#include "core/sweeps.h"

#define MOST_READINGS 16384
#define MOST_COUNTS 8192
#define READINGS_PER_TURN 64
#define FAILS_BEFORE (2 * TG_SEC) /* an SMP may fail this long before the trap for a lost link */

struct sm_counts {
	struct tg_port_id of_node;
	struct tg_counts counts;
};

void tg_observer_init(struct tg_core *core)
{
	core->observer.limit =
		(struct tg_limiter){ .interval = TG_MINUTE, .burst = TG_REJECT_BURST };
	tg_inbox_init(&core->observer.readings, sizeof(struct tg_port_reading), MOST_READINGS,
		      &core->arena);
	tg_inbox_init(&core->observer.counts, sizeof(struct sm_counts), MOST_COUNTS, &core->arena);
}

static void note_reject(struct tg_core *core, struct tg_reject reject, tg_time now)
{
	struct tg_observer *observer = &core->observer;
	TG_LOCK_SCOPE(&observer->lock);

	reject.total = ++observer->rejected;
	if (observer->waiting < TG_REJECT_BURST && tg_limiter_take(&observer->limit, now)) {
		observer->rejects[observer->waiting++] = reject;
		tg_core_wake(core);
	}
}

void tg_core_trap(struct tg_core *core, const struct tg_notice *notice, uint16_t sender,
		  struct tg_port_id at, enum tg_trap_outcome located)
{
	const struct tg_observation observation = { at, notice->trap - TG_TRAP_FIRST,
						    TG_SM(core, now), notice->producer,
						    notice->type };
	struct tg_ledger *ledger = tg_core_lock(core);
	const enum tg_trap_outcome outcome = tg_ledger_observe_trap(ledger, &observation, located);
	const bool work = tg_ledger_has_work(ledger);

	tg_core_unlock(core);
	if (work)
		tg_core_wake(core);
	if (outcome >= TG_UNTRACKED)
		note_reject(core, (struct tg_reject){ *notice, sender, outcome, 0 },
			    observation.when);
}

enum tg_trap_128 tg_core_trap_128(struct tg_core *core, uint64_t guid)
{
	const tg_time now = TG_SM(core, now);
	const enum tg_trap_128 outcome = TG_LEDGER(core, tg_ledger_observe_trap_128, guid, now);

	if (outcome != TG_128_PASS)
		core->observer.intercepted_at = now;
	tg_core_wake(core);
	return outcome;
}

void tg_core_switch_reset(struct tg_core *core, uint64_t guid)
{
	TG_LEDGER(core, tg_ledger_observe_reset, guid, TG_SM(core, now));
	tg_core_wake(core);
}

bool tg_core_wants_port_changes(const struct tg_core *core)
{
	return core->observer.established;
}

void tg_core_port_changed(struct tg_core *core, const struct tg_port_reading *reading)
{
	tg_inbox_put(&core->observer.readings, reading);
	tg_core_wake(core);
}

void tg_core_counters(struct tg_core *core, struct tg_port_id of_node,
		      const struct tg_counts *counts)
{
	if (core->observer.established &&
	    tg_inbox_put(&core->observer.counts, &(struct sm_counts){ of_node, *counts }))
		tg_core_wake(core);
}

void tg_core_report_sent(struct tg_core *core, const struct tg_report *report)
{
	TG_LEDGER(core, tg_ledger_count_report, report);
}

void tg_observer_note(struct tg_core *core, enum tg_sweep_stage stage)
{
	const struct tg_sm_settings settings = TG_SM(core, settings);

	if (stage == TG_SWEEP_BEGUN)
		core->observer.intercepted_at = 0;
	if (settings.leaving_standby || settings.state != TG_SM_MASTER)
		core->observer.established = false;
	else if (stage == TG_SWEEP_ENDED)
		core->observer.established = true;
}

static void tell_rejects(struct tg_core *core)
{
	static const char *const reasons[TG_TRAP_OUTCOMES] = {
		[TG_UNTRACKED] = "the table of ports is full (trapguard.max_ports)",
		[TG_UNKNOWN_LID] = "unknown LID",
		[TG_FOREIGN] = "the port belongs to another node",
		[TG_NO_SUCH_PORT] = "no such port",
	};
	struct tg_observer *observer = &core->observer;
	struct tg_reject rejects[TG_REJECT_BURST];
	unsigned int count;

	pthread_mutex_lock(&observer->lock);
	count = observer->waiting;
	memcpy(rejects, observer->rejects, count * sizeof(*rejects));
	observer->waiting = 0;
	pthread_mutex_unlock(&observer->lock);
	for (const struct tg_reject *each = rejects; each < rejects + count; each++)
		tg_core_say(core, TG_EVENT_REJECTED,
			    "trap %u from LID %u for LID %u port %u: %s (%" PRIu64
			    " rejected so far)",
			    each->notice.trap, each->sender, each->notice.lid, each->notice.port,
			    reasons[each->outcome], each->total);
}

/* If its own SMP has failed around a trap that we kept from it, the SM may have dropped nodes. */
static void repeat_spoiled_sweep(struct tg_core *core)
{
	const tg_time failed_at = core->mads.failed_at;
	tg_time trap_at = core->observer.intercepted_at;

	if (trap_at && failed_at && tg_since(trap_at, failed_at) <= FAILS_BEFORE &&
	    atomic_compare_exchange_strong(&core->observer.intercepted_at, &trap_at, 0))
		tg_sweeper_want_after(core, TG_SM(core, now), false);
}

static bool take_reading(struct tg_core *core)
{
	struct tg_port_reading reading;
	struct tg_ledger *ledger;

	if (!tg_inbox_take(&core->observer.readings, &reading))
		return false;
	ledger = tg_core_enter(core);
	tg_ledger_observe_port(ledger, &reading, TG_SM(core, now));
	tg_core_leave(core);
	if (reading.port_state == TG_PORT_ACTIVE)
		tg_link_queries_want(core);
	return true;
}

static bool take_counts(struct tg_core *core)
{
	struct tg_link_end ends[2];
	struct tg_ledger *ledger;
	struct sm_counts read;

	if (!tg_inbox_take(&core->observer.counts, &read))
		return false;
	ledger = tg_core_enter(core);
	if (TG_SM(core, link, read.of_node, ends))
		tg_ledger_observe_sm_counts(ledger, ends[0].id, &read.counts, TG_SM(core, now));
	tg_core_leave(core);
	return true;
}

tg_time tg_observer_run(struct tg_core *core)
{
	tell_rejects(core);
	repeat_spoiled_sweep(core);
	for (int i = 0; i < READINGS_PER_TURN; i++)
		if (!take_reading(core) && !take_counts(core))
			return TG_NEVER;
	return 0;
}
