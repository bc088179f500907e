// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/steer/engines.h"

#include "plugin/osm/groups.h"
#include "plugin/steer/reroute.h"

#define MOST_ENGINES 32 /* OpenSM has a dozen */

struct wrapped {
	struct osm_routing_engine *engine;
	struct osm_routing_engine own; /* its callbacks */
	int hops_result;
	int tables_result;
};

/* Static, because an engine's callback gets only the engine's own context. */
static struct {
	struct tg_routing *routing;
	osm_opensm_t *osm;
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
static bool route(void *context)
{
	struct wrapped *wrapped = context;
	const struct osm_routing_engine *own = &wrapped->own;
	const struct osm_routing_engine *minhop = &find(engines.osm->default_routing_engine)->own;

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

/* Both steps run in the first, so that they can be repeated. minhop and dor share a context. */
static int run(const void *context, bool dor)
{
	struct wrapped *wrapped = engines.list;

	while (wrapped->own.context != context ||
	       (wrapped->own.type == OSM_ROUTING_ENGINE_TYPE_DOR) != dor)
		wrapped++;
	engines.last = wrapped;
	tg_reroute_run(engines.routing, wrapped->engine, route, wrapped);
	tg_engines_follow(tg_routing_lock(engines.routing)->model);
	tg_routing_unlock(engines.routing);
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

static ib_api_status_t build_tree(void *context, osm_mgrp_box_t *box)
{
	const struct osm_routing_engine *own = &find(engines.osm->routing_engine_used)->own;
	const ib_api_status_t status = own->mcast_build_stree ?
					       own->mcast_build_stree(context, box) :
					       tg_groups_build_tree(&engines.osm->sm, box);

	tg_reroute_tree(engines.routing, box->mlid);
	return status;
}

void tg_engines_follow(const struct tg_model *model)
{
	const struct wrapped *wrapped = model ? find(model->engine) : NULL;

	if (wrapped)
		model->engine->mcast_build_stree =
			tg_engine_takes_detours(&model->topology->engine) &&
					tg_model_avoids(model) ?
				build_tree :
				wrapped->own.mcast_build_stree;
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

void tg_engines_wrap(struct tg_routing *routing)
{
	osm_opensm_t *osm = tg_core_osm(tg_routing_core(routing));

	if (!osm->default_routing_engine)
		return;
	engines.routing = routing;
	engines.osm = osm;
	wrap(osm->default_routing_engine);
	for (struct osm_routing_engine *each = osm->routing_engine_list; each; each = each->next)
		wrap(each);
}
