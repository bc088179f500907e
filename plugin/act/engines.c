// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/act/engines.h"

#include "plugin/act/marks.h"
#include "plugin/osm/subnet.h"

#define MAX_ENGINES 32 /* OpenSM has a dozen */

struct wrapped {
	const struct osm_routing_engine *engine;
	int (*count_hops)(void *context);
};

/* Static, because an engine's callback gets only the engine's own context. */
static struct {
	struct tg_core *core;
	osm_opensm_t *osm;
	struct wrapped list[MAX_ENGINES];
	unsigned int count;
} engines;

static const struct wrapped *find(const void *context)
{
	for (unsigned int i = 0; i < engines.count; i++)
		if (engines.list[i].engine->context == context)
			return &engines.list[i];
	return NULL;
}

/* As OpenSM does it: an engine may leave this step to the default. */
static int run(const struct wrapped *wrapped)
{
	int result = wrapped->count_hops ? wrapped->count_hops(wrapped->engine->context) : 1;

	if (result > 0)
		result = osm_ucast_mgr_build_lid_matrices(&engines.osm->sm.ucast_mgr);
	return result;
}

static bool has_hosts(const osm_switch_t *candidate)
{
	for (unsigned int number = 1; number < candidate->num_ports; number++) {
		const osm_physp_t *physp = tg_node_port(candidate->p_node, number);

		if (physp && physp->p_remote_physp && !physp->p_remote_physp->p_node->sw)
			return true;
	}
	return false;
}

/* Up-down rules forbid some turns, so a fabric can be connected and still lack routes. */
static bool strands_hosts(const struct wrapped *wrapped)
{
	cl_qmap_t *switches = &engines.osm->subn.sw_guid_tbl;
	const cl_map_item_t *end = cl_qmap_end(switches);

	if (wrapped->engine->type != OSM_ROUTING_ENGINE_TYPE_UPDN &&
	    wrapped->engine->type != OSM_ROUTING_ENGINE_TYPE_DNUP)
		return false;
	for (cl_map_item_t *to = cl_qmap_head(switches); to != end; to = cl_qmap_next(to)) {
		const osm_switch_t *target = (osm_switch_t *)to;
		const uint16_t lid = cl_ntoh16(osm_node_get_base_lid(target->p_node, 0));

		if (!has_hosts(target))
			continue;
		for (cl_map_item_t *from = cl_qmap_head(switches); from != end;
		     from = cl_qmap_next(from))
			if (osm_switch_get_least_hops((osm_switch_t *)from, lid) == OSM_NO_PATH &&
			    has_hosts((osm_switch_t *)from))
				return true;
	}
	return false;
}

/* Nobody else sees the links go and return: routing holds the subnet lock for writing. */
static int count_hops(void *context)
{
	const struct wrapped *wrapped = find(context);
	struct tg_marks marks;
	int result;

	tg_marks_choose(engines.core, &marks);
	tg_marks_prepare(&engines.osm->subn, &marks);
	result = run(wrapped);
	tg_marks_restore(&marks);

	if (marks.count && !result && strands_hosts(wrapped)) {
		for (uint32_t i = 0; i < marks.count; i++)
			marks.list[i].avoided = marks.list[i].down;
		tg_marks_prepare(&engines.osm->subn, &marks);
		result = run(wrapped);
		tg_marks_restore(&marks);
	}
	tg_marks_finish(engines.core, &marks);
	return result;
}

static void wrap(struct osm_routing_engine *engine)
{
	const struct wrapped *twin;

	if (!engine || engine->build_lid_matrices == count_hops)
		return;
	/* minhop and dor share their context, and this step. */
	twin = find(engine->context);
	if (twin ? twin->count_hops != engine->build_lid_matrices : engines.count == MAX_ENGINES)
		return;
	if (!twin)
		engines.list[engines.count++] =
			(struct wrapped){ engine, engine->build_lid_matrices };
	engine->build_lid_matrices = count_hops;
}

void tg_engines_wrap(struct tg_core *core)
{
	engines.core = core;
	engines.osm = tg_core_osm(core);
	for (struct osm_routing_engine *each = engines.osm->routing_engine_list; each;
	     each = each->next)
		wrap(each);
	wrap(engines.osm->default_routing_engine);
}
