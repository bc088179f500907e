// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/steer/unicast.h"

#include "service/clock.h"

void tg_unicast_send_to(struct tg_wire *wire, unsigned int slot, const struct tg_model *model,
			uint32_t at, struct tg_packet packet, struct tg_bell *bell)
{
	struct tg_route route;

	if (tg_steering_route(model->steering, at, &route)) {
		packet.route = route.ports;
		packet.hop_count = route.length;
	}
	packet.m_key = model->fabric->switches[at].m_key;
	tg_wire_queue(wire, slot, &packet, bell);
}

/* A switch answers a Set with what it has then. */
static enum tg_errand_result result_of(const struct tg_unicast_slot *slot,
				       const struct tg_echo *echo)
{
	const struct tg_fabric *fabric = slot->model->fabric;
	const struct tg_block *block = &slot->errand.block;

	if (!echo->good)
		return TG_ERRAND_FAILED;
	if (slot->errand.kind == TG_ERRAND_SURVEY)
		return ib_switch_info_get_state_change((const ib_switch_info_t *)echo->data) ?
			       TG_ERRAND_CHANGED :
			       TG_ERRAND_DONE;
	for (unsigned int i = 0; i < TG_BLOCK; i++)
		if (echo->data[i] != block->ports[i] && block->ports[i] != TG_NO_PORT &&
		    fabric->addresses[block->number * TG_BLOCK + i].at != TG_NOWHERE)
			return TG_ERRAND_FAILED;
	return TG_ERRAND_DONE;
}

/* It was out while OpenSM routed, and may have landed on top of OpenSM's own. */
static void distrust(struct tg_model *present, const struct tg_unicast_slot *slot)
{
	const struct tg_block *block = &slot->errand.block;
	const uint32_t at =
		tg_fabric_find(present->fabric, slot->model->fabric->switches[block->at].guid);

	if (at != TG_NOWHERE && block->number < present->fabric->lid_count / TG_BLOCK) {
		tg_rollout_distrust(&present->steering->rollout, at, block->number);
		present->steering->engaged = true;
	}
}

static void take(struct tg_unicast_slot *slot, const struct tg_echo *echo, struct tg_model *present)
{
	const enum tg_errand_result result = result_of(slot, echo);
	const bool block = slot->errand.kind == TG_ERRAND_BLOCK;

	if (slot->model == present) {
		tg_steering_answer(present->steering, &slot->errand, result, tg_now());
		if (block && result == TG_ERRAND_DONE)
			tg_model_note_block(present, &slot->errand.block);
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
		surveyed |= slot->errand.kind == TG_ERRAND_SURVEY;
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
		if (!tg_steering_next(model->steering, tg_now(), &slot->errand))
			return;
		if (slot->errand.kind == TG_ERRAND_BLOCK)
			packet = (struct tg_packet){ .attribute = IB_MAD_ATTR_LIN_FWD_TBL,
						     .modifier = slot->errand.block.number,
						     .data = slot->errand.block.ports };
		slot->model = tg_model_hold(model);
		unicast->out++;
		tg_unicast_send_to(unicast->wire, TG_FIRST_UNICAST_SLOT + i, model,
				   slot->errand.block.at, packet, unicast->bell);
	}
}

bool tg_unicast_end_surveys(struct tg_unicast *unicast)
{
	const bool surveyed = unicast->surveyed;

	for (unsigned int i = 0; i < TG_UNICAST_SLOTS; i++)
		if (unicast->slots[i].model && unicast->slots[i].errand.kind == TG_ERRAND_SURVEY)
			return false;
	unicast->surveyed = false;
	return surveyed;
}

void tg_unicast_clear(struct tg_unicast *unicast)
{
	for (unsigned int i = 0; i < TG_UNICAST_SLOTS; i++)
		tg_model_drop(unicast->slots[i].model);
}
