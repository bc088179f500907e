// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "core/route/routing.h"

#include "core/lock.h"
#include "core/route/tables.h"

struct tg_routing_state *tg_routing_lock(struct tg_core *core)
{
	pthread_mutex_lock(&core->routing.turnstile);
	pthread_mutex_lock(&core->routing.lock);
	pthread_mutex_unlock(&core->routing.turnstile);
	return &core->routing.state;
}

void tg_routing_unlock(struct tg_core *core)
{
	pthread_mutex_unlock(&core->routing.lock);
}

void tg_routing_set_model(struct tg_core *core, struct tg_model *model)
{
	struct tg_routing_state *state = &core->routing.state;
	const char *too_large_for = model ? "" : state->status.engine;

	if (*too_large_for && strcmp(too_large_for, state->too_large_for))
		tg_core_say(core, TG_EVENT_ERROR,
			    "no link is avoided: the forwarding tables are too large to copy");
	g_strlcpy(state->too_large_for, too_large_for, sizeof(state->too_large_for));
	state->model = model;
	state->progress = TG_MODEL_MADE;
	if (model)
		model->routing = state->routings;
}

/* No link was avoided, and the switches had confirmed all of the engine's tables. */
static struct tg_model *make_model(struct tg_routing_copy *copy)
{
	struct tg_model *model;

	tg_tables_from_rows(copy);
	model = tg_model_new(g_steal_pointer(&copy->topology));
	tg_routing_copy_clear(copy);
	if (!model)
		return NULL;
	memcpy(model->steering->rollout.held, model->topology->table,
	       tg_column_at(model->topology, model->topology->lid_count));
	tg_steering_start(model->steering, &(struct tg_avoidances){ 0 });
	return model;
}

/* The SM must never wait for this, so the lock is let go meanwhile, and it may route again. */
static void make_pending(struct tg_core *core, struct tg_routing_state *state)
{
	const uint32_t routing = state->routings;
	struct tg_routing_copy copy = state->copy;
	struct tg_model *model;

	state->copy = (struct tg_routing_copy){ 0 };
	tg_routing_unlock(core);
	model = make_model(&copy);
	tg_routing_lock(core);
	if (state->routings == routing)
		tg_routing_set_model(core, model);
	else
		tg_model_drop(model);
}

struct tg_routing_state *tg_routing_lock_made(struct tg_core *core)
{
	struct tg_routing_state *state;

	pthread_mutex_lock(&core->routing.building);
	state = tg_routing_lock(core);
	while (state->progress == TG_MODEL_PENDING)
		make_pending(core, state);
	pthread_mutex_unlock(&core->routing.building);
	return state;
}

struct tg_routing_state *tg_routing_enter(struct tg_core *core)
{
	TG_SM(core, lock, true);
	core->routing.entered_at = TG_SM(core, now);
	return tg_routing_lock(core);
}

void tg_routing_leave(struct tg_core *core)
{
	uint64_t *longest = &core->routing.state.status.longest_hold;

	*longest =
		tg_later(*longest, tg_since(TG_SM(core, now), core->routing.entered_at) / TG_USEC);
	tg_routing_unlock(core);
	TG_SM(core, unlock);
}

/* While another SM was master, the tables were its own. */
bool tg_routing_may_steer(struct tg_core *core, const struct tg_model *model)
{
	const struct tg_routing_state *state = &core->routing.state;
	const struct tg_sm_settings settings = TG_SM(core, settings);

	return state->progress == TG_MODEL_MADE && model == state->model &&
	       state->stage <= TG_STAGE_DISCOVERY && settings.state == TG_SM_MASTER &&
	       !settings.leaving_standby && !settings.exiting;
}

void tg_routing_requests(struct tg_core *core, const struct tg_topology *topology,
			 struct tg_route_requests *requests)
{
	TG_LEDGER(core, tg_ledger_copy_requests, requests);
	if (topology)
		tg_requests_locate(requests, topology);
}

void tg_routing_tell(struct tg_core *core, struct tg_route_requests *requests, uint32_t index,
		     const struct tg_outcome *outcome)
{
	TG_LEDGER(core, tg_ledger_set_outcome, requests, index, outcome, TG_SM(core, now));
	requests->avoidance_list[index].clear = outcome->clear;
}

void tg_routing_retract(struct tg_core *core, struct tg_route_requests *requests)
{
	const struct tg_model *model = core->routing.state.model;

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
			tg_routing_tell(core, requests, i, &outcome);
	}
}
