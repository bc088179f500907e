// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "mad/sequencer.h"

#include <glib.h>

static const unsigned int windows[TG_QUEUES] = { TG_PORT_WINDOW,    TG_SWITCH_WINDOW,
						 TG_LINK_WINDOW,    TG_COUNTER_WINDOW,
						 TG_UNICAST_WINDOW, TG_MULTICAST_WINDOW };

void tg_sequencer_set_window(struct tg_sequencer *sequencer, enum tg_queue queue,
			     unsigned int window)
{
	sequencer->narrowed[queue] = windows[queue] - MIN(window, windows[queue]);
}

bool tg_sequencer_has_room(const struct tg_sequencer *sequencer, enum tg_queue queue)
{
	return sequencer->used[queue] + sequencer->narrowed[queue] < windows[queue];
}

/* The first slot in that state, or TG_MAD_SLOTS. TG_QUEUES stands for any queue. */
static unsigned int find(const struct tg_sequencer *sequencer, unsigned int state,
			 enum tg_queue queue)
{
	unsigned int slot = 0;

	while (slot < TG_MAD_SLOTS &&
	       (sequencer->slots[slot].state != state ||
		(queue != TG_QUEUES && sequencer->mads[slot].queue != queue)))
		slot++;
	return slot;
}

static void start(struct tg_sequencer *sequencer, unsigned int slot)
{
	sequencer->mads[slot].result = TG_MAD_FAILED;
	sequencer->slots[slot] =
		(struct tg_mad_slot){ .state = sequencer->mads[slot].unroutable ? TG_SLOT_ENDED :
										  TG_SLOT_WAITING };
}

void tg_sequencer_submit(struct tg_sequencer *sequencer, const struct tg_mad *mad)
{
	const unsigned int slot = find(sequencer, TG_SLOT_FREE, TG_QUEUES);

	if (slot == TG_MAD_SLOTS)
		return;
	sequencer->used[mad->queue]++;
	sequencer->mads[slot] = *mad;
	start(sequencer, slot);
}

bool tg_sequencer_has_next(const struct tg_sequencer *sequencer)
{
	return find(sequencer, TG_SLOT_WAITING, TG_QUEUES) < TG_MAD_SLOTS;
}

const struct tg_mad *tg_sequencer_next(struct tg_sequencer *sequencer, uint32_t tid, tg_time now)
{
	const unsigned int slot = find(sequencer, TG_SLOT_WAITING, TG_QUEUES);

	if (slot == TG_MAD_SLOTS)
		return NULL;
	sequencer->slots[slot] =
		(struct tg_mad_slot){ TG_SLOT_SENT, tid, sequencer->slots[slot].tries + 1,
				      tg_after(now, sequencer->timeout ?: TG_NEVER) };
	return &sequencer->mads[slot];
}

/* A Set is never repeated here, as what it was made from may be out of date by now. */
static void end_try(struct tg_sequencer *sequencer, unsigned int slot)
{
	const bool again = sequencer->slots[slot].tries <= sequencer->retries &&
			   sequencer->mads[slot].method != TG_SET;

	sequencer->slots[slot].state = again ? TG_SLOT_WAITING : TG_SLOT_ENDED;
}

static void take_response(struct tg_sequencer *sequencer, unsigned int slot,
			  const uint8_t *response)
{
	const uint8_t *answer = tg_mad_answer_in(response);

	sequencer->slots[slot].state = TG_SLOT_ENDED;
	sequencer->mads[slot].result = answer ? TG_MAD_ANSWERED : TG_MAD_REFUSED;
	if (answer)
		memcpy(sequencer->mads[slot].answer, answer, TG_MAD_DATA_SIZE);
}

const struct tg_mad *tg_sequencer_feed(struct tg_sequencer *sequencer, uint32_t tid,
				       const uint8_t *response)
{
	for (unsigned int slot = 0; slot < TG_MAD_SLOTS; slot++) {
		if (sequencer->slots[slot].state != TG_SLOT_SENT ||
		    sequencer->slots[slot].tid != tid)
			continue;
		if (response)
			take_response(sequencer, slot, response);
		else
			end_try(sequencer, slot);
		return &sequencer->mads[slot];
	}
	return NULL;
}

tg_time tg_sequencer_expire(struct tg_sequencer *sequencer, tg_time now)
{
	tg_time next = TG_NEVER;

	for (unsigned int slot = 0; slot < TG_MAD_SLOTS; slot++) {
		if (sequencer->slots[slot].state != TG_SLOT_SENT)
			continue;
		if (tg_is_due(sequencer->slots[slot].expires, now))
			end_try(sequencer, slot);
		else
			next = tg_earlier(next, sequencer->slots[slot].expires);
	}
	return next;
}

bool tg_sequencer_awaits(const struct tg_sequencer *sequencer, enum tg_queue queue)
{
	return find(sequencer, TG_SLOT_SENT, queue) < TG_MAD_SLOTS;
}

bool tg_sequencer_has_ended(const struct tg_sequencer *sequencer, enum tg_queue queue)
{
	return find(sequencer, TG_SLOT_ENDED, queue) < TG_MAD_SLOTS;
}

/* Returns whether the MAD goes on as a Set. */
static bool write_back(struct tg_mad *mad, tg_modify_fn *modify, void *context)
{
	if (mad->method != TG_MODIFY || !tg_mad_is_answered(mad))
		return false;
	memcpy(mad->data, mad->answer, sizeof(mad->data));
	if (modify(context, mad))
		mad->method = TG_SET;
	else
		mad->result = TG_MAD_CANCELLED;
	return mad->method == TG_SET;
}

bool tg_sequencer_take(struct tg_sequencer *sequencer, enum tg_queue queue, tg_modify_fn *modify,
		       void *context, struct tg_mad *mad)
{
	unsigned int slot;

	while ((slot = find(sequencer, TG_SLOT_ENDED, queue)) < TG_MAD_SLOTS &&
	       write_back(&sequencer->mads[slot], modify, context))
		start(sequencer, slot);
	if (slot == TG_MAD_SLOTS)
		return false;
	*mad = sequencer->mads[slot];
	sequencer->slots[slot].state = TG_SLOT_FREE;
	sequencer->used[queue]--;
	return true;
}
