// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Puts the core around the steps of OpenSM's routing engines. */
#include "plugin/hooks/hooks.h"

#include "plugin/osm/tables.h"
#include "plugin/osm/subnet.h"
#include "plugin/osm/topology.h"

#define MOST_ENGINES 32 /* OpenSM has a dozen */

struct wrapped {
	struct osm_routing_engine *engine;
	struct osm_routing_engine own; /* its callbacks */
	int hops_result;
	int tables_result;
};

/* Static, because an engine's callback gets only the engine's own context. */
static struct {
	struct tg_plugin *plugin;
	struct wrapped list[MOST_ENGINES];
	unsigned int count;
	struct wrapped *last; /* to have been tried */
} engines;

static struct wrapped *find(const struct osm_routing_engine *engine)
{
	for (unsigned int i = 0; i < engines.count; i++)
		if (engines.list[i].engine == engine)
			return &engines.list[i];
	return NULL;
}

/* As OpenSM does it: an engine may leave either step to minhop. */
static bool route(struct wrapped *wrapped)
{
	const struct osm_routing_engine *own = &wrapped->own;
	const struct osm_routing_engine *minhop =
		&find(engines.plugin->osm->default_routing_engine)->own;

	wrapped->hops_result = own->build_lid_matrices ? own->build_lid_matrices(own->context) : 1;
	if (wrapped->hops_result > 0)
		wrapped->hops_result = minhop->build_lid_matrices(minhop->context);
	if (wrapped->hops_result < 0)
		return false;
	wrapped->tables_result =
		own->ucast_build_fwd_tables ? own->ucast_build_fwd_tables(own->context) : 1;
	if (wrapped->tables_result > 0)
		wrapped->tables_result = minhop->ucast_build_fwd_tables(minhop->context);
	return wrapped->tables_result >= 0;
}

/* Returns whether any link is marked. */
static bool set_marks(const struct tg_topology *topology, const uint8_t *marks, bool healthy)
{
	bool any = false;

	for (uint32_t channel = 0; marks && channel < topology->channel_count; channel++) {
		const struct tg_channel *out = &topology->channels[channel];

		if (!marks[channel])
			continue;
		osm_physp_set_health(tg_node_port(tg_osm_switch(tg_osm_subnet(engines.plugin),
								&topology->switches[out->from])
							  ->p_node,
						  out->port),
				     healthy);
		any = true;
	}
	return any;
}

/* An engine that fails for our marks, perhaps for lack of lanes, gets a second try without. */
static bool route_with_marks(void *wrapped, const struct tg_topology *topology,
			     const uint8_t *marks)
{
	const bool marked = set_marks(topology, marks, false), routed = route(wrapped);

	set_marks(topology, marks, true);
	if (routed || !marked)
		return routed;
	for (osm_switch_t *sw = NULL; (sw = tg_osm_next_switch(tg_osm_subnet(engines.plugin), sw));)
		osm_switch_prepare_path_rebuild(sw, sw->max_lid_ho);
	return route(wrapped);
}

/* Both steps run in the first, so that they can be repeated. minhop and dor share a context. */
static int run(const void *context, bool dor)
{
	struct wrapped *wrapped = engines.list;
	struct tg_engine engine;

	while (wrapped->own.context != context ||
	       (wrapped->own.type == OSM_ROUTING_ENGINE_TYPE_DOR) != dor)
		wrapped++;
	engines.last = wrapped;
	engines.plugin->engine = wrapped->engine;
	engine = tg_engine_describe(engines.plugin->osm, wrapped->engine);
	tg_core_route(engines.plugin->core, &engine, route_with_marks, wrapped);
	engines.plugin->engine = NULL;
	return wrapped->hops_result < 0 ? wrapped->hops_result : 0;
}

static int count_hops(void *context)
{
	return run(context, false);
}

static int count_hops_for_dor(void *context)
{
	return run(context, true);
}

static int build_tables(void *context)
{
	(void)context;
	return engines.last->tables_result < 0 ? engines.last->tables_result : 0;
}

/* OpenSM's default builder of trees has no hook, so ours stands in for it. */
static ib_api_status_t build_tree(void *context, osm_mgrp_box_t *box)
{
	const struct osm_routing_engine *own = &find(engines.plugin->osm->routing_engine_used)->own;
	const ib_api_status_t status = own->mcast_build_stree ?
					       own->mcast_build_stree(context, box) :
					       tg_groups_build_tree(&engines.plugin->osm->sm, box);

	tg_core_move_tree(engines.plugin->core, box->mlid - IB_LID_MCAST_START_HO);
	return status;
}

void tg_engines_hand_over_trees(G_GNUC_UNUSED void *plugin, bool wanted)
{
	for (const struct wrapped *each = engines.list; each < engines.list + engines.count; each++)
		each->engine->mcast_build_stree = wanted ? build_tree : each->own.mcast_build_stree;
}

static void wrap(struct osm_routing_engine *engine)
{
	if (find(engine) || engines.count == MOST_ENGINES)
		return;
	engines.list[engines.count++] = (struct wrapped){ .engine = engine, .own = *engine };
	engine->build_lid_matrices =
		engine->type == OSM_ROUTING_ENGINE_TYPE_DOR ? count_hops_for_dor : count_hops;
	engine->ucast_build_fwd_tables = build_tables;
}

void tg_engines_hook(struct tg_plugin *plugin)
{
	osm_opensm_t *osm = plugin->osm;

	if (!osm->default_routing_engine)
		return;
	engines.plugin = plugin;
	wrap(osm->default_routing_engine);
	for (struct osm_routing_engine *each = osm->routing_engine_list; each; each = each->next)
		wrap(each);
}
