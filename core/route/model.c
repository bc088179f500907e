// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "core/route/model.h"

#include <stdlib.h>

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
	model->topology->looped = model->steering->plan->turns.looped;
	model->topology->incomplete = model->steering->plan->incomplete;
	model->multicast.moving = true;
	TG_TAKE(&model->arena, model->unwritten, model->steering->rollout.blocks);
	TG_TAKE(&model->arena, model->multicast.groups, topology->channel_count);
	TG_TAKE(&model->arena, model->image, topology->channel_count);
	init_graft(model, &model->graft);
	init_graft(model, &model->rebuilt);
	return !model->arena.failed;
}

static void *destroy(struct tg_model *model)
{
	tg_arena_clear(&model->arena);
	tg_steering_free(model->steering);
	tg_topology_free(model->topology);
	free(model);
	return NULL;
}

struct tg_model *tg_model_new(struct tg_topology *topology)
{
	struct tg_model *model = topology ? calloc(1, sizeof(*model)) : NULL;

	if (!model) {
		tg_topology_free(topology);
		return NULL;
	}
	model->topology = topology;
	model->holders = 1;
	return reserve(model) ? model : destroy(model);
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

bool tg_model_avoids(const struct tg_model *model)
{
	for (uint32_t channel = 0; channel < model->topology->channel_count; channel++)
		if (model->steering->avoid[channel])
			return true;
	return false;
}

bool tg_model_has_routes_to_mend(const struct tg_model *model)
{
	if (model->mended == model->steering->changes + 1 ||
	    model->topology->sm_switch == TG_NOWHERE)
		return false;
	for (uint32_t channel = 0; channel < model->topology->channel_count; channel++)
		if (model->steering->choice.avoid[channel] >= TG_AVOID_LEAVING)
			return true;
	return false;
}

void tg_routing_copy_clear(struct tg_routing_copy *copy)
{
	tg_topology_free(copy->topology);
	free(copy->rows);
	*copy = (struct tg_routing_copy){ 0 };
}
