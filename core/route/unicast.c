// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "core/route/unicast.h"

#include "core/mads.h"

struct tg_mad tg_unicast_address(const struct tg_model *model, uint32_t at, enum tg_queue queue,
				 uint16_t attribute)
{
	const struct tg_switch *sw = &model->topology->switches[at];
	struct tg_mad mad = { queue, model->routing, .guid = sw->guid, .m_key = sw->m_key,
			      .attribute = attribute };
	struct tg_path path;

	mad.unroutable = !tg_paths_get(&model->steering->paths, at, &path);
	if (!mad.unroutable)
		mad.route = tg_path_route(&path, path.length);
	return mad;
}

/* A switch answers a Set with what it has then. */
static enum tg_table_result result_of(const struct tg_topology *topology, const struct tg_mad *mad)
{
	if (!tg_mad_is_answered(mad))
		return TG_RESULT_FAILED;
	if (mad->method == TG_GET)
		return tg_switch_info_has_change(mad->answer) ? TG_RESULT_CHANGED : TG_RESULT_DONE;
	for (unsigned int i = 0; i < TG_BLOCK; i++)
		if (mad->answer[i] != mad->data[i] && mad->data[i] != TG_NO_PORT &&
		    topology->addresses[mad->modifier * TG_BLOCK + i].at != TG_NOWHERE)
			return TG_RESULT_FAILED;
	return TG_RESULT_DONE;
}

static void take(struct tg_model *model, const struct tg_mad *mad, tg_time now)
{
	struct tg_table_request request = { mad->method == TG_SET ? TG_SET_BLOCK : TG_QUERY_SWITCH,
					    { tg_topology_find(model->topology, mad->guid),
					      .number = mad->modifier } };
	const bool block = request.kind == TG_SET_BLOCK;

	memcpy(request.block.ports, mad->data, TG_BLOCK);
	if (mad->tag == model->routing) {
		const enum tg_table_result result = result_of(model->topology, mad);

		tg_steering_answer(model->steering, &request, result, now);
		if (block && result == TG_RESULT_DONE)
			tg_model_note_block(model, &request.block);
	} else if (block && request.block.at != TG_NOWHERE &&
		   mad->modifier < model->topology->lid_count / TG_BLOCK) {
		/* It was out while the SM routed, and may have landed on top of the SM's own. */
		tg_rollout_distrust(&model->steering->rollout, request.block.at, mad->modifier);
		model->steering->has_detours = true;
	}
}

bool tg_unicast_collect(struct tg_core *core)
{
	struct tg_router *router = &core->router;
	const unsigned int queries = router->queries_out;
	struct tg_mad mad;

	while (router->out && tg_mads_take(core, TG_UNICAST_QUEUE, NULL, &mad)) {
		router->out--;
		router->queries_out -= mad.method == TG_GET;
		if (router->model)
			take(router->model, &mad, TG_SM(core, now));
	}
	router->queried |= router->queries_out != queries;
	return router->queries_out != queries;
}

void tg_unicast_send(struct tg_core *core)
{
	struct tg_router *router = &core->router;
	struct tg_table_request request;

	while (tg_mads_have_room(core, TG_UNICAST_QUEUE) &&
	       tg_steering_next(router->model->steering, TG_SM(core, now), &request)) {
		const bool block = request.kind == TG_SET_BLOCK;
		struct tg_mad mad =
			tg_unicast_address(router->model, request.block.at, TG_UNICAST_QUEUE,
					   block ? TG_LINEAR_TABLE : TG_SWITCH_INFO);

		if (block) {
			mad.method = TG_SET;
			mad.modifier = request.block.number;
			memcpy(mad.data, request.block.ports, TG_BLOCK);
		}
		router->out++;
		router->queries_out += !block;
		tg_mads_submit(core, &mad);
	}
}

bool tg_unicast_end_queries(struct tg_router *router)
{
	const bool ended = router->queried && !router->queries_out;

	router->queried &= !ended;
	return ended;
}
