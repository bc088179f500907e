// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "core/discovery.h"

#include <inttypes.h>

#include "core/lock.h"
#include "core/names.h"
#include "service/clock.h"
#include "core/link-query.h"
#include "core/plan.h"

enum news {
	TOPOLOGY_CHANGED = 1 << 0,
	SWEEP_ENDED = 1 << 1,
	WAS_STANDBY = 1 << 2,
};

enum role_change {
	STOOD_DOWN = 1 << 0,
	TOOK_OVER = 1 << 1, /* as a standby, and has ended its first sweep */
};

void tg_core_note_predecessor(struct tg_core *core)
{
	TG_LEDGER(core, tg_ledger_mark_inherited, TG_SM(core, now));
}

void tg_discovery_note(struct tg_core *core, enum tg_sweep_stage stage)
{
	if (stage != TG_SWEEP_BEGUN)
		core->discovery.news |=
			TOPOLOGY_CHANGED | (stage == TG_SWEEP_ENDED ? SWEEP_ENDED : 0);
	else if (TG_SM(core, settings).leaving_standby)
		core->discovery.news |= WAS_STANDBY;
	if (stage == TG_SWEEP_BEGUN)
		core->discovery.begun_at = TG_SM(core, now);
}

void tg_discovery_repeat(struct tg_core *core)
{
	TG_LOCK_SCOPE(&core->discovery.lock);
	if (core->discovery.established)
		core->discovery.news |= TOPOLOGY_CHANGED | SWEEP_ENDED;
}

static unsigned int take_news(struct tg_core *core, unsigned int which)
{
	return atomic_fetch_and(&core->discovery.news, ~which) & which;
}

/* The locks are let go between its steps. */
static void step_through(struct tg_core *core,
			 bool (*step)(struct tg_ledger *ledger, uint32_t *cursor, tg_time now))
{
	uint32_t cursor = 0;

	for (bool more = true; more;) {
		struct tg_ledger *ledger = tg_core_enter(core);

		more = step(ledger, &cursor, TG_SM(core, now));
		tg_core_leave(core);
	}
}

/* NULL without memory. */
static struct tg_topology *read_topology(struct tg_core *core, bool ended)
{
	struct tg_topology *topology;

	TG_SM(core, lock, false);
	topology = TG_SM(core, topology, ended ? TG_WITH_CABLES : TG_NO_EXTRAS);
	TG_SM(core, unlock);
	if (topology && ended)
		tg_names_update(core, topology);
	return topology;
}

static void copy_topology(struct tg_core *core, bool ended)
{
	const bool first = ended && !core->discovery.established;
	const tg_time begun = core->discovery.begun_at;
	struct tg_resolution *plan;
	struct tg_topology *topology;
	struct tg_ledger *ledger;

	core->discovery.established |= ended;
	step_through(core, tg_ledger_follow_cabling);
	topology = read_topology(core, ended);
	if (!topology)
		return;
	plan = ended ? tg_plan_follow(core, topology) : NULL;
	ledger = tg_core_lock(core);
	if (tg_ledger_set_topology(ledger, topology, TG_SM(core, now)) && ended)
		tg_ledger_learn(ledger, topology, plan ? &plan->list : NULL, begun,
				TG_SM(core, now));
	tg_core_unlock(core);
	tg_resolution_free(plan);
	if (ended) {
		step_through(core, tg_ledger_find_disabled);
		step_through(core, tg_ledger_judge);
		tg_link_queries_want(core);
		tg_names_review_protect(core, true, first);
	}
	tg_core_tell(core);
	tg_core_wake(core);
}

/* An SM has discovered the fabric before it becomes a standby, and may get no copy. */
static void learn_as_standby(struct tg_core *core)
{
	struct tg_topology *topology = read_topology(core, true);

	if (topology)
		TG_LEDGER(core, tg_ledger_learn, topology, NULL, TG_NEVER, TG_SM(core, now));
	tg_topology_free(topology);
}

static void stand_down(struct tg_core *core)
{
	TG_LEDGER(core, tg_ledger_stand_down, TG_SM(core, now));
	tg_core_tell(core);
	tg_core_wake(core);
}

static void follow_role(struct tg_core *core, enum tg_sm_state state)
{
	struct tg_discovery *discovery = &core->discovery;
	/* A handover raises no event, so the SM may have been away and back while we slept. */
	const bool was_standby = take_news(core, WAS_STANDBY);
	const bool lost = (discovery->state == TG_SM_MASTER && state != TG_SM_MASTER) ||
			  (was_standby && discovery->established);

	if (lost || (state == TG_SM_STANDBY && discovery->state != state))
		stand_down(core);
	if (!lost && state == TG_SM_STANDBY && discovery->state != state) {
		learn_as_standby(core);
		tg_core_tell(core);
	}
	if (lost) {
		discovery->role_changes |= STOOD_DOWN;
		discovery->established = false;
	}
	discovery->state = state;
	discovery->stood_by |= was_standby || state == TG_SM_STANDBY;
}

void tg_discovery_follow(struct tg_core *core)
{
	struct tg_discovery *discovery = &core->discovery;
	unsigned int news;
	TG_LOCK_SCOPE(&discovery->lock);

	follow_role(core, TG_SM(core, settings).state);
	news = discovery->state == TG_SM_MASTER ? take_news(core, TOPOLOGY_CHANGED | SWEEP_ENDED) :
						  0;
	if (news)
		copy_topology(core, news & SWEEP_ENDED);
	if (discovery->stood_by && discovery->established) {
		discovery->stood_by = false;
		discovery->role_changes |= TOOK_OVER;
	}
}

static void announce_takeover(struct tg_core *core)
{
	const tg_time copied = tg_copies_own_time(&core->copies);

	if (copied)
		tg_core_say(core, TG_EVENT_MASTER,
			    "this SM was a standby, and has taken over with a copy that is %" PRIu64
			    " s old",
			    tg_since(tg_read_clock(CLOCK_REALTIME), copied) / TG_SEC);
	else
		tg_core_say(
			core, TG_EVENT_MASTER,
			"this SM was a standby, and has taken over with no copy of the records");
}

void tg_discovery_run(struct tg_core *core)
{
	unsigned int changes;

	tg_discovery_follow(core);
	changes = atomic_exchange(&core->discovery.role_changes, 0);
	if (changes & STOOD_DOWN) {
		TG_SM(core, reports->drop_all);
		tg_core_say(core, TG_EVENT_STANDBY,
			    "no longer master; runs ended, waiting Reports dropped");
	}
	if (changes & TOOK_OVER)
		announce_takeover(core);
}

void tg_core_say_stopped(struct tg_core *core)
{
	TG_LOCK_SCOPE(&core->discovery.lock);

	if (core->discovery.state == TG_SM_MASTER)
		tg_core_say(core, TG_EVENT_STOPPED, "the cables are no longer watched from here");
}
