/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Every query and Set of ours passes through here. The sequencer keeps each queue within its
 * window, matches answers, repeats lost queries, and makes the Set of a read-modify-write. Each MAD
 * that is submitted comes back exactly once.
 */
#ifndef MAD_SEQUENCER_H
#define MAD_SEQUENCER_H

#include "mad/mad.h"
#include "trap/time.h"

/* The largest windows. */
#define TG_PORT_WINDOW 4
#define TG_SWITCH_WINDOW 4
#define TG_LINK_WINDOW 16
#define TG_COUNTER_WINDOW 32
#define TG_UNICAST_WINDOW 32
#define TG_MULTICAST_WINDOW 8
#define TG_MAD_SLOTS                                                              \
	(TG_PORT_WINDOW + TG_SWITCH_WINDOW + TG_LINK_WINDOW + TG_COUNTER_WINDOW + \
	 TG_UNICAST_WINDOW + TG_MULTICAST_WINDOW)

struct tg_mad_slot {
	enum {
		TG_SLOT_FREE,
		TG_SLOT_WAITING,
		TG_SLOT_SENT,
		TG_SLOT_ENDED
	} state;
	uint32_t tid;
	unsigned int tries;
	tg_time expires;
};

/* Zeroed at first, but for the first two fields. */
struct tg_sequencer {
	tg_time timeout; /* of one try; 0 if the port itself says when a MAD has failed */
	unsigned int retries;
	unsigned int narrowed[TG_QUEUES]; /* how far each window is below its largest */
	unsigned int used[TG_QUEUES];
	struct tg_mad_slot slots[TG_MAD_SLOTS];
	struct tg_mad mads[TG_MAD_SLOTS];
};

/* A smaller window, down to 0, takes effect as MADs come back. */
void tg_sequencer_set_window(struct tg_sequencer *sequencer, enum tg_queue queue,
			     unsigned int window);
bool tg_sequencer_has_room(const struct tg_sequencer *sequencer, enum tg_queue queue);

/* Its queue must have room. */
void tg_sequencer_submit(struct tg_sequencer *sequencer, const struct tg_mad *mad);

/* Whether there is one to transmit. tg_sequencer_next() gives it, or NULL, and has it out. */
bool tg_sequencer_has_next(const struct tg_sequencer *sequencer);
const struct tg_mad *tg_sequencer_next(struct tg_sequencer *sequencer, uint32_t tid, tg_time now);

/* `response` is NULL if the port has given up. Returns the MAD, or NULL if the TID is not ours. */
const struct tg_mad *tg_sequencer_feed(struct tg_sequencer *sequencer, uint32_t tid,
				       const uint8_t *response);

/* Ends the tries that have run out of time, and returns when the next one will. */
tg_time tg_sequencer_expire(struct tg_sequencer *sequencer, tg_time now);

/* Changes `data`, which has what was read, and returns whether it is still to be set. */
typedef bool tg_modify_fn(void *context, struct tg_mad *mad);

/* Whether an answer is still to come. */
bool tg_sequencer_awaits(const struct tg_sequencer *sequencer, enum tg_queue queue);

/* Whether tg_sequencer_take() has anything to do. */
bool tg_sequencer_has_ended(const struct tg_sequencer *sequencer, enum tg_queue queue);

/* Takes a MAD that has ended, if there is one. A queue that has no TG_MODIFY needs no `modify`. */
bool tg_sequencer_take(struct tg_sequencer *sequencer, enum tg_queue queue, tg_modify_fn *modify,
		       void *context, struct tg_mad *mad);

#endif
