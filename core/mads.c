// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "core/mads.h"

static struct tg_sequencer *lock(struct tg_core *core)
{
	pthread_mutex_lock(&core->mads.lock);
	return &core->mads.sequencer;
}

static void unlock(struct tg_core *core)
{
	pthread_mutex_unlock(&core->mads.lock);
}

static void wake_owner(struct tg_core *core, enum tg_queue queue)
{
	tg_core_wake_thread(core, queue >= TG_UNICAST_QUEUE ? TG_ROUTER : TG_WORKER);
}

bool tg_mads_have_room(struct tg_core *core, enum tg_queue queue)
{
	const bool room = tg_sequencer_has_room(lock(core), queue);

	unlock(core);
	return room;
}

void tg_mads_set_window(struct tg_core *core, enum tg_queue queue, unsigned int window)
{
	tg_sequencer_set_window(lock(core), queue, window);
	unlock(core);
}

void tg_mads_submit(struct tg_core *core, const struct tg_mad *mad)
{
	tg_sequencer_submit(lock(core), mad);
	unlock(core);
	if (mad->unroutable)
		wake_owner(core, mad->queue);
}

static bool sets_switch_info(const struct tg_mad *mad)
{
	return mad->method == TG_SET && mad->attribute == TG_SWITCH_INFO;
}

void tg_mads_complete(struct tg_core *core, struct tg_mad *mad)
{
	const bool clears = tg_switch_info_has_change(mad->data);

	mad->m_key = TG_SM(core, m_key, mad->guid);
	if (!sets_switch_info(mad))
		return;
	mad->unroutable |= !TG_SM(core, switch_info, mad->guid, mad->data);
	if (clears)
		tg_switch_info_clear_change(mad->data);
}

static bool take_next(struct tg_core *core, struct tg_mad *mad, uint32_t *tid)
{
	struct tg_sequencer *sequencer = lock(core);
	const bool any = tg_sequencer_has_next(sequencer);

	if (any) {
		*tid = TG_SM(core, next_tid);
		*mad = *tg_sequencer_next(sequencer, *tid, TG_SM(core, now));
	}
	unlock(core);
	return any;
}

static tg_time expire(struct tg_core *core)
{
	struct tg_sequencer *sequencer = lock(core);
	const tg_time now = TG_SM(core, now), expires = tg_sequencer_expire(sequencer, now);
	const bool expired = tg_is_due(core->mads.expires, now);

	core->mads.expires = expires;
	unlock(core);
	for (enum tg_thread thread = 0; expired && thread < TG_THREADS; thread++)
		tg_core_wake_thread(core, thread);
	return expires;
}

tg_time tg_mads_flush(struct tg_core *core)
{
	struct tg_mad mad;
	uint32_t tid;

	while (take_next(core, &mad, &tid))
		if (!TG_SM(core, send, &mad, tid))
			tg_core_answer(core, tid, mad.attribute, NULL);
	return core->host.mad_timeout ? expire(core) : TG_NEVER;
}

static void note_sms_own(struct tg_core *core, uint16_t attribute, bool failed)
{
	if (attribute == TG_MULTICAST_TABLE) {
		core->mads.multicast_sets++;
		if (atomic_exchange(&core->mads.multicast_awaited, false))
			tg_core_wake_thread(core, TG_ROUTER);
	}
	if (failed) {
		core->mads.failed_at = TG_SM(core, now);
		tg_core_wake_thread(core, TG_WORKER);
	}
}

enum tg_sender tg_core_answer(struct tg_core *core, uint32_t tid, uint16_t attribute,
			      const uint8_t *response)
{
	const struct tg_mad *mad = tg_sequencer_feed(lock(core), tid, response);
	const enum tg_queue queue = mad ? mad->queue : TG_QUEUES;
	const bool shared = mad && mad->method == TG_SET && mad->node_guid;

	unlock(core);
	if (queue == TG_QUEUES) {
		note_sms_own(core, attribute, !response);
		return TG_SENT_BY_SM;
	}
	wake_owner(core, queue);
	return shared ? TG_SENT_FOR_BOTH : TG_SENT_BY_CORE;
}

bool tg_mads_have_ended(struct tg_core *core, enum tg_queue queue)
{
	const bool ended = tg_sequencer_has_ended(lock(core), queue);

	unlock(core);
	return ended;
}

bool tg_mads_take(struct tg_core *core, enum tg_queue queue, tg_modify_fn *modify,
		  struct tg_mad *mad)
{
	const bool taken = tg_sequencer_take(lock(core), queue, modify, core, mad);
	_Alignas(uint64_t) uint8_t wanted[TG_SMP_DATA_SIZE];

	unlock(core);
	/* Ours may have undone one of the SM's. */
	if (taken && sets_switch_info(mad) &&
	    !(TG_SM(core, switch_info, mad->guid, wanted) &&
	      tg_switch_info_same_tops(wanted, mad->answer)))
		mad->result = TG_MAD_FAILED;
	return taken;
}

uint64_t tg_mads_multicast_sets(struct tg_core *core, bool awaited)
{
	core->mads.multicast_awaited = awaited;
	return core->mads.multicast_sets;
}
