// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/steer/unicast.h"

#include "service/clock.h"

void tg_unicast_send_to(struct tg_wire *wire, unsigned int slot, const struct tg_model *model,
			uint32_t at, struct tg_packet packet, struct tg_wakeup *wakeup)
{
	struct tg_route route;

	if (tg_steering_route(model->steering, at, &route)) {
		packet.route = route.ports;
		packet.hop_count = route.length;
	}
	packet.m_key = model->topology->switches[at].m_key;
	tg_wire_queue(wire, slot, &packet, wakeup);
}

/* A switch answers a Set with what it has then. */
static enum tg_table_result result_of(const struct tg_unicast_slot *slot,
				      const struct tg_echo *echo)
{
	const struct tg_topology *topology = slot->model->topology;
	const struct tg_block *block = &slot->request.block;

	if (!echo->good)
		return TG_RESULT_FAILED;
	if (slot->request.kind == TG_QUERY_SWITCH)
		return ib_switch_info_get_state_change((const ib_switch_info_t *)echo->data) ?
			       TG_RESULT_CHANGED :
			       TG_RESULT_DONE;
	for (unsigned int i = 0; i < TG_BLOCK; i++)
		if (echo->data[i] != block->ports[i] && block->ports[i] != TG_NO_PORT &&
		    topology->addresses[block->number * TG_BLOCK + i].at != TG_NOWHERE)
			return TG_RESULT_FAILED;
	return TG_RESULT_DONE;
}

/* It was out while OpenSM routed, and may have landed on top of OpenSM's own. */
static void distrust(struct tg_model *present, const struct tg_unicast_slot *slot)
{
	const struct tg_block *block = &slot->request.block;
	const uint32_t at = tg_topology_find(present->topology,
					     slot->model->topology->switches[block->at].guid);

	if (at != TG_NOWHERE && block->number < present->topology->lid_count / TG_BLOCK) {
		tg_rollout_distrust(&present->steering->rollout, at, block->number);
		present->steering->engaged = true;
	}
}

static void take(struct tg_unicast_slot *slot, const struct tg_echo *echo, struct tg_model *present)
{
	const enum tg_table_result result = result_of(slot, echo);
	const bool block = slot->request.kind == TG_SET_BLOCK;

	if (slot->model == present) {
		tg_steering_answer(present->steering, &slot->request, result, tg_now());
		if (block && result == TG_RESULT_DONE)
			tg_model_note_block(present, &slot->request.block);
	} else if (present && block) {
		distrust(present, slot);
	}
	tg_model_drop(slot->model);
	slot->model = NULL;
}

bool tg_unicast_collect(struct tg_unicast *unicast, struct tg_model *present)
{
	bool surveyed = false;

	for (unsigned int i = 0; unicast->out && i < TG_UNICAST_SLOTS; i++) {
		struct tg_unicast_slot *slot = &unicast->slots[i];
		struct tg_echo echo;

		if (!slot->model || !tg_wire_take(unicast->wire, TG_FIRST_UNICAST_SLOT + i, &echo))
			continue;
		surveyed |= slot->request.kind == TG_QUERY_SWITCH;
		take(slot, &echo, present);
		unicast->out--;
	}
	unicast->surveyed |= surveyed;
	return surveyed;
}

void tg_unicast_send(struct tg_unicast *unicast, struct tg_model *model, unsigned int window)
{
	for (unsigned int i = 0; unicast->out < window && i < TG_UNICAST_SLOTS; i++) {
		struct tg_unicast_slot *slot = &unicast->slots[i];
		struct tg_packet packet = { .attribute = IB_MAD_ATTR_SWITCH_INFO };

		if (slot->model)
			continue;
		if (!tg_steering_next(model->steering, tg_now(), &slot->request))
			return;
		if (slot->request.kind == TG_SET_BLOCK)
			packet = (struct tg_packet){ .attribute = IB_MAD_ATTR_LIN_FWD_TBL,
						     .modifier = slot->request.block.number,
						     .data = slot->request.block.ports };
		slot->model = tg_model_hold(model);
		unicast->out++;
		tg_unicast_send_to(unicast->wire, TG_FIRST_UNICAST_SLOT + i, model,
				   slot->request.block.at, packet, unicast->wakeup);
	}
}

bool tg_unicast_end_surveys(struct tg_unicast *unicast)
{
	const bool surveyed = unicast->surveyed;

	for (unsigned int i = 0; i < TG_UNICAST_SLOTS; i++)
		if (unicast->slots[i].model && unicast->slots[i].request.kind == TG_QUERY_SWITCH)
			return false;
	unicast->surveyed = false;
	return surveyed;
}

void tg_unicast_clear(struct tg_unicast *unicast)
{
	for (unsigned int i = 0; i < TG_UNICAST_SLOTS; i++)
		tg_model_drop(unicast->slots[i].model);
}
