// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/steer/multicast.h"

#include <glib.h>

#include "plugin/osm/groups.h"
#include "plugin/osm/switch-info.h"
#include "plugin/steer/engines.h"
#include "plugin/steer/unicast.h"

#define CALM_POLL (5 * TG_MSEC)

static osm_opensm_t *osm_of(const struct tg_multicast *multicast)
{
	return tg_core_osm(tg_routing_core(multicast->routing));
}

static bool is_outdated(const struct tg_multicast *multicast, const struct tg_model *model)
{
	const bool avoids = tg_model_avoids(model);
	const uint64_t sets =
		tg_wire_multicast_sets(multicast->wire, avoids ? multicast->wakeup : NULL);

	return model != multicast->model || model->steering->changes != multicast->changes ||
	       (avoids && sets != multicast->sets);
}

void tg_multicast_review(struct tg_multicast *multicast, struct tg_model *model)
{
	model->multicast.moving =
		multicast->step || model->multicast.failed || is_outdated(multicast, model);
}

/* OpenSM has all its multicast blocks answered before it goes on to a discovery. */
static bool is_calm(const struct tg_multicast *multicast, const struct tg_routing_state *state)
{
	return (state->stage >= TG_STAGE_DISCOVERY || tg_wire_is_ours(multicast->wire)) &&
	       !tg_groups_are_due(&osm_of(multicast)->sm, multicast->block);
}

static bool may_begin(const struct tg_multicast *multicast, const struct tg_routing_state *state,
		      const struct tg_model *model)
{
	return model && tg_routing_may_steer(multicast->routing, model) &&
	       state->stage != TG_STAGE_FINISHING && osm_of(multicast)->subn.sweeping_enabled;
}

static void begin_pass(struct tg_multicast *multicast, struct tg_model *model)
{
	tg_model_drop(multicast->model);
	multicast->model = tg_model_hold(model);
	multicast->changes = model->steering->changes;
	multicast->sets = tg_wire_multicast_sets(multicast->wire, multicast->wakeup);
	multicast->block = 0;
	multicast->step = tg_model_avoids(model) ? TG_PASS_READING : TG_PASS_OVER;
	memset(model->multicast.groups, 0,
	       model->topology->channel_count * sizeof(*model->multicast.groups));
	tg_engines_follow(model);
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

/* These return false if they have to wait for OpenSM. */
static bool read_block(struct tg_multicast *multicast, const struct tg_routing_state *state)
{
	osm_subn_t *subnet = &osm_of(multicast)->subn;
	struct tg_model *model = multicast->model;

	while (multicast->block < tg_groups_blocks(subnet) &&
	       !tg_groups_exist(subnet, multicast->block))
		multicast->block++;
	if (multicast->block >= tg_groups_blocks(subnet)) {
		multicast->step = TG_PASS_OVER;
		return true;
	}
	if (tg_groups_are_due(&osm_of(multicast)->sm, multicast->block))
		return false;
	tg_groups_read(subnet, model->topology, multicast->block, UINT32_MAX, model->graft.before);
	multicast->crossing = tg_graft_begin(&model->graft);
	multicast->sets_at_read = tg_wire_multicast_sets(multicast->wire, multicast->wakeup);
	if (multicast->crossing && tg_engine_takes_detours(&model->topology->engine))
		multicast->step = TG_PASS_MOVING;
	else if (is_calm(multicast, state))
		end_block(multicast);
	else
		return false;
	return true;
}

static bool is_as_read(const struct tg_multicast *multicast)
{
	struct tg_model *model = multicast->model;

	tg_groups_read(&osm_of(multicast)->subn, model->topology, multicast->block, UINT32_MAX,
		       model->image);
	return !memcmp(model->image, model->graft.before,
		       model->topology->channel_count * sizeof(*model->image));
}

static void take_step(struct tg_multicast *multicast, void (*step)(struct tg_graft *graft))
{
	struct tg_model *model = multicast->model;

	step(&model->graft);
	tg_groups_write(&osm_of(multicast)->subn, model->topology, multicast->block,
			model->graft.moved, model->graft.before);
	multicast->step++;
}

static bool cut(struct tg_multicast *multicast, const struct tg_routing_state *state)
{
	if (!is_calm(multicast, state))
		return false;
	multicast->sets_at_read = tg_wire_multicast_sets(multicast->wire, multicast->wakeup);
	multicast->failed = false;
	if (!is_as_read(multicast))
		multicast->step = TG_PASS_READING;
	else if (multicast->model->graft.moved)
		take_step(multicast, tg_graft_cut);
	else
		end_block(multicast);
	return true;
}

static void leave_to_opensm(struct tg_multicast *multicast)
{
	struct tg_model *model = multicast->model;

	tg_groups_reroute(&osm_of(multicast)->sm, multicast->block, model->graft.moved);
	memset(model->graft.unsent, 0,
	       model->topology->switch_count * sizeof(*model->graft.unsent));
	/* Only a sweep then shows that the switch has them. */
	model->multicast.failed |= multicast->failed;
	if (multicast->failed)
		model->steering->need = TG_NEEDS_SWEEP_ORDERED;
	multicast->step = TG_PASS_READING;
}

/* If the switch would drop packets of its new blocks, gives the SwitchInfo to set first. */
static bool raise_top(const osm_subn_t *subnet, osm_switch_t *sw, ib_switch_info_t *info)
{
	const ib_switch_info_t wanted = tg_switch_info_wanted(subnet, sw);

	if (wanted.mcast_top == sw->switch_info.mcast_top)
		return false;
	sw->switch_info.mcast_top = wanted.mcast_top;
	*info = wanted;
	return true;
}

static bool is_confirmed(const struct tg_multicast *multicast, uint32_t raised,
			 const struct tg_echo *echo)
{
	osm_subn_t *subnet = &osm_of(multicast)->subn;
	const osm_switch_t *sw =
		raised == TG_NOWHERE ?
			NULL :
			tg_picture_switch(subnet, multicast->model->topology, raised);

	return echo->good &&
	       (!sw || tg_switch_info_agrees(subnet, sw, (const ib_switch_info_t *)echo->data));
}

static void send_piece(struct tg_multicast *multicast, unsigned int slot, uint32_t at)
{
	osm_subn_t *subnet = &osm_of(multicast)->subn;
	struct tg_model *model = multicast->model;
	osm_switch_t *sw = tg_picture_switch(subnet, model->topology, at);
	const unsigned int piece = __builtin_ctz(model->graft.unsent[at]);
	union {
		uint16_t ports[TG_GROUPS];
		ib_switch_info_t info;
	} data = { 0 };
	struct tg_packet packet = { .attribute = IB_MAD_ATTR_SWITCH_INFO, .data = &data };

	multicast->raised[slot] = sw && raise_top(subnet, sw, &data.info) ? at : TG_NOWHERE;
	if (multicast->raised[slot] == TG_NOWHERE) {
		model->graft.unsent[at] &= ~(1u << piece);
		tg_graft_piece(&model->graft, at, piece, data.ports);
		for (unsigned int group = 0; group < TG_GROUPS; group++)
			data.ports[group] = cl_hton16(data.ports[group]);
		packet.attribute = IB_MAD_ATTR_MCAST_FWD_TBL;
		packet.modifier = piece << IB_MCAST_POSITION_SHIFT | multicast->block;
	}
	multicast->out[slot] = true;
	tg_unicast_send_to(multicast->wire, TG_FIRST_MULTICAST_SLOT + slot, model, at, packet,
			   multicast->wakeup);
}

/* Takes the answers, and sends more unless one has failed. Returns whether any is still out. */
static bool exchange(struct tg_multicast *multicast, bool send)
{
	const struct tg_model *model = multicast->model;
	bool any = false;

	for (unsigned int slot = 0, at = 0; slot < TG_MULTICAST_SLOTS; slot++) {
		struct tg_echo echo;

		if (multicast->out[slot] &&
		    tg_wire_take(multicast->wire, TG_FIRST_MULTICAST_SLOT + slot, &echo)) {
			multicast->out[slot] = false;
			multicast->failed |=
				!is_confirmed(multicast, multicast->raised[slot], &echo);
		}
		while (at < model->topology->switch_count && !model->graft.unsent[at])
			at++;
		if (send && !multicast->failed && !multicast->out[slot] &&
		    at < model->topology->switch_count)
			send_piece(multicast, slot, at);
		any |= multicast->out[slot];
	}
	return any;
}

/* From the cut on, members are apart, so this goes on even if a sweep has overtaken the model. */
static tg_time graft(struct tg_multicast *multicast, const struct tg_routing_state *state)
{
	const bool master = osm_of(multicast)->subn.sm_state == IB_SMINFO_STATE_MASTER;
	const bool undisturbed = master && state->model == multicast->model &&
				 tg_wire_multicast_sets(multicast->wire, multicast->wakeup) ==
					 multicast->sets_at_read;

	if (exchange(multicast, undisturbed))
		return TG_NEVER;
	if (multicast->failed || !undisturbed || !is_as_read(multicast))
		leave_to_opensm(multicast);
	else if (multicast->step == TG_PASS_CUTTING)
		take_step(multicast, tg_graft_join);
	else if (is_calm(multicast, state))
		end_block(multicast);
	else
		return tg_after(tg_now(), CALM_POLL);
	return 0;
}

static tg_time step(struct tg_multicast *multicast, const struct tg_routing_state *state,
		    struct tg_model *model)
{
	if (multicast->step >= TG_PASS_CUTTING)
		return graft(multicast, state);
	if (!may_begin(multicast, state, model))
		return TG_NEVER;
	if (!multicast->step || model != multicast->model)
		begin_pass(multicast, model);
	else if (!(multicast->step == TG_PASS_READING ? read_block : cut)(multicast, state))
		return tg_after(tg_now(), CALM_POLL);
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

tg_time tg_multicast_run(struct tg_multicast *multicast, struct tg_model *model)
{
	const struct tg_routing_state *state = tg_routing_lock(multicast->routing);
	const bool moved = move_one(multicast);
	tg_time next;
	bool idle;

	idle = multicast->step < TG_PASS_CUTTING &&
	       (!may_begin(multicast, state, model) ||
		(!multicast->step && !is_outdated(multicast, model)));
	tg_routing_unlock(multicast->routing);
	if (moved || idle)
		return moved ? 0 : TG_NEVER;
	next = step(multicast, tg_routing_enter(multicast->routing), model);
	tg_routing_leave(multicast->routing);
	tg_wire_flush(multicast->wire);
	return next;
}
