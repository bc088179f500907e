/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The sequencer, behind a lock under which no other is taken, and the SM's port behind that. */
#ifndef CORE_MADS_H
#define CORE_MADS_H

#include "core/state.h"

bool tg_mads_have_room(struct tg_core *core, enum tg_queue queue);
void tg_mads_set_window(struct tg_core *core, enum tg_queue queue, unsigned int window);

/* Under any lock. The queue's thread is woken when the MAD has ended. */
void tg_mads_submit(struct tg_core *core, const struct tg_mad *mad);

/*
 * The same under the subnet lock, with the SM's M_Key or the port's LID. A Set of SwitchInfo also
 * gets the SM's values, as it writes the tops of both forwarding tables whatever else it is for.
 */
void tg_mads_submit_keyed(struct tg_core *core, struct tg_mad *mad);

/*
 * Sends what waits, and returns when a MAD times out. No lock may be held: a send that fails takes
 * a mutex of OpenSM's, under which perfmgr takes the subnet lock.
 */
tg_time tg_mads_flush(struct tg_core *core);

/* When to take the counters that have come, if a silent node holds up the rest of their window. */
tg_time tg_mads_counters_due(struct tg_core *core);

bool tg_mads_have_ended(struct tg_core *core, enum tg_queue queue);

/*
 * As tg_sequencer_take(). A Set of SwitchInfo has failed unless it has left the tops as the SM
 * wants them now, so a queue that has one needs the subnet lock.
 */
bool tg_mads_take(struct tg_core *core, enum tg_queue queue, tg_modify_fn *modify,
		  struct tg_mad *mad);

/* How many of the SM's own multicast blocks have ended. If `awaited`, the next wakes the router. */
uint64_t tg_mads_multicast_sets(struct tg_core *core, bool awaited);

#endif
