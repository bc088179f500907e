// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/copies.h"

#include <glib.h>
#include <string.h>

#include "service/thread.h"

bool tg_copies_note_own(struct tg_copies *copies, uint16_t lid, enum tg_copy_outcome outcome,
			const char *failure, tg_time time)
{
	const bool refusal = outcome == TG_COPY_REFUSED || outcome == TG_COPY_UNSERVED;
	bool news;
	TG_LOCK_SCOPE(&copies->lock);

	news = refusal && strcmp(copies->told, failure) != 0;
	if (refusal || !failure)
		g_strlcpy(copies->told, failure ?: "", sizeof(copies->told));
	copies->own.lid = lid;
	copies->own.time = failure ? copies->own.time : time;
	g_strlcpy(copies->own.failure, failure ?: "", sizeof(copies->own.failure));
	return news;
}

/* That of the LID, or else the oldest. */
static struct tg_served_copy *find(struct tg_copies *copies, uint16_t lid)
{
	struct tg_served_copy *oldest = copies->served;

	for (struct tg_served_copy *each = oldest; each < copies->served + TG_MOST_SMS; each++) {
		if (each->lid == lid)
			return each;
		oldest = each->time < oldest->time ? each : oldest;
	}
	return oldest;
}

void tg_copies_note_served(struct tg_copies *copies, uint16_t lid, tg_time time)
{
	TG_LOCK_SCOPE(&copies->lock);

	*find(copies, lid) = (struct tg_served_copy){ time, lid };
}

void tg_copies_read(struct tg_copies *copies, struct tg_status *status)
{
	TG_LOCK_SCOPE(&copies->lock);

	if (status->sm_state != TG_SM_MASTER)
		status->copy = copies->own;
	for (unsigned int i = 0; i < status->other_sm_count; i++) {
		struct tg_sm_record *sm = &status->other_sms[i];
		const struct tg_served_copy *served = find(copies, sm->port.lid);

		if (status->sm_state == TG_SM_MASTER && served->lid == sm->port.lid)
			sm->copied = served->time;
	}
}

tg_time tg_copies_own_time(struct tg_copies *copies)
{
	TG_LOCK_SCOPE(&copies->lock);

	return copies->own.time;
}
