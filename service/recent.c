// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/recent.h"

#include <pthread.h>
#include <stdlib.h>

#include "service/thread.h"

#define LISTENERS 4 /* the socket, the store, the history and the other outputs */

struct listener {
	void (*notify)(void *context);
	void *context;
};

struct tg_recent {
	pthread_mutex_t lock;
	struct listener listeners[LISTENERS];
	uint64_t latest;
	struct tg_event ring[TG_RECENT_EVENTS];
};

struct tg_recent *tg_recent_new(void)
{
	struct tg_recent *recent = calloc(1, sizeof(*recent));

	if (recent)
		pthread_mutex_init(&recent->lock, NULL);
	return recent;
}

static void replace_listener(struct tg_recent *recent, const void *old, struct listener new)
{
	TG_LOCK_SCOPE(&recent->lock);

	for (int i = 0; i < LISTENERS; i++) {
		if (recent->listeners[i].context == old) {
			recent->listeners[i] = new;
			break;
		}
	}
}

void tg_recent_listen(struct tg_recent *recent, void (*notify)(void *context), void *context)
{
	replace_listener(recent, NULL, (struct listener){ notify, context });
}

void tg_recent_unlisten(struct tg_recent *recent, const void *context)
{
	replace_listener(recent, context, (struct listener){ 0 });
}

void tg_recent_nudge(struct tg_recent *recent)
{
	TG_LOCK_SCOPE(&recent->lock);

	for (int i = 0; i < LISTENERS; i++)
		if (recent->listeners[i].notify)
			recent->listeners[i].notify(recent->listeners[i].context);
}

void tg_recent_add(struct tg_recent *recent, const struct tg_event *event)
{
	struct tg_event *place;

	pthread_mutex_lock(&recent->lock);
	place = &recent->ring[++recent->latest % TG_RECENT_EVENTS];
	*place = *event;
	place->number = recent->latest;
	pthread_mutex_unlock(&recent->lock);
	tg_recent_nudge(recent);
}

uint64_t tg_recent_latest(struct tg_recent *recent)
{
	TG_LOCK_SCOPE(&recent->lock);

	return recent->latest;
}

bool tg_recent_next(struct tg_recent *recent, uint64_t after, struct tg_event *event)
{
	TG_LOCK_SCOPE(&recent->lock);

	if (after >= recent->latest)
		return false;
	if (recent->latest - after > TG_RECENT_EVENTS)
		after = recent->latest - TG_RECENT_EVENTS;
	*event = recent->ring[(after + 1) % TG_RECENT_EVENTS];
	return true;
}
