// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "core/mads.h"

#define COUNTERS_WAIT (20 * TG_MSEC)

/* Makes one call under the lock, with the sequencer as the first argument. */
#define SEQUENCER(core, function, ...)                            \
	({                                                        \
		TG_LOCK_SCOPE(&(core)->mads.lock);                \
		function(&(core)->mads.sequencer, ##__VA_ARGS__); \
	})

static void wake_owner(struct tg_core *core, enum tg_queue queue)
{
	tg_core_wake_thread(core, queue >= TG_UNICAST_QUEUE ? TG_ROUTER : TG_WORKER);
}

bool tg_mads_have_room(struct tg_core *core, enum tg_queue queue)
{
	return SEQUENCER(core, tg_sequencer_has_room, queue);
}

void tg_mads_set_window(struct tg_core *core, enum tg_queue queue, unsigned int window)
{
	SEQUENCER(core, tg_sequencer_set_window, queue, window);
}

void tg_mads_submit(struct tg_core *core, const struct tg_mad *mad)
{
	SEQUENCER(core, tg_sequencer_submit, mad);
	if (mad->unroutable)
		wake_owner(core, mad->queue);
}

static bool sets_switch_info(const struct tg_mad *mad)
{
	return mad->method == TG_SET && tg_mad_is_smp(mad) && mad->attribute == TG_SWITCH_INFO;
}

void tg_mads_submit_keyed(struct tg_core *core, struct tg_mad *mad)
{
	const bool clears = sets_switch_info(mad) && tg_switch_info_has_change(mad->data);

	if (mad->queue == TG_COUNTER_QUEUE && mad->mad_class != TG_SMP_DIRECTED)
		mad->unroutable |= !TG_SM(core, address, mad);
	if (tg_mad_is_smp(mad))
		mad->m_key = TG_SM(core, m_key, mad->guid);
	mad->unroutable |= sets_switch_info(mad) && !TG_SM(core, switch_info, mad->guid, mad->data);
	if (clears)
		tg_switch_info_clear_change(mad->data);
	tg_mads_submit(core, mad);
}

static bool take_next(struct tg_core *core, struct tg_mad *mad, uint32_t *tid)
{
	TG_LOCK_SCOPE(&core->mads.lock);

	if (!tg_sequencer_has_next(&core->mads.sequencer))
		return false;
	*tid = TG_SM(core, next_tid);
	*mad = *tg_sequencer_next(&core->mads.sequencer, *tid, TG_SM(core, now));
	return true;
}

static tg_time expire(struct tg_core *core)
{
	const tg_time now = TG_SM(core, now);
	TG_LOCK_SCOPE(&core->mads.lock);

	for (enum tg_thread thread = 0; thread < TG_THREADS; thread++)
		if (tg_is_due(core->mads.expires, now))
			tg_core_wake_thread(core, thread);
	return core->mads.expires = tg_sequencer_expire(&core->mads.sequencer, now);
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

static enum tg_sender feed(struct tg_core *core, uint32_t tid, const uint8_t *response)
{
	TG_LOCK_SCOPE(&core->mads.lock);
	const struct tg_mad *mad = tg_sequencer_feed(&core->mads.sequencer, tid, response);

	if (!mad)
		return TG_SENT_BY_SM;
	/* Waking costs more than the rest of a poll, so a window of counters is taken at once. */
	if (mad->queue != TG_COUNTER_QUEUE ||
	    !tg_sequencer_awaits(&core->mads.sequencer, TG_COUNTER_QUEUE))
		wake_owner(core, mad->queue);
	return mad->method == TG_SET && mad->node_guid ? TG_SENT_FOR_BOTH : TG_SENT_BY_CORE;
}

enum tg_sender tg_core_answer(struct tg_core *core, uint32_t tid, uint16_t attribute,
			      const uint8_t *response)
{
	const enum tg_sender sender = feed(core, tid, response);

	if (sender == TG_SENT_BY_SM)
		note_sms_own(core, attribute, !response);
	return sender;
}

tg_time tg_mads_counters_due(struct tg_core *core)
{
	return SEQUENCER(core, tg_sequencer_awaits, TG_COUNTER_QUEUE) ?
		       tg_after(TG_SM(core, now), COUNTERS_WAIT) :
		       TG_NEVER;
}

bool tg_mads_have_ended(struct tg_core *core, enum tg_queue queue)
{
	return SEQUENCER(core, tg_sequencer_has_ended, queue);
}

bool tg_mads_take(struct tg_core *core, enum tg_queue queue, tg_modify_fn *modify,
		  struct tg_mad *mad)
{
	const bool taken = SEQUENCER(core, tg_sequencer_take, queue, modify, core, mad);
	_Alignas(uint64_t) uint8_t wanted[TG_SMP_DATA_SIZE];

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

bool tg_core_awaits_answers(struct tg_core *core)
{
	TG_LOCK_SCOPE(&core->mads.lock);

	for (enum tg_queue queue = 0; queue < TG_QUEUES; queue++)
		if (core->mads.sequencer.used[queue])
			return true;
	return false;
}
