// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Hands observations to the detectors, and takes the ledger's steps in their order. */
#include "cable/admin.h"
#include "cable/cabling.h"
#include "cable/detect/detector.h"
#include "cable/detect/traps.h"
#include "cable/detours.h"
#include "cable/health.h"
#include "cable/queries.h"
#include "cable/suspicion.h"
#include "cable/counter-query.h"

#define CABLES_PER_STEP 16

void tg_ledger_configure(struct tg_ledger *ledger, const struct tg_rules *rules, tg_time now)
{
	ledger->rules = *rules;
	tg_detours_reopen(ledger, false);
	tg_health_review(ledger, now);
	tg_ledger_judge_at(ledger, 0);
}

void tg_ledger_set_sm_rules(struct tg_ledger *ledger, struct tg_sm_rules rules)
{
	ledger->sm = rules;
}

void tg_ledger_observe_port(struct tg_ledger *ledger, const struct tg_port_reading *reading,
			    tg_time now)
{
	struct tg_port_snapshot snapshot;

	tg_ledger_look(ledger, reading->at, &snapshot);
	for (enum tg_cause cause = 0; ledger->reach && cause < TG_CAUSES; cause++)
		if (tg_detectors[cause]->observe_port)
			tg_detectors[cause]->observe_port(ledger, reading, &snapshot, now);
}

static void follow_health(struct tg_ledger *ledger, struct tg_cable *cable, tg_time now)
{
	struct tg_health *health = cable->health;

	if (!health || !health->reconsider)
		return;
	health->reconsider = false;
	if (tg_health_disabling_cause(ledger, cable) != TG_CAUSES)
		tg_admin_consider(ledger, cable, health->subject, now);
}

static void serve(struct tg_ledger *ledger, struct tg_meter *meter, tg_time now,
		  struct tg_work *work)
{
	struct tg_cable *cable;
	unsigned int changes;

	tg_cabling_look(ledger, meter->id, now);
	changes = tg_policy_serve(ledger, meter, now, work);
	cable = tg_meter_cable(ledger, meter);
	tg_health_follow_traps(ledger, cable, now);
	tg_detours_notice(ledger, cable);
	if (changes & TG_OVER_LIMIT)
		tg_admin_consider(ledger, cable, tg_cable_side(cable, meter->id), now);
	follow_health(ledger, cable, now);
}

/* After a sweep, any cable may lead elsewhere, and its ends may have other names or LIDs. */
static void check_cabling(struct tg_ledger *ledger, tg_time now)
{
	for (int i = 0; i < CABLES_PER_STEP && ledger->unchecked; i++) {
		const struct tg_cable *cable = tg_cable_at(ledger, --ledger->unchecked);
		const struct tg_port_id ends[] = { cable->ends[0].id, cable->ends[1].id };

		for (unsigned int side = 0; side < 2; side++)
			tg_cabling_look(ledger, ends[side], now);
	}
}

static void take_other_step(struct tg_ledger *ledger, tg_time now, struct tg_task *task)
{
	struct tg_meter *meter;

	tg_ledger_judge(ledger, NULL, now);
	if (tg_is_due(ledger->health_due, now))
		tg_health_run_timers(ledger, now);
	if (tg_is_due(ledger->suspects_due, now))
		tg_suspicion_run_timers(ledger, now);
	meter = tg_meters_take(ledger, now);
	task->kind = meter ? TG_REPORT_TRAPS : TG_NO_TASK;
	if (meter)
		serve(ledger, meter, now, &task->work);
	else
		check_cabling(ledger, now);
}

static bool wants_sweep(const struct tg_ledger *ledger)
{
	return ledger->sweep.heavy || ledger->sweep.after;
}

/* Queries come before traps: their windows bound them, and nothing bounds a flood. */
void tg_ledger_next_task(struct tg_ledger *ledger, tg_time now, struct tg_task *task)
{
	if (wants_sweep(ledger)) {
		*task = (struct tg_task){ TG_ASK_FOR_SWEEP, .sweep = ledger->sweep };
		ledger->sweep = (struct tg_sweep_request){ 0 };
	} else if (tg_is_due(tg_switch_queries_deadline(ledger), now)) {
		task->kind =
			tg_switch_query_begin(ledger, now, &task->mad) ? TG_SEND_MAD : TG_NO_TASK;
	} else if (tg_is_due(tg_port_queries_deadline(ledger), now)) {
		task->kind =
			tg_port_query_begin(ledger, now, &task->mad) ? TG_SEND_MAD : TG_NO_TASK;
	} else if (tg_is_due(tg_counter_queries_deadline(ledger), now)) {
		task->kind =
			tg_counter_query_begin(ledger, now, &task->mad) ? TG_SEND_MAD : TG_NO_TASK;
	} else {
		take_other_step(ledger, now, task);
	}
}

tg_time tg_ledger_deadline(const struct tg_ledger *ledger)
{
	const tg_time queries = tg_earlier(
		tg_earlier(tg_switch_queries_deadline(ledger), tg_port_queries_deadline(ledger)),
		tg_counter_queries_deadline(ledger));
	const tg_time causes = tg_earlier(tg_earlier(ledger->health_due, ledger->suspects_due),
					  ledger->judging.due);

	if (wants_sweep(ledger) || ledger->unchecked)
		return 0;
	return tg_earlier(tg_meters_deadline(ledger), tg_earlier(queries, causes));
}

bool tg_ledger_has_work(const struct tg_ledger *ledger)
{
	return ledger->queue_length;
}

bool tg_ledger_answer(struct tg_ledger *ledger, struct tg_mad *mad, tg_time now)
{
	if (mad->queue == TG_COUNTER_QUEUE)
		return tg_counter_query_answer(ledger, mad, now);
	return (mad->queue == TG_PORT_QUEUE ? tg_port_query_answer :
					      tg_switch_query_answer)(ledger, mad, now);
}
