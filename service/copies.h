/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* How fresh the copies are: this SM's own, and those that it has served. For any thread. */
#ifndef SERVICE_COPIES_H
#define SERVICE_COPIES_H

#include <pthread.h>

#include "record/status.h"
#include "service/inband/copier.h"

/* Zeroed at first, but for its lock. */
struct tg_copies {
	pthread_mutex_t lock;
	struct tg_copy_status own;
	char told[TG_REASON_SIZE]; /* the last refusal, since which there has been no copy */
	struct tg_served_copy {
		tg_time time;
		uint16_t lid;
	} served[TG_MOST_SMS];
};

/* Times are since 1970. `failure` is NULL for a good copy. True if it is a refusal, and news. */
bool tg_copies_note_own(struct tg_copies *copies, uint16_t lid, enum tg_copy_outcome outcome,
			const char *failure, tg_time time);
void tg_copies_note_served(struct tg_copies *copies, uint16_t lid, tg_time time);

/* Fills in `copy`, and `copied` of the other SMs. */
void tg_copies_read(struct tg_copies *copies, struct tg_status *status);

/* When this SM last had a whole copy, or 0. */
tg_time tg_copies_own_time(struct tg_copies *copies);

#endif
