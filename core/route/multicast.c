// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "core/route/multicast.h"

#include "core/mads.h"
#include "core/route/routing.h"
#include "core/route/unicast.h"
#include "trap/wire.h"

#define CALM_POLL (5 * TG_MSEC)
#define PIECE_SHIFT 28 /* in the modifier */

static bool is_outdated(struct tg_core *core, const struct tg_model *model)
{
	const struct tg_multicast *multicast = &core->multicast;
	const bool avoids = tg_model_avoids(model);
	const uint64_t sets = tg_mads_multicast_sets(core, avoids);

	return model != multicast->model || model->steering->changes != multicast->changes ||
	       (avoids && sets != multicast->sets);
}

void tg_multicast_review(struct tg_core *core, struct tg_model *model)
{
	model->multicast.moving =
		core->multicast.step || model->multicast.failed || is_outdated(core, model);
}

static enum tg_groups_state groups_of_block(struct tg_core *core)
{
	return TG_SM(core, tables->groups, core->multicast.block);
}

/* The SM has all its multicast blocks answered before it goes on to a discovery. */
static bool is_calm(struct tg_core *core)
{
	return (core->routing.state.stage >= TG_STAGE_DISCOVERY ||
		!TG_SM(core, tables->has_smps_out)) &&
	       groups_of_block(core) != TG_GROUPS_DUE;
}

static bool may_begin(struct tg_core *core, const struct tg_model *model)
{
	return model && tg_routing_may_steer(core, model) &&
	       core->routing.state.stage != TG_STAGE_FINISHING &&
	       !TG_SM(core, settings).rules.sweep_off;
}

static void begin_pass(struct tg_core *core, struct tg_model *model)
{
	struct tg_multicast *multicast = &core->multicast;
	const bool avoids = tg_model_avoids(model);

	tg_model_drop(multicast->model);
	multicast->model = tg_model_hold(model);
	multicast->changes = model->steering->changes;
	multicast->sets = tg_mads_multicast_sets(core, true);
	multicast->block = 0;
	multicast->step = avoids ? TG_PASS_READING : TG_PASS_OVER;
	memset(model->multicast.groups, 0,
	       model->topology->channel_count * sizeof(*model->multicast.groups));
	TG_SM(core, tables->hand_over_trees,
	      avoids && tg_engine_takes_detours(&model->topology->engine));
}

static void end_block(struct tg_multicast *multicast)
{
	struct tg_model *model = multicast->model;
	const uint32_t *image = model->graft.before;

	for (uint32_t channel = 0; channel < model->topology->channel_count; channel++)
		if (model->steering->avoid[channel])
			model->multicast.groups[channel] += __builtin_popcount(
				image[channel] | image[model->topology->channels[channel].back]);
	multicast->block++;
	multicast->step = TG_PASS_READING;
}

/* This and the next return false if they have to wait for the SM. */
static bool read_block(struct tg_core *core)
{
	struct tg_multicast *multicast = &core->multicast;
	struct tg_model *model = multicast->model;

	while (groups_of_block(core) == TG_NO_GROUPS)
		multicast->block++;
	if (groups_of_block(core) == TG_NO_MORE_GROUPS) {
		multicast->step = TG_PASS_OVER;
		return true;
	}
	if (groups_of_block(core) == TG_GROUPS_DUE)
		return false;
	TG_SM(core, tables->read_groups, model->topology, multicast->block, UINT32_MAX,
	      model->graft.before);
	multicast->crossing = tg_graft_begin(&model->graft);
	multicast->sets_at_read = tg_mads_multicast_sets(core, true);
	if (multicast->crossing && tg_engine_takes_detours(&model->topology->engine))
		multicast->step = TG_PASS_MOVING;
	else if (is_calm(core))
		end_block(multicast);
	else
		return false;
	return true;
}

static bool is_as_read(struct tg_core *core)
{
	struct tg_model *model = core->multicast.model;

	TG_SM(core, tables->read_groups, model->topology, core->multicast.block, UINT32_MAX,
	      model->image);
	return !memcmp(model->image, model->graft.before,
		       model->topology->channel_count * sizeof(*model->image));
}

static void take_step(struct tg_core *core, void (*step)(struct tg_graft *graft))
{
	struct tg_model *model = core->multicast.model;

	step(&model->graft);
	TG_SM(core, tables->write_groups, model->topology, core->multicast.block,
	      model->graft.moved, model->graft.before);
	core->multicast.step++;
}

static bool cut(struct tg_core *core)
{
	struct tg_multicast *multicast = &core->multicast;

	if (!is_calm(core))
		return false;
	multicast->sets_at_read = tg_mads_multicast_sets(core, true);
	multicast->failed = false;
	if (!is_as_read(core))
		multicast->step = TG_PASS_READING;
	else if (multicast->model->graft.moved)
		take_step(core, tg_graft_cut);
	else
		end_block(multicast);
	return true;
}

static void leave_to_sm(struct tg_core *core)
{
	struct tg_multicast *multicast = &core->multicast;
	struct tg_model *model = multicast->model;

	TG_SM(core, tables->reroute_groups, multicast->block, model->graft.moved);
	memset(model->graft.unsent, 0,
	       model->topology->switch_count * sizeof(*model->graft.unsent));
	/* Only a sweep then shows that the switch has them. */
	model->multicast.failed |= multicast->failed;
	if (multicast->failed)
		model->steering->need = TG_NEEDS_SWEEP_ORDERED;
	multicast->step = TG_PASS_READING;
}

/* If the switch would drop packets of its new blocks, its MulticastFDBTop is set first. */
static void send_piece(struct tg_core *core, uint32_t at)
{
	struct tg_model *model = core->multicast.model;
	const bool raised = TG_SM(core, tables->raise_top, &model->topology->switches[at]);
	const unsigned int piece = __builtin_ctz(model->graft.unsent[at]);
	struct tg_mad mad = tg_unicast_address(model, at, TG_MULTICAST_QUEUE,
					       raised ? TG_SWITCH_INFO : TG_MULTICAST_TABLE);
	uint16_t ports[TG_GROUPS];

	mad.method = TG_SET;
	if (!raised) {
		model->graft.unsent[at] &= ~(1u << piece);
		tg_graft_piece(&model->graft, at, piece, ports);
		for (size_t group = 0; group < TG_GROUPS; group++)
			tg_put_be(mad.data + 2 * group, 2, ports[group]);
		mad.modifier = piece << PIECE_SHIFT | core->multicast.block;
	}
	core->multicast.out++;
	tg_mads_submit_keyed(core, &mad);
}

/* Takes the answers, and sends more unless one has failed. Returns whether any is still out. */
static bool exchange(struct tg_core *core, bool send)
{
	struct tg_multicast *multicast = &core->multicast;
	const struct tg_model *model = multicast->model;
	struct tg_mad mad;

	for (; tg_mads_take(core, TG_MULTICAST_QUEUE, NULL, &mad); multicast->out--)
		multicast->failed |= !tg_mad_is_answered(&mad);
	for (uint32_t at = 0; send && !multicast->failed && at < model->topology->switch_count;
	     at++)
		while (model->graft.unsent[at] && tg_mads_have_room(core, TG_MULTICAST_QUEUE))
			send_piece(core, at);
	return multicast->out;
}

/* From the cut on, members are apart, so this goes on even if a sweep has overtaken the model. */
static tg_time graft(struct tg_core *core)
{
	struct tg_multicast *multicast = &core->multicast;
	const bool undisturbed = TG_SM(core, settings).state == TG_SM_MASTER &&
				 core->routing.state.model == multicast->model &&
				 tg_mads_multicast_sets(core, true) == multicast->sets_at_read;

	if (exchange(core, undisturbed))
		return TG_NEVER;
	if (multicast->failed || !undisturbed || !is_as_read(core))
		leave_to_sm(core);
	else if (multicast->step == TG_PASS_CUTTING)
		take_step(core, tg_graft_join);
	else if (is_calm(core))
		end_block(multicast);
	else
		return tg_after(TG_SM(core, now), CALM_POLL);
	return 0;
}

static tg_time step(struct tg_core *core, struct tg_model *model)
{
	const struct tg_multicast *multicast = &core->multicast;

	if (multicast->step >= TG_PASS_CUTTING)
		return graft(core);
	if (!may_begin(core, model))
		return TG_NEVER;
	if (!multicast->step || model != multicast->model)
		begin_pass(core, model);
	else if (!(multicast->step == TG_PASS_READING ? read_block : cut)(core))
		return tg_after(TG_SM(core, now), CALM_POLL);
	return 0;
}

/* Without the subnet lock. Returns whether there was a group to try. */
static bool move_one(struct tg_multicast *multicast)
{
	if (multicast->step != TG_PASS_MOVING || !multicast->crossing)
		return false;
	tg_graft_move(&multicast->model->graft, __builtin_ctz(multicast->crossing));
	multicast->crossing &= multicast->crossing - 1;
	return true;
}

tg_time tg_multicast_run(struct tg_core *core, struct tg_model *model)
{
	struct tg_multicast *multicast = &core->multicast;
	bool moved, idle;
	tg_time next;

	tg_routing_lock(core);
	moved = move_one(multicast);
	idle = multicast->step < TG_PASS_CUTTING &&
	       (!may_begin(core, model) || (!multicast->step && !is_outdated(core, model)));
	tg_routing_unlock(core);
	if (moved || idle)
		return moved ? 0 : TG_NEVER;
	tg_routing_enter(core);
	next = step(core, model);
	tg_routing_leave(core);
	return tg_earlier(next, tg_mads_flush(core));
}
