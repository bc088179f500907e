// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/steer/router.h"

#include <glib.h>

#include "cable/detours.h"
#include "plugin/steer/directed.h"
#include "plugin/steer/multicast.h"
#include "plugin/steer/unicast.h"

#define LIDS_PER_STEP 32
#define TELL_GAP (250 * TG_MSEC) /* while SMPs are still out */
#define SURVEY_PATIENCE (100 * TG_MSEC) /* with the rest, once one is answered */
#define RANK_GAP TG_SEC /* while noisy links compete for a switch's spare uplinks */

struct tg_router {
	struct tg_routing *routing;
	struct tg_core *core;
	struct tg_sweeper *sweeper;
	pthread_t thread;
	atomic_bool stopping;

	struct tg_model *model; /* held: that in which the claims are located; or NULL */
	struct tg_route_requests requests;
	tg_time copy_at; /* even if the ledger asks for nothing new */
	tg_time planning_since; /* 0 once the plan is done */
	tg_time listen_at; /* until then new wishes wait for the rollout, so that a storm cannot
			      starve it */
	bool untold;
	tg_time tell_at;
	struct tg_unicast unicast;
	struct tg_multicast multicast;
};

static bool is_listening(const struct tg_router *router)
{
	return !router->model ||
	       (!router->planning_since && (!router->unicast.out || router->listen_at <= tg_now()));
}

/* When to copy the wishes again. */
static tg_time news_at(struct tg_router *router)
{
	const struct tg_ledger *ledger = tg_core_lock(router->core);
	const tg_time at = ledger->avoidances != router->requests.revision ?
				   ledger->more_losses_until :
				   TG_NEVER;

	tg_core_unlock(router->core);
	return tg_earlier(at, router->copy_at);
}

static void follow_avoidances(struct tg_router *router)
{
	struct tg_model *model = router->model;

	tg_routing_claims(router->routing, model ? model->topology : NULL, &router->requests);
	router->copy_at = TG_NEVER;
	router->untold = true;
	router->planning_since = tg_now();
	if (!router->unicast.out)
		router->tell_at = tg_after(tg_now(), TELL_GAP);
	if (model)
		tg_steering_request(model->steering, &router->requests.avoidances, tg_now());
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
static unsigned int window_of(const struct tg_router *router)
{
	const uint32_t window = tg_core_osm(router->core)->subn.opt.max_wire_smps;

	return window ? MIN((uint64_t)window << is_urgent(router), TG_UNICAST_SLOTS) :
			TG_UNICAST_SLOTS;
}

static bool is_sweep_off(const struct tg_router *router)
{
	return !tg_core_osm(router->core)->subn.sweeping_enabled;
}

/* Returns when there is more to send, unless an answer comes first. */
static tg_time roll_out(struct tg_router *router, struct tg_model *model)
{
	if (!tg_steering_plan(model->steering, LIDS_PER_STEP))
		return 0;
	if (router->planning_since) {
		tg_routing_retract(router->routing, &router->requests);
		router->listen_at = tg_after(tg_now(), tg_since(tg_now(), router->planning_since));
		router->planning_since = 0;
	}
	tg_unicast_send(&router->unicast, model, is_sweep_off(router) ? 0 : window_of(router));
	if (tg_unicast_end_surveys(&router->unicast))
		router->copy_at = 0;
	return tg_steering_deadline(model->steering, tg_now());
}

/* `active` says whether the model may be worked on. */
static tg_time steer(struct tg_router *router, bool *active)
{
	const struct tg_routing_state *state = tg_routing_lock(router->routing);
	const unsigned int out = router->unicast.out;
	enum tg_need need = TG_NEEDS_NOTHING;
	tg_time next = TG_NEVER;
	bool urgent;

	follow_model(router, state->model);
	urgent = is_urgent(router);
	if (tg_unicast_collect(&router->unicast, router->model))
		router->copy_at = tg_earlier(router->copy_at, tg_after(tg_now(), SURVEY_PATIENCE));
	router->untold |= router->unicast.out != out;
	if (urgent && !is_urgent(router))
		router->tell_at = 0;
	*active = tg_routing_may_steer(router->routing, router->model);
	if (*active && is_listening(router) && tg_is_due(news_at(router), tg_now()))
		follow_avoidances(router);
	if (*active && router->model) {
		next = roll_out(router, router->model);
		need = router->model->steering->need;
		router->model->steering->need = TG_NEEDS_NOTHING;
	}
	tg_routing_unlock(router->routing);
	tg_wire_flush(router->unicast.wire);
	if (need) {
		tg_sweeper_want(router->sweeper, TG_SWEEP_HEAVY, need == TG_NEEDS_SWEEP_ORDERED);
		tg_core_wake(router->core);
	}
	return next;
}

/* Before anything is told, so that the SA's paths agree with it. */
static void write_back(struct tg_router *router)
{
	const struct tg_routing_state *state = tg_routing_lock(router->routing);
	const bool any = router->model &&
			 (router->model->any_unwritten ||
			  (state->stage == TG_STAGE_IDLE && tg_directed_are_stale(router->model)));

	tg_routing_unlock(router->routing);
	if (!any)
		return;
	state = tg_routing_enter(router->routing);
	if (state->model == router->model)
		tg_model_write_back(router->model, tg_core_osm(router->core));
	if (state->model == router->model && state->stage == TG_STAGE_IDLE)
		tg_directed_mend(router->model, &tg_core_osm(router->core)->subn);
	tg_routing_leave(router->routing);
}

static void tell_one(struct tg_router *router, uint32_t index)
{
	struct tg_outcome outcome = { .obstacle = TG_OBSTACLE_NO_TABLES, .settled = true };
	struct tg_model *model = router->model;

	if (model)
		outcome = tg_outcome_of(model->steering, &router->requests.avoidance_list[index],
					&model->multicast);
	if (!outcome.settled && is_sweep_off(router))
		outcome.obstacle = TG_OBSTACLE_SWEEP_OFF;
	tg_routing_tell(router->routing, &router->requests, index, &outcome);
	if ((outcome.obstacle == TG_OBSTACLE_MIN_UPLINKS ||
	     outcome.obstacle == TG_OBSTACLE_NO_WAY) &&
	    tg_core_osm(router->core)->subn.opt.sweep_on_trap)
		router->copy_at = tg_earlier(router->copy_at, tg_after(tg_now(), RANK_GAP));
}

static void tell(struct tg_router *router)
{
	bool present = true;

	write_back(router);
	for (uint32_t i = 0; present && i < router->requests.avoidances.count; i++) {
		tg_routing_lock(router->routing);
		present = tg_routing_may_steer(router->routing, router->model);
		if (present && router->model && !i) {
			tg_multicast_review(&router->multicast, router->model);
			tg_outcomes_count(router->model->steering, &router->requests.avoidances,
					  false);
		}
		if (present)
			tell_one(router, i);
		tg_routing_unlock(router->routing);
		tg_core_tell(router->core);
	}
	router->untold = !present;
	router->tell_at = tg_after(tg_now(), TELL_GAP);
	tg_core_wake(router->core);
}

/* One at a time, and with no lock: each link that is cleared changes the next one's outlook. */
static void judge(struct tg_router *router)
{
	struct tg_route_requests *requests = &router->requests;
	struct tg_ledger *ledger;
	struct tg_admin *admin;
	enum tg_hold verdict;
	uint32_t index = 0;

	while (index < requests->avoidances.count && !requests->list[index].asking)
		index++;
	if (index == requests->avoidances.count)
		return;
	verdict = tg_routability_check(router->model ? router->model->terrain :
						       (struct tg_terrain){ 0 },
				       requests, index, NULL);
	tg_routing_lock(router->routing);
	ledger = tg_core_lock(router->core);
	admin = tg_requests_admin(requests, index, ledger);
	if (admin && tg_detours_is_asking(admin) &&
	    tg_routing_may_steer(router->routing, router->model))
		tg_detours_judge(ledger, admin, verdict, tg_now());
	tg_core_unlock(router->core);
	tg_routing_unlock(router->routing);
	router->copy_at = 0;
	tg_core_tell(router->core);
	tg_core_wake(router->core);
}

static tg_time follow_multicast(struct tg_router *router)
{
	const bool was_over = !router->multicast.step;
	const tg_time next = tg_multicast_run(&router->multicast, router->model);

	router->untold |= router->multicast.step ? was_over : !next;
	return next;
}

/* When to look at the wishes again. That may have been put off. */
static tg_time next_look(struct tg_router *router)
{
	const tg_time at = news_at(router);

	return router->unicast.out ? tg_later(at, router->listen_at) : at;
}

static tg_time take_turn(struct tg_router *router)
{
	bool active;
	tg_time next = steer(router, &active);
	const bool planned = next, overdue = router->tell_at <= tg_now();
	const bool busy = router->unicast.out || !router->copy_at;

	if (router->multicast.step >= TG_PASS_CUTTING || (planned && (!busy || overdue)))
		next = tg_earlier(next, follow_multicast(router));
	if (!active || !planned)
		return next;
	if (busy && !overdue)
		return tg_earlier(tg_earlier(next, router->tell_at), next_look(router));
	if (router->untold && (next || overdue))
		tell(router);
	if (next)
		judge(router);
	return tg_earlier(next, next_look(router));
}

static void *run(void *context)
{
	struct tg_router *router = context;

	while (!router->stopping && !osm_exit_flag)
		tg_core_sleep(router->core, TG_ROUTER, take_turn(router));
	return NULL;
}

struct tg_router *tg_router_start(struct tg_routing *routing, struct tg_wire *wire,
				  struct tg_sweeper *sweeper)
{
	struct tg_router *router = calloc(1, sizeof(*router));
	struct tg_core *core = tg_routing_core(routing);

	if (!router)
		return NULL;
	router->routing = router->multicast.routing = routing;
	router->core = core;
	router->sweeper = sweeper;
	router->unicast.wire = router->multicast.wire = wire;
	router->unicast.wakeup = router->multicast.wakeup = tg_core_wakeup(core, TG_ROUTER);
	if (!tg_thread_start(&router->thread, "tg-router", run, router))
		return router;
	free(router);
	return NULL;
}

void tg_router_stop(struct tg_router *router)
{
	if (atomic_exchange(&router->stopping, true))
		return;
	tg_wakeup_signal(router->unicast.wakeup);
	pthread_join(router->thread, NULL);
}

void tg_router_free(struct tg_router *router)
{
	if (!router)
		return;
	tg_router_stop(router);
	tg_unicast_clear(&router->unicast);
	tg_model_drop(router->multicast.model);
	tg_model_drop(router->model);
	free(router);
}
