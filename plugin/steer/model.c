// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/steer/model.h"

static void init_graft(struct tg_model *model, struct tg_graft *graft)
{
	graft->trees = (struct tg_trees){ .topology = model->topology,
					  .turns = &model->steering->plan->turns,
					  .avoid = model->steering->avoid };
	tg_graft_init(graft, &model->arena);
}

static bool reserve(struct tg_model *model)
{
	const struct tg_topology *topology = model->topology;

	model->steering = tg_steering_new(topology);
	if (!model->steering)
		return false;
	model->terrain = (struct tg_terrain){ topology, model->steering->plan->turns.looped,
					      model->steering->plan->incomplete };
	TG_TAKE(&model->arena, model->unwritten, model->steering->rollout.blocks);
	TG_TAKE(&model->arena, model->multicast.groups, topology->channel_count);
	TG_TAKE(&model->arena, model->image, topology->channel_count);
	init_graft(model, &model->graft);
	init_graft(model, &model->rebuilt);
	return !model->arena.failed;
}

static void destroy(struct tg_model *model)
{
	tg_arena_clear(&model->arena);
	tg_steering_free(model->steering);
	tg_topology_free(model->topology);
	free(model);
}

struct tg_model *tg_model_new(struct tg_topology *topology, struct osm_routing_engine *engine)
{
	struct tg_model *model = topology ? calloc(1, sizeof(*model)) : NULL;

	if (!model) {
		tg_topology_free(topology);
		return NULL;
	}
	model->topology = topology;
	model->engine = engine;
	model->holders = 1;
	if (reserve(model))
		return model;
	destroy(model);
	return NULL;
}

struct tg_model *tg_model_hold(struct tg_model *model)
{
	if (model)
		model->holders++;
	return model;
}

void tg_model_drop(struct tg_model *model)
{
	if (model && !--model->holders)
		destroy(model);
}

void tg_model_note_block(struct tg_model *model, const struct tg_block *block)
{
	model->unwritten[(size_t)block->number * model->topology->switch_count + block->at] = true;
	model->any_unwritten = true;
}

void tg_model_write_back(struct tg_model *model, osm_opensm_t *osm)
{
	const struct tg_rollout *rollout = &model->steering->rollout;
	const uint32_t switches = model->topology->switch_count;
	const bool *end = model->unwritten + rollout->blocks;

	for (bool *each = model->unwritten;
	     model->any_unwritten && (each = memchr(each, true, end - each));) {
		const uint32_t index = each - model->unwritten;

		*each = false;
		tg_tables_confirm(osm, model->topology, rollout->held, index % switches,
				  index / switches);
	}
	model->any_unwritten = false;
}

bool tg_model_avoids(const struct tg_model *model)
{
	for (uint32_t channel = 0; channel < model->topology->channel_count; channel++)
		if (model->steering->avoid[channel])
			return true;
	return false;
}
