// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/steer/routing.h"

#include "cable/detours.h"

struct tg_routing {
	struct tg_core *core;
	osm_opensm_t *osm;
	pthread_mutex_t turnstile; /* or the router could take the lock again and again */
	pthread_mutex_t lock;
	struct tg_routing_state state;
	tg_time entered_at;
};

struct tg_routing *tg_routing_new(struct tg_core *core)
{
	struct tg_routing *routing = malloc(sizeof(*routing));

	if (routing)
		*routing = (struct tg_routing){ .core = core,
						.osm = tg_core_osm(core),
						.turnstile = PTHREAD_MUTEX_INITIALIZER,
						.lock = PTHREAD_MUTEX_INITIALIZER,
						.state.stage = TG_STAGE_STALE };
	return routing;
}

void tg_routing_free(struct tg_routing *routing)
{
	if (routing)
		tg_model_drop(routing->state.model);
	free(routing);
}

struct tg_core *tg_routing_core(const struct tg_routing *routing)
{
	return routing->core;
}

struct tg_routing_state *tg_routing_lock(struct tg_routing *routing)
{
	pthread_mutex_lock(&routing->turnstile);
	pthread_mutex_lock(&routing->lock);
	pthread_mutex_unlock(&routing->turnstile);
	return &routing->state;
}

void tg_routing_unlock(struct tg_routing *routing)
{
	pthread_mutex_unlock(&routing->lock);
}

struct tg_routing_state *tg_routing_enter(struct tg_routing *routing)
{
	cl_plock_excl_acquire(&routing->osm->lock);
	routing->entered_at = tg_now();
	return tg_routing_lock(routing);
}

void tg_routing_leave(struct tg_routing *routing)
{
	uint64_t *longest = &routing->state.status.longest_hold;

	*longest = tg_later(*longest, tg_since(tg_now(), routing->entered_at) / TG_USEC);
	tg_routing_unlock(routing);
	cl_plock_release(&routing->osm->lock);
}

bool tg_routing_may_steer(const struct tg_routing *routing, const struct tg_model *model)
{
	const osm_subn_t *subnet = &routing->osm->subn;

	/* While another SM was master, the tables were its own. */
	return model == routing->state.model && routing->state.stage <= TG_STAGE_DISCOVERY &&
	       subnet->sm_state == IB_SMINFO_STATE_MASTER && !subnet->coming_out_of_standby &&
	       !osm_exit_flag;
}

void tg_routing_claims(struct tg_routing *routing, const struct tg_topology *topology,
		       struct tg_route_requests *requests)
{
	tg_requests_copy(requests, tg_core_lock(routing->core));
	tg_core_unlock(routing->core);
	if (topology)
		tg_requests_locate(requests, topology);
}

void tg_routing_tell(struct tg_routing *routing, struct tg_route_requests *requests, uint32_t index,
		     const struct tg_outcome *outcome)
{
	struct tg_ledger *ledger = tg_core_lock(routing->core);
	struct tg_admin *admin = tg_requests_admin(requests, index, ledger);

	if (admin)
		tg_detours_tell(ledger, admin, outcome, tg_now());
	tg_core_unlock(routing->core);
	requests->avoidance_list[index].clear = outcome->clear;
}

void tg_routing_retract(struct tg_routing *routing, struct tg_route_requests *requests)
{
	const struct tg_model *model = routing->state.model;

	if (model)
		tg_outcomes_count(model->steering, &requests->avoidances, true);
	for (uint32_t i = 0; i < requests->avoidances.count; i++) {
		struct tg_outcome outcome = { .obstacle = TG_OBSTACLE_NO_TABLES };

		if (!requests->avoidance_list[i].clear)
			continue;
		if (model)
			outcome = tg_outcome_of(model->steering, &requests->avoidance_list[i],
						&model->multicast);
		outcome.settled = false;
		if (!outcome.clear)
			tg_routing_tell(routing, requests, i, &outcome);
	}
}
