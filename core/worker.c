// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The thread that carries out what the ledger decides. */
#include "core/discovery.h"
#include "core/link-query.h"
#include "core/lock.h"
#include "core/log.h"
#include "core/mads.h"
#include "core/observe.h"
#include "core/sweeps.h"

#define STEPS_PER_TURN 64 /* between batches, Reports go out */

/* Under the ledger's lock. */
static bool modify(void *context, struct tg_mad *mad)
{
	struct tg_core *core = context;

	return tg_ledger_modify(core->guarded.ledger, mad, TG_SM(core, now));
}

static void take_answers(struct tg_core *core, enum tg_queue queue)
{
	for (int i = 0; i < STEPS_PER_TURN && tg_mads_have_ended(core, queue); i++) {
		struct tg_ledger *ledger = tg_core_enter(core);
		struct tg_mad mad;

		if (tg_mads_take(core, queue, modify, &mad) &&
		    tg_ledger_answer(ledger, &mad, TG_SM(core, now)))
			tg_mads_submit_keyed(core, &mad);
		tg_core_leave(core);
		tg_mads_flush(core);
	}
}

static void carry_out(struct tg_core *core, const struct tg_task *task)
{
	const bool observing = tg_core_is_observing(core);

	if (task->kind == TG_SEND_MAD) {
		tg_mads_flush(core);
	} else if (task->kind == TG_REPORT_TRAPS) {
		TG_SM(core, reports->post, &task->work);
		if (task->work.light_sweep && !observing)
			tg_sweeper_want(core, TG_SWEEP_LIGHT, false);
	} else if (task->kind == TG_ASK_FOR_SWEEP) {
		if (task->sweep.heavy && !observing)
			tg_sweeper_want(core, TG_SWEEP_HEAVY, false);
		if (task->sweep.after)
			tg_sweeper_want_after(core, task->sweep.after, task->sweep.required);
	}
}

static void take_steps(struct tg_core *core)
{
	for (int i = 0; i < STEPS_PER_TURN &&
			tg_is_due(TG_READ_LEDGER(core, tg_ledger_deadline), TG_SM(core, now));
	     i++) {
		struct tg_ledger *ledger = tg_core_enter(core);
		struct tg_task task;

		tg_ledger_next_task(ledger, TG_SM(core, now), &task);
		if (task.kind == TG_SEND_MAD)
			tg_mads_submit_keyed(core, &task.mad);
		tg_core_leave(core);
		carry_out(core, &task);
	}
}

tg_time tg_worker_turn(struct tg_core *core)
{
	tg_time deadline = tg_observer_run(core);

	tg_discovery_run(core);
	take_answers(core, TG_SWITCH_QUEUE);
	take_answers(core, TG_PORT_QUEUE);
	take_answers(core, TG_COUNTER_QUEUE);
	deadline = tg_earlier(deadline, tg_link_queries_run(core));
	take_steps(core);
	deadline = tg_earlier(deadline, TG_SM(core, reports->run));
	deadline = tg_earlier(deadline, tg_mads_flush(core));
	deadline = tg_earlier(deadline, tg_mads_counters_due(core));
	deadline = tg_earlier(deadline, tg_sweeper_run(core));
	deadline = tg_earlier(deadline, tg_log_run(core));
	return tg_earlier(deadline, TG_READ_LEDGER(core, tg_ledger_deadline));
}

void tg_core_begin_poll(struct tg_core *core, enum tg_poll_kind kind)
{
	TG_LEDGER(core, tg_ledger_begin_poll, kind, TG_SM(core, now));
}

uint32_t tg_core_poll_left(struct tg_core *core)
{
	return TG_READ_LEDGER(core, tg_ledger_poll_left);
}

bool tg_core_take_wakeup(struct tg_core *core)
{
	return atomic_exchange(&core->wakeups[TG_WORKER].signalled, 0);
}
