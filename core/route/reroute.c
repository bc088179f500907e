// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What goes with each of the SM's own routings. For the thread that sweeps. */

#include <stdlib.h>

#include "core/lock.h"
#include "core/route/routing.h"
#include "core/route/tables.h"
#include "route/steering.h"

#define PLANNING_TIME (500 * TG_MSEC) /* under the subnet lock; the router does the rest */

struct reroute {
	struct tg_core *core;
	struct tg_routing_state *state;
	const struct tg_engine *engine;
	struct tg_route_requests *requests; /* NULL without memory */
	tg_time start;
};

static void swap_detours(const struct reroute *reroute, enum tg_lft_kind kind, bool in)
{
	const struct tg_model *model = reroute->state->model;

	if (model && model->steering->has_detours)
		tg_tables_swap(reroute->core, model->topology, kind,
			       in ? model->topology->table : model->steering->rollout.held,
			       in ? model->steering->rollout.held : model->topology->table);
}

/* Brings the SM's tables in line with what we know of the switches. */
static void settle(const struct reroute *reroute)
{
	if (!reroute->state->model)
		return;
	tg_tables_write_back(reroute->core, reroute->state->model);
	tg_tables_mark_doubts(reroute->core, reroute->state->model);
}

static void begin(struct reroute *reroute, bool engine_runs)
{
	settle(reroute);
	TG_LEDGER(reroute->core, tg_ledger_follow_routing, engine_runs, TG_SM(reroute->core, now));
	reroute->requests = malloc(sizeof(*reroute->requests));
	if (reroute->requests)
		tg_routing_requests(reroute->core, NULL, reroute->requests);
}

static void finish(const struct reroute *reroute)
{
	uint64_t *longest = &reroute->state->status.longest_addition;

	free(reroute->requests);
	*longest =
		tg_later(*longest, tg_since(TG_SM(reroute->core, now), reroute->start) / TG_USEC);
}

/* Whether nothing is asked of routing, and the switches have nothing of ours. */
static bool is_untouched(const struct reroute *reroute)
{
	const struct tg_model *old = reroute->state->model;

	return reroute->requests && !reroute->requests->avoidances.count &&
	       !reroute->core->router.out &&
	       !(old && (old->steering->has_detours || old->steering->marked));
}

/* NULL without memory. */
static struct tg_topology *copy_topology(const struct reroute *reroute,
					 enum tg_topology_extra extra)
{
	struct tg_topology *topology =
		reroute->requests ? TG_SM(reroute->core, topology, extra) : NULL;

	if (topology) {
		topology->engine = *reroute->engine;
		tg_requests_locate(reroute->requests, topology);
	}
	return topology;
}

/* Once the engine has routed, and with room for its table. NULL beyond the limit too. */
static struct tg_topology *copy_routed(const struct reroute *reroute)
{
	struct tg_topology *topology = copy_topology(reroute, TG_WITH_ROUTING);

	if (topology && !tg_topology_add_table(topology))
		tg_topology_free(g_steal_pointer(&topology));
	return topology;
}

/* An engine that takes no detours may avoid marked links by itself. Its own time is not ours. */
static bool run_engine(struct reroute *reroute, tg_route_fn *route, void *context)
{
	const bool marks = tg_engine_takes_marks(reroute->engine) && !is_untouched(reroute);
	struct tg_topology *topology = marks ? copy_topology(reroute, TG_NO_EXTRAS) : NULL;
	struct tg_choice choice = { 0 };
	TG_ARENA(arena);
	tg_time start;
	bool routed;

	if (topology)
		tg_choice_init(&choice, topology, &arena);
	if (topology && !arena.failed)
		tg_choice_make(&choice, &reroute->requests->avoidances, NULL);
	start = TG_SM(reroute->core, now);
	routed = route(context, topology, arena.failed ? NULL : choice.avoid);
	reroute->start += tg_since(TG_SM(reroute->core, now), start);
	tg_topology_free(topology);
	return routed;
}

/* With the engine's own table as the SM's new one. NULL beyond the limits or the memory. */
static struct tg_model *make_model(const struct reroute *reroute, struct tg_topology *topology)
{
	const tg_time limit = tg_after(TG_SM(reroute->core, now), PLANNING_TIME);
	struct tg_model *model;

	if (topology)
		tg_tables_read(reroute->core, topology, TG_LFT_NEW, topology->table);
	model = tg_model_new(topology);
	if (!model)
		return NULL;
	tg_tables_read(reroute->core, topology, TG_LFT_HELD, model->steering->rollout.held);
	tg_steering_start(model->steering, &reroute->requests->avoidances);
	while (!tg_steering_plan(model->steering, 1) && TG_SM(reroute->core, now) < limit)
		continue;
	return model;
}

/* Drops the last routing for one by that engine, whose name is empty if none has routed. */
static void replace_routing(const struct reroute *reroute, const char *engine)
{
	struct tg_routing_state *state = reroute->state;
	const char *expected =
		*reroute->engine->configured ? reroute->engine->configured : reroute->engine->name;
	const char *before = state->progress == TG_NEVER_ROUTED ? expected : state->status.engine;

	if (strcmp(engine, before))
		tg_core_say(reroute->core, TG_EVENT_ENGINE, "%s routes the fabric, in place of %s",
			    *engine ? engine : "no engine", *before ? before : "none");
	g_strlcpy(state->status.engine, engine, sizeof(state->status.engine));
	tg_model_drop(g_steal_pointer(&state->model));
	tg_routing_copy_clear(&state->copy);
	state->routings++;
	state->stage = *engine ? TG_STAGE_ROUTED : TG_STAGE_IDLE;
}

static void adopt(const struct reroute *reroute, struct tg_model *model, const char *engine)
{
	replace_routing(reroute, engine);
	tg_routing_set_model(reroute->core, model);
	TG_SM(reroute->core, tables->hand_over_trees,
	      model && tg_engine_takes_detours(reroute->engine) && tg_model_avoids(model));
	if (model)
		tg_tables_mend_routes(reroute->core, model);
	if (reroute->requests)
		tg_routing_retract(reroute->core, reroute->requests);
}

static void add_detours(const struct reroute *reroute)
{
	const struct tg_model *old = reroute->state->model;
	struct tg_model *model = make_model(reroute, copy_routed(reroute));

	if (model) {
		tg_steering_follow_routing(model->steering, old ? old->steering : NULL);
		tg_tables_swap(reroute->core, model->topology, TG_LFT_NEW, model->topology->table,
			       model->steering->rollout.held);
	}
	adopt(reroute, model, reroute->engine->name);
}

void tg_core_route(struct tg_core *core, const struct tg_engine *engine, tg_route_fn *route,
		   void *context)
{
	struct reroute reroute = { core, tg_routing_lock(core), engine, .start = TG_SM(core, now) };
	bool routed;

	reroute.state->stage = TG_STAGE_STALE;
	begin(&reroute, true);
	/* minhop keeps the entries that it finds, and would take ours for its own. */
	swap_detours(&reroute, TG_LFT_HELD, false);
	routed = run_engine(&reroute, route, context);
	swap_detours(&reroute, TG_LFT_HELD, true);
	if (routed && !is_untouched(&reroute))
		add_detours(&reroute);
	else if (!routed && engine->count == 1)
		adopt(&reroute, NULL, "");
	finish(&reroute);
	tg_routing_unlock(core);
}

/* A healthy fabric pays only for a plain copy under the lock. Returns whether that will do. */
static bool leave_copy(const struct reroute *reroute, struct tg_topology *topology)
{
	struct tg_routing_copy copy = { .topology = topology };

	if (!topology || !is_untouched(reroute) ||
	    tg_tables_find_failed(reroute->core, topology, NULL) ||
	    !tg_tables_copy_rows(reroute->core, &copy))
		return false;
	replace_routing(reroute, reroute->engine->name);
	reroute->state->copy = copy;
	reroute->state->progress = TG_MODEL_PENDING;
	TG_SM(reroute->core, tables->hand_over_trees, false);
	return true;
}

/* The SM has sent tables that we had no part in: from its cache, or while no link was bad. */
static void follow_sent_tables(const struct reroute *reroute)
{
	struct tg_topology *topology = copy_routed(reroute);
	struct tg_model *model;

	if (leave_copy(reroute, topology))
		return;
	swap_detours(reroute, TG_LFT_NEW, false);
	model = make_model(reroute, topology);
	swap_detours(reroute, TG_LFT_NEW, true);
	if (model) {
		tg_tables_read(reroute->core, model->topology, TG_LFT_NEW,
			       model->steering->rollout.held);
		tg_steering_follow_cache(model->steering, &reroute->requests->avoidances);
	}
	adopt(reroute, model, reroute->engine->name);
}

static void end_routing(struct reroute *reroute, bool in_sweep)
{
	struct tg_routing_state *state = reroute->state;

	if (state->stage != TG_STAGE_ROUTED && reroute->engine) {
		begin(reroute, false);
		follow_sent_tables(reroute);
	}
	if (state->model)
		tg_tables_find_failed(reroute->core, state->model->topology,
				      &state->model->steering->rollout);
	state->stage = in_sweep ? TG_STAGE_FINISHING : TG_STAGE_IDLE;
	finish(reroute);
}

/* The cache keeps the table of a switch that leaves, with detours that we would lose track of. */
static bool end_discovery(const struct reroute *reroute)
{
	const struct tg_model *model = reroute->state->model;

	reroute->state->stage = TG_STAGE_STALE;
	/* Now, as a block that is written back later would undo the entries that the cache adds. */
	settle(reroute);
	return model && model->steering->has_detours &&
	       (model->steering->rollout.unfinished ||
		!TG_SM(reroute->core, tables->has_same_switches, model->topology));
}

bool tg_reroute_note(struct tg_core *core, enum tg_sweep_stage stage,
		     const struct tg_engine *engine)
{
	const bool routed = stage == TG_SWEEP_ROUTED || stage == TG_REROUTED;
	const bool with_tables = routed || stage == TG_SWEEP_DISCOVERED;
	struct reroute reroute = { core, .engine = engine };
	bool drop_cache = false;

	if (with_tables)
		TG_SM(core, lock, true);
	reroute.state = tg_routing_lock(core);
	reroute.start = TG_SM(core, now);
	if (stage == TG_SWEEP_BEGUN && reroute.state->stage < TG_STAGE_DISCOVERY)
		reroute.state->stage = TG_STAGE_DISCOVERY;
	else if (stage == TG_SWEEP_ENDED && reroute.state->stage == TG_STAGE_FINISHING)
		reroute.state->stage = TG_STAGE_IDLE;
	else if (stage == TG_ROLE_CHANGED)
		reroute.state->stage = TG_STAGE_STALE;
	else if (stage == TG_SWEEP_DISCOVERED)
		drop_cache = end_discovery(&reroute);
	else if (routed)
		end_routing(&reroute, stage == TG_SWEEP_ROUTED);
	tg_routing_unlock(core);
	if (with_tables)
		TG_SM(core, unlock);
	return drop_cache;
}

void tg_core_move_tree(struct tg_core *core, unsigned int group)
{
	const struct tg_routing_state *state = tg_routing_lock(core);
	struct tg_model *model = state->stage <= TG_STAGE_DISCOVERY ? state->model : NULL;
	const uint32_t block = group / TG_GROUPS, bit = 1u << group % TG_GROUPS;

	if (model && tg_engine_takes_detours(&model->topology->engine)) {
		TG_SM(core, tables->read_groups, model->topology, block, bit,
		      model->rebuilt.before);
		if (tg_graft_begin(&model->rebuilt))
			tg_graft_move(&model->rebuilt, group % TG_GROUPS);
		if (model->rebuilt.moved)
			TG_SM(core, tables->write_groups, model->topology, block, bit,
			      model->rebuilt.after);
	}
	tg_routing_unlock(core);
}
