// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The thread that takes routes off links and puts them back, and checks links for the ledger. */
#include "cable/requests.h"
#include "core/lock.h"
#include "core/mads.h"
#include "core/route/multicast.h"
#include "core/route/routing.h"
#include "core/route/tables.h"
#include "core/route/unicast.h"
#include "core/sweeps.h"

#define LIDS_PER_STEP 32
#define TELL_GAP (250 * TG_MSEC) /* while SMPs are still out */
#define QUERY_TIMEOUT (100 * TG_MSEC) /* with the other switch queries, once one is answered */
#define RANK_GAP TG_SEC /* while noisy links compete for a switch's spare uplinks */

static tg_time from_now(struct tg_core *core, tg_time span)
{
	return tg_after(TG_SM(core, now), span);
}

static bool is_listening(struct tg_core *core)
{
	const struct tg_router *router = &core->router;

	return !router->model ||
	       (!router->planning_since && (!router->out || router->listen_at <= TG_SM(core, now)));
}

/* When to copy the requests again. */
static tg_time news_at(struct tg_core *core)
{
	return tg_earlier(TG_READ_LEDGER(core, tg_ledger_requests_due, &core->router.requests),
			  core->router.copy_at);
}

static void follow_requests(struct tg_core *core)
{
	struct tg_router *router = &core->router;
	struct tg_model *model = router->model;

	tg_routing_requests(core, model ? model->topology : NULL, &router->requests);
	router->copy_at = TG_NEVER;
	router->untold = true;
	router->planning_since = TG_SM(core, now);
	if (!router->out)
		router->tell_at = from_now(core, TELL_GAP);
	if (model)
		tg_steering_request(model->steering, &router->requests.avoidances,
				    TG_SM(core, now));
}

static void follow_model(struct tg_router *router, struct tg_model *present)
{
	if (router->model == present)
		return;
	tg_model_drop(router->model);
	router->model = tg_model_hold(present);
	router->copy_at = router->planning_since = router->listen_at = 0;
}

/* Whether hosts wait for some block. The switches' own traffic follows after that is told. */
static bool is_urgent(const struct tg_router *router)
{
	return router->model && router->model->steering->rollout.urgent_count;
}

/* A dead link starts a sweep too, which is to get the smaller share while hosts wait. */
static unsigned int window_of(struct tg_core *core)
{
	const struct tg_sm_settings settings = TG_SM(core, settings);

	if (settings.rules.sweep_off)
		return 0;
	return MIN(settings.max_wire_smps ?: TG_UNICAST_WINDOW, TG_UNICAST_WINDOW)
	       << is_urgent(&core->router);
}

/* Returns when there is more to send, unless an answer comes first. */
static tg_time roll_out(struct tg_core *core)
{
	struct tg_router *router = &core->router;

	if (!tg_steering_plan(router->model->steering, LIDS_PER_STEP))
		return 0;
	if (router->planning_since) {
		tg_routing_retract(core, &router->requests);
		router->listen_at =
			from_now(core, tg_since(TG_SM(core, now), router->planning_since));
		router->planning_since = 0;
	}
	tg_mads_set_window(core, TG_UNICAST_QUEUE, window_of(core));
	tg_unicast_send(core);
	if (tg_unicast_end_queries(router))
		router->copy_at = 0;
	return tg_steering_deadline(router->model->steering, TG_SM(core, now));
}

static void take_answers(struct tg_core *core)
{
	struct tg_router *router = &core->router;
	const unsigned int out = router->out;
	const bool urgent = is_urgent(router);

	if (tg_unicast_collect(core))
		router->copy_at = tg_earlier(router->copy_at, from_now(core, QUERY_TIMEOUT));
	router->untold |= router->out != out;
	if (urgent && !is_urgent(router))
		router->tell_at = 0;
}

/* `active` says whether the model may be worked on. */
static tg_time steer(struct tg_core *core, bool *active)
{
	struct tg_router *router = &core->router;
	enum tg_need need = TG_NEEDS_NOTHING;
	tg_time next = TG_NEVER;

	follow_model(router, tg_routing_lock_made(core)->model);
	take_answers(core);
	*active = tg_routing_may_steer(core, router->model);
	if (*active && is_listening(core) && tg_is_due(news_at(core), TG_SM(core, now)))
		follow_requests(core);
	if (*active && router->model) {
		next = roll_out(core);
		need = router->model->steering->need;
		router->model->steering->need = TG_NEEDS_NOTHING;
	}
	tg_routing_unlock(core);
	if (need) {
		tg_sweeper_want(core, TG_SWEEP_HEAVY, need == TG_NEEDS_SWEEP_ORDERED);
		tg_core_wake(core);
	}
	return tg_earlier(next, tg_mads_flush(core));
}

/* Before anything is told, so that the SA's paths agree with it. */
static void write_back(struct tg_core *core)
{
	const struct tg_routing_state *state = tg_routing_lock(core);
	struct tg_model *model = core->router.model;
	const bool any = model && (model->any_unwritten || (state->stage == TG_STAGE_IDLE &&
							    tg_model_has_routes_to_mend(model)));

	tg_routing_unlock(core);
	if (!any)
		return;
	tg_routing_enter(core);
	if (state->model == model)
		tg_tables_write_back(core, model);
	if (state->model == model && state->stage == TG_STAGE_IDLE)
		tg_tables_mend_routes(core, model);
	tg_routing_leave(core);
}

static void tell_one(struct tg_core *core, uint32_t index)
{
	struct tg_outcome outcome = { .obstacle = TG_OBSTACLE_NO_TABLES, .settled = true };
	const struct tg_sm_rules rules = TG_SM(core, settings).rules;
	struct tg_router *router = &core->router;

	if (router->model)
		outcome = tg_outcome_of(router->model->steering,
					&router->requests.avoidance_list[index],
					&router->model->multicast);
	if (!outcome.settled && rules.sweep_off)
		outcome.obstacle = TG_OBSTACLE_SWEEP_OFF;
	tg_routing_tell(core, &router->requests, index, &outcome);
	if ((outcome.obstacle == TG_OBSTACLE_MIN_UPLINKS ||
	     outcome.obstacle == TG_OBSTACLE_NO_WAY) &&
	    rules.sweep_on_trap)
		router->copy_at = tg_earlier(router->copy_at, from_now(core, RANK_GAP));
}

static void tell(struct tg_core *core)
{
	struct tg_router *router = &core->router;
	bool present = true;

	write_back(core);
	for (uint32_t i = 0; present && i < router->requests.avoidances.count; i++) {
		tg_routing_lock(core);
		present = tg_routing_may_steer(core, router->model);
		if (present && router->model && !i) {
			tg_multicast_review(core, router->model);
			tg_outcomes_count(router->model->steering, &router->requests.avoidances,
					  false);
		}
		if (present)
			tell_one(core, i);
		tg_routing_unlock(core);
		tg_core_tell(core);
	}
	router->untold = !present;
	router->tell_at = from_now(core, TELL_GAP);
	tg_core_wake(core);
}

/* One at a time, and with no lock, as each link that may go changes the check of the next. */
static void check_routability(struct tg_core *core)
{
	struct tg_router *router = &core->router;
	struct tg_route_requests *requests = &router->requests;
	enum tg_hold objection;
	uint32_t index = 0;

	while (index < requests->avoidances.count && !requests->list[index].to_check)
		index++;
	if (index == requests->avoidances.count)
		return;
	objection = tg_routability_check(router->model ? router->model->topology : NULL, requests,
					 index, NULL);
	tg_routing_lock(core);
	if (tg_routing_may_steer(core, router->model))
		TG_LEDGER(core, tg_ledger_set_check, requests, index, objection, TG_SM(core, now));
	tg_routing_unlock(core);
	router->copy_at = 0;
	tg_core_tell(core);
	tg_core_wake(core);
}

static tg_time follow_multicast(struct tg_core *core)
{
	const bool was_over = !core->multicast.step;
	const tg_time next = tg_multicast_run(core, core->router.model);

	core->router.untold |= core->multicast.step ? was_over : !next;
	return next;
}

/* When to look at the requests again. That may have been put off. */
static tg_time next_look(struct tg_core *core)
{
	return tg_later(news_at(core), core->router.out ? core->router.listen_at : 0);
}

tg_time tg_router_turn(struct tg_core *core)
{
	const struct tg_router *router = &core->router;
	bool active;
	tg_time next = steer(core, &active);
	const bool planned = next, overdue = router->tell_at <= TG_SM(core, now);
	const bool busy = router->out || !router->copy_at;

	if (core->multicast.step >= TG_PASS_CUTTING || (planned && (!busy || overdue)))
		next = tg_earlier(next, follow_multicast(core));
	if (!active || !planned)
		return next;
	if (busy && !overdue)
		return tg_earlier(tg_earlier(next, router->tell_at), next_look(core));
	if (router->untold && (next || overdue))
		tell(core);
	if (next)
		check_routability(core);
	return tg_earlier(next, next_look(core));
}
