// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/steer/reroute.h"

#include <glib.h>

#include "cable/detours.h"
#include "plugin/osm/groups.h"
#include "plugin/osm/subnet.h"
#include "plugin/steer/directed.h"
#include "route/sweep.h"

#define PLANNING_TIME (500 * TG_MSEC) /* under the subnet lock; the router does the rest */

struct reroute {
	struct tg_routing *routing;
	struct tg_routing_state *state;
	osm_opensm_t *osm;
	struct osm_routing_engine *engine;
	struct tg_topology *topology;
	struct tg_route_requests *requests;
};

static void swap_detours(const struct reroute *reroute, enum tg_lft which, bool in)
{
	const struct tg_model *model = reroute->state->model;

	if (model && model->steering->engaged)
		tg_tables_swap(&reroute->osm->subn, model->topology, which,
			       in ? model->topology->table : model->steering->rollout.held,
			       in ? model->steering->rollout.held : model->topology->table);
}

/* Brings OpenSM's tables in line with what we know of the switches. */
static void settle(const struct reroute *reroute)
{
	struct tg_model *model = reroute->state->model;
	const struct tg_rollout *rollout = model ? &model->steering->rollout : NULL;

	if (!model)
		return;
	tg_model_write_back(model, reroute->osm);
	for (uint32_t i = 0; rollout->unfinished && i < rollout->blocks; i++)
		if (rollout->doubt[i])
			tg_tables_doubt(&reroute->osm->subn, model->topology,
					i % model->topology->switch_count,
					i / model->topology->switch_count);
}

/* This routing knows that a link was lost, unless its ports are Active in OpenSM's picture. */
static void revive(struct tg_ledger *ledger, osm_subn_t *subnet)
{
	for (uint32_t slot = 0; slot < ledger->healths.high; slot++) {
		struct tg_health *health = tg_health_at(ledger, slot);
		const struct tg_end *ends = health->dead ? health->cable->ends : NULL;

		if (ends && (tg_physp_phase(tg_subnet_port(subnet, ends[0].id)) != TG_PORT_ACTIVE ||
			     tg_physp_phase(tg_subnet_port(subnet, ends[1].id)) != TG_PORT_ACTIVE))
			tg_detours_revive(ledger, health);
	}
}

static void copy(struct reroute *reroute, bool routing)
{
	struct tg_core *core = tg_routing_core(reroute->routing);
	struct tg_ledger *ledger = tg_core_lock(core);

	revive(ledger, &reroute->osm->subn);
	tg_detours_reopen(ledger, routing);
	tg_core_unlock(core);
	reroute->requests = malloc(sizeof(*reroute->requests));
	if (!reroute->requests)
		return;
	reroute->topology = tg_picture_copy(reroute->osm, reroute->engine);
	tg_routing_claims(reroute->routing, reroute->topology, reroute->requests);
}

/* Returns whether any link is marked. */
static bool set_marks(const struct reroute *reroute, const uint8_t *avoid, bool healthy)
{
	const struct tg_topology *topology = reroute->topology;
	bool any = false;

	for (const struct tg_channel *out = topology->channels;
	     out < topology->channels + topology->channel_count; out++) {
		if (!avoid[out - topology->channels])
			continue;
		osm_physp_set_health(
			tg_node_port(
				tg_picture_switch(&reroute->osm->subn, topology, out->from)->p_node,
				out->port),
			healthy);
		any = true;
	}
	return any;
}

static void start_afresh(osm_subn_t *subnet)
{
	for (osm_switch_t *sw = NULL; (sw = tg_subnet_next_switch(subnet, sw));)
		osm_switch_prepare_path_rebuild(sw, sw->max_lid_ho);
}

/* An engine that fails for our marks, perhaps for lack of lanes, gets a second try without. */
static bool route_with_marks(const struct reroute *reroute, tg_route_fn *route, void *context)
{
	struct tg_arena arena = { 0 };
	struct tg_choice choice;
	bool marked = false, routed;

	tg_choice_init(&choice, reroute->topology, &arena);
	if (!arena.failed) {
		tg_choice_make(&choice, &reroute->requests->avoidances, NULL);
		marked = set_marks(reroute, choice.avoid, false);
	}
	routed = route(context);
	if (marked)
		set_marks(reroute, choice.avoid, true);
	tg_arena_clear(&arena);
	if (routed || !marked)
		return routed;
	start_afresh(&reroute->osm->subn);
	return route(context);
}

/* With the engine's own table in `new_lft`. NULL beyond the limits or the memory. */
static struct tg_model *make_model(struct reroute *reroute)
{
	osm_subn_t *subnet = &reroute->osm->subn;
	const tg_time limit = tg_after(tg_now(), PLANNING_TIME);
	struct tg_model *model;

	if (!reroute->topology)
		return NULL;
	tg_picture_complete(subnet, reroute->engine, reroute->topology);
	tg_tables_read(subnet, reroute->topology, TG_LFT_NEW, reroute->topology->table);
	model = tg_model_new(g_steal_pointer(&reroute->topology), reroute->engine);
	if (!model)
		return NULL;
	tg_tables_read(subnet, model->topology, TG_LFT_HELD, model->steering->rollout.held);
	tg_steering_start(model->steering, &reroute->requests->avoidances);
	while (!tg_steering_plan(model->steering, 1) && tg_now() < limit)
		continue;
	model->multicast.moving = true;
	return model;
}

/* By opensm.conf, or NULL. OpenSM's own list lacks the names that it does not know. */
static char *first_engine_named(const osm_opensm_t *osm)
{
	g_auto(GStrv) names = g_strsplit_set(osm->subn.opt.routing_engine_names ?: "", ", \t\n", 0);

	for (char **name = names; *name; name++)
		if (**name && strcmp(*name, "no_fallback"))
			return g_strdup(*name);
	return NULL;
}

static void announce(const struct reroute *reroute, const char *engine, bool modelled)
{
	g_autofree char *first = first_engine_named(reroute->osm);
	const struct tg_routing_state *state = reroute->state;
	const char *before = state->tried ? state->status.engine : first ?: reroute->engine->name;
	struct tg_log *log = tg_core_log(tg_routing_core(reroute->routing));

	if (strcmp(engine, before))
		tg_log_say(log, TG_EVENT_ENGINE, "%s routes the fabric, in place of %s",
			   *engine ? engine : "no engine", *before ? before : "none");
	if (*engine && !modelled && (state->model || strcmp(engine, state->status.engine)))
		tg_log_say(log, TG_EVENT_ERROR,
			   "no link is avoided: the forwarding tables are too large to copy");
}

static void adopt(const struct reroute *reroute, struct tg_model *model, const char *engine)
{
	struct tg_routing_state *state = reroute->state;

	announce(reroute, engine, model);
	g_strlcpy(state->status.engine, engine, sizeof(state->status.engine));
	tg_model_drop(state->model);
	state->model = model;
	if (model)
		tg_directed_mend(model, &reroute->osm->subn);
	state->tried = true;
	state->stage = *engine ? TG_STAGE_ROUTED : TG_STAGE_IDLE;
	if (reroute->requests)
		tg_routing_retract(reroute->routing, reroute->requests);
}

static void finish(struct reroute *reroute, tg_time spent)
{
	uint64_t *longest = &reroute->state->status.longest_addition;

	tg_topology_free(reroute->topology);
	free(reroute->requests);
	*longest = tg_later(*longest, spent / TG_USEC);
}

static void add_detours(struct reroute *reroute)
{
	const struct tg_model *old = reroute->state->model;
	struct tg_model *model = make_model(reroute);

	if (model) {
		tg_steering_follow_routing(model->steering, old ? old->steering : NULL);
		tg_tables_swap(&reroute->osm->subn, model->topology, TG_LFT_NEW,
			       model->topology->table, model->steering->rollout.held);
	}
	adopt(reroute, model, reroute->engine->name);
}

void tg_reroute_run(struct tg_routing *routing, struct osm_routing_engine *engine,
		    tg_route_fn *route, void *context)
{
	struct reroute reroute = { routing, tg_routing_lock(routing),
				   tg_core_osm(tg_routing_core(routing)), .engine = engine };
	tg_time start = tg_now(), spent;
	bool routed;

	reroute.state->stage = TG_STAGE_STALE;
	settle(&reroute);
	/* minhop keeps the entries that it finds, and would take ours for its own. */
	swap_detours(&reroute, TG_LFT_HELD, false);
	copy(&reroute, true);
	spent = tg_since(tg_now(), start);
	routed = reroute.topology && tg_engine_takes_marks(&reroute.topology->engine) ?
			 route_with_marks(&reroute, route, context) :
			 route(context);
	start = tg_now();
	swap_detours(&reroute, TG_LFT_HELD, true);
	if (routed)
		add_detours(&reroute);
	else if (!engine->next && reroute.osm->no_fallback_routing_engine)
		adopt(&reroute, NULL, "");
	finish(&reroute, spent + tg_since(tg_now(), start));
	tg_routing_unlock(routing);
}

/* The tables are as they were, with our detours; hosts may have come or gone. */
static void follow_cache(struct reroute *reroute)
{
	const tg_time start = tg_now();
	struct tg_model *model;

	reroute->engine = reroute->osm->routing_engine_used;
	copy(reroute, false);
	swap_detours(reroute, TG_LFT_NEW, false);
	model = make_model(reroute);
	swap_detours(reroute, TG_LFT_NEW, true);
	if (model) {
		tg_tables_read(&reroute->osm->subn, model->topology, TG_LFT_NEW,
			       model->steering->rollout.held);
		tg_steering_follow_cache(model->steering, &reroute->requests->avoidances);
	}
	adopt(reroute, model, reroute->engine->name);
	finish(reroute, tg_since(tg_now(), start));
}

static void distrust_failed(osm_subn_t *subnet, const struct tg_model *model)
{
	for (uint32_t at = 0; model && at < model->topology->switch_count; at++) {
		const osm_switch_t *sw = tg_picture_switch(subnet, model->topology, at);

		for (uint32_t number = 0; sw && number < model->topology->lid_count / TG_BLOCK;
		     number++)
			if (tg_tables_differ(sw, number))
				tg_rollout_distrust(&model->steering->rollout, at, number);
	}
}

static void end_routing(struct reroute *reroute, bool in_sweep)
{
	if (reroute->state->stage != TG_STAGE_ROUTED && reroute->osm->routing_engine_used) {
		settle(reroute);
		follow_cache(reroute);
	}
	distrust_failed(&reroute->osm->subn, reroute->state->model);
	reroute->state->stage = in_sweep ? TG_STAGE_FINISHING : TG_STAGE_IDLE;
}

/* The cache keeps the table of a switch that leaves, with detours that we would lose track of. */
static void end_discovery(const struct reroute *reroute)
{
	const struct tg_model *model = reroute->state->model;

	reroute->state->stage = TG_STAGE_STALE;
	/* Now, as a block that is written back later would undo the entries that the cache adds. */
	settle(reroute);
	if (model && model->steering->engaged &&
	    (model->steering->rollout.unfinished ||
	     !tg_picture_has_same_switches(&reroute->osm->subn, model->topology)))
		osm_ucast_cache_invalidate(&reroute->osm->sm.ucast_mgr);
}

void tg_reroute_note(struct tg_routing *routing, osm_epi_event_id_t stage, const void *data)
{
	struct reroute reroute = { routing, .osm = tg_core_osm(tg_routing_core(routing)) };
	const bool with_tables =
		stage == OSM_EVENT_ID_HEAVY_SWEEP_DONE || stage == OSM_EVENT_ID_UCAST_ROUTING_DONE;

	if (with_tables)
		cl_plock_excl_acquire(&reroute.osm->lock);
	reroute.state = tg_routing_lock(routing);
	if (stage == OSM_EVENT_ID_HEAVY_SWEEP_START && reroute.state->stage < TG_STAGE_DISCOVERY)
		reroute.state->stage = TG_STAGE_DISCOVERY;
	else if (stage == OSM_EVENT_ID_SUBNET_UP && reroute.state->stage == TG_STAGE_FINISHING)
		reroute.state->stage = TG_STAGE_IDLE;
	else if (stage == OSM_EVENT_ID_STATE_CHANGE)
		reroute.state->stage = TG_STAGE_STALE;
	else if (stage == OSM_EVENT_ID_HEAVY_SWEEP_DONE)
		end_discovery(&reroute);
	else if (stage == OSM_EVENT_ID_UCAST_ROUTING_DONE)
		end_routing(&reroute, (uintptr_t)data == UCAST_ROUTING_HEAVY_SWEEP);
	tg_routing_unlock(routing);
	if (with_tables)
		cl_plock_release(&reroute.osm->lock);
}

void tg_reroute_tree(struct tg_routing *routing, uint16_t mlid)
{
	osm_subn_t *subnet = &tg_core_osm(tg_routing_core(routing))->subn;
	const unsigned int block = (mlid - IB_LID_MCAST_START_HO) / TG_GROUPS,
			   group = mlid % TG_GROUPS;
	const struct tg_routing_state *state = tg_routing_lock(routing);
	struct tg_model *model = state->stage <= TG_STAGE_DISCOVERY ? state->model : NULL;

	if (model && tg_engine_takes_detours(&model->topology->engine)) {
		tg_groups_read(subnet, model->topology, block, 1u << group, model->rebuilt.before);
		if (tg_graft_begin(&model->rebuilt))
			tg_graft_move(&model->rebuilt, group);
		if (model->rebuilt.moved)
			tg_groups_write(subnet, model->topology, block, 1u << group,
					model->rebuilt.after);
	}
	tg_routing_unlock(routing);
}
