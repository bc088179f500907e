// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/sense/traps.h"

#include <inttypes.h>

#include "cable/detect/traps.h"
#include "plugin/osm/handler.h"
#include "plugin/osm/repress.h"
#include "plugin/osm/subnet.h"
#include "trap/limiter.h"

#define REJECT_BURST 5

/* A trap that acts on no port. */
struct reject {
	struct tg_notice notice;
	uint16_t sender;
	enum tg_trap_outcome outcome;
	uint64_t total;
};

struct tg_traps {
	struct tg_core *core;
	osm_opensm_t *osm;
	struct tg_handler others;

	pthread_mutex_t lock; /* of the rest */
	struct tg_limiter limit;
	struct reject rejects[REJECT_BURST];
	unsigned int waiting;
	uint64_t rejected;
};

struct tg_traps *tg_traps_new(struct tg_core *core)
{
	struct tg_traps *traps = malloc(sizeof(*traps));

	if (traps)
		*traps = (struct tg_traps){ .core = core,
					    .osm = tg_core_osm(core),
					    .lock = PTHREAD_MUTEX_INITIALIZER,
					    .limit = { .interval = TG_MINUTE,
						       .burst = REJECT_BURST } };
	return traps;
}

void tg_traps_free(struct tg_traps *traps)
{
	free(traps);
}

static bool is_ours(const ib_smp_t *smp, struct tg_notice *notice)
{
	return tg_is_trap(smp) && !osm_exit_flag &&
	       tg_notice_parse(notice, smp->data, sizeof(smp->data));
}

/* Finds the port that the Notice names; if the sender may not speak for it, says why. */
static enum tg_trap_outcome locate(osm_subn_t *subnet, const osm_port_t *sender,
				   const struct tg_notice *notice, struct tg_port_id *id)
{
	const osm_port_t *named = osm_get_port_by_lid_ho(subnet, notice->lid);
	const osm_physp_t *physp;

	if (!sender || !named)
		return TG_UNKNOWN_LID;
	if (named->p_node != sender->p_node)
		return TG_FOREIGN;
	physp = tg_node_port(named->p_node, notice->port);
	if (!physp)
		return TG_NO_SUCH_PORT;
	*id = tg_physp_id(physp);
	return TG_REPORTED;
}

static enum tg_trap_outcome hand_in(struct tg_core *core, const struct tg_observation *observation,
				    enum tg_trap_outcome located)
{
	struct tg_ledger *ledger = tg_core_lock(core);
	const enum tg_trap_outcome outcome =
		located == TG_REPORTED ? tg_policy_observe(ledger, observation) : located;
	const bool work = ledger->queue_length;

	ledger->outcomes[outcome]++;
	tg_core_unlock(core);
	if (work)
		tg_core_wake(core);
	return outcome;
}

static void note_reject(struct tg_traps *traps, struct reject reject, tg_time now)
{
	pthread_mutex_lock(&traps->lock);
	reject.total = ++traps->rejected;
	if (traps->waiting < REJECT_BURST && tg_limiter_take(&traps->limit, now)) {
		traps->rejects[traps->waiting++] = reject;
		tg_core_wake(traps->core);
	}
	pthread_mutex_unlock(&traps->lock);
}

/* Under the subnet lock, which it releases. Returns who is to get the repress. */
static struct tg_sender count(struct tg_traps *traps, const osm_madw_t *trap,
			      const struct tg_notice *notice)
{
	osm_opensm_t *osm = traps->osm;
	const struct tg_sender sender = tg_sender_of(&osm->subn, trap);
	struct tg_observation observation = { .signal = notice->trap - TG_TRAP_FIRST,
					      .when = tg_now(),
					      .producer = notice->producer,
					      .notice_type = notice->type };
	enum tg_trap_outcome outcome = locate(&osm->subn, sender.port, notice, &observation.at);

	cl_plock_release(&osm->lock);
	outcome = hand_in(traps->core, &observation, outcome);
	if (outcome >= TG_UNTRACKED)
		note_reject(traps, (struct reject){ *notice, cl_ntoh16(sender.lid), outcome, 0 },
			    observation.when);
	return sender;
}

/* Counted first, so that whoever sees the repress finds the trap in the ledger. */
static void take(struct tg_traps *traps, const osm_madw_t *trap, const struct tg_notice *notice)
{
	const struct tg_sender sender = count(traps, trap, notice);

	tg_repress(traps->osm, trap, &sender);
}

bool tg_traps_try_take(void *context, const osm_madw_t *madw)
{
	struct tg_traps *traps = context;
	struct tg_notice notice;

	if (!is_ours(osm_madw_get_smp_ptr(madw), &notice) || tg_core_is_observing(traps->core) ||
	    traps->osm->subn.sm_state != IB_SMINFO_STATE_MASTER ||
	    pthread_rwlock_tryrdlock(&traps->osm->lock.lock))
		return false;
	take(traps, madw, &notice);
	return true;
}

static void receive_trap(void *context, void *data)
{
	struct tg_traps *traps = context;
	struct tg_notice notice;

	if (!is_ours(osm_madw_get_smp_ptr(data), &notice)) {
		tg_handler_call(&traps->others, data);
		return;
	}
	cl_plock_acquire(&traps->osm->lock);
	if (!tg_core_is_observing(traps->core)) {
		take(traps, data, &notice);
		return;
	}
	count(traps, data, &notice);
	tg_handler_call(&traps->others, data);
}

void tg_traps_hook(struct tg_traps *traps)
{
	traps->others = tg_handler_replace(traps->osm->sm.trap_disp_h, receive_trap, traps);
}

void tg_traps_tell_rejects(struct tg_traps *traps, struct tg_log *log)
{
	static const char *const reasons[TG_TRAP_OUTCOMES] = {
		[TG_UNTRACKED] = "the table of ports is full (trapguard.max_ports)",
		[TG_UNKNOWN_LID] = "unknown LID",
		[TG_FOREIGN] = "the port belongs to another node",
		[TG_NO_SUCH_PORT] = "no such port",
	};
	struct reject rejects[REJECT_BURST];
	unsigned int count;

	pthread_mutex_lock(&traps->lock);
	count = traps->waiting;
	memcpy(rejects, traps->rejects, count * sizeof(*rejects));
	traps->waiting = 0;
	pthread_mutex_unlock(&traps->lock);

	for (const struct reject *each = rejects; each < rejects + count; each++)
		tg_log_say(log, TG_EVENT_REJECTED,
			   "trap %u from LID %u for LID %u port %u: %s (%" PRIu64
			   " rejected so far)",
			   each->notice.trap, each->sender, each->notice.lid, each->notice.port,
			   reasons[each->outcome], each->total);
}
