// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/history.h"

#include <pthread.h>
#include <stdlib.h>

#define LISTENERS 3 /* the socket, the store and the outputs */

struct listener {
	void (*hear)(void *context);
	void *context;
};

struct tg_history {
	pthread_mutex_t lock;
	struct listener listeners[LISTENERS];
	uint64_t latest;
	struct tg_event ring[TG_HISTORY_SIZE];
};

struct tg_history *tg_history_new(void)
{
	struct tg_history *history = calloc(1, sizeof(*history));

	if (history)
		pthread_mutex_init(&history->lock, NULL);
	return history;
}

void tg_history_free(struct tg_history *history)
{
	if (history)
		pthread_mutex_destroy(&history->lock);
	free(history);
}

static void replace_listener(struct tg_history *history, const void *old, struct listener new)
{
	pthread_mutex_lock(&history->lock);
	for (int i = 0; i < LISTENERS; i++) {
		if (history->listeners[i].context == old) {
			history->listeners[i] = new;
			break;
		}
	}
	pthread_mutex_unlock(&history->lock);
}

void tg_history_listen(struct tg_history *history, void (*hear)(void *context), void *context)
{
	replace_listener(history, NULL, (struct listener){ hear, context });
}

void tg_history_unlisten(struct tg_history *history, const void *context)
{
	replace_listener(history, context, (struct listener){ 0 });
}

void tg_history_nudge(struct tg_history *history)
{
	pthread_mutex_lock(&history->lock);
	for (int i = 0; i < LISTENERS; i++)
		if (history->listeners[i].hear)
			history->listeners[i].hear(history->listeners[i].context);
	pthread_mutex_unlock(&history->lock);
}

void tg_history_add(struct tg_history *history, const struct tg_event *event)
{
	struct tg_event *place;

	pthread_mutex_lock(&history->lock);
	place = &history->ring[++history->latest % TG_HISTORY_SIZE];
	*place = *event;
	place->number = history->latest;
	pthread_mutex_unlock(&history->lock);
	tg_history_nudge(history);
}

uint64_t tg_history_latest(struct tg_history *history)
{
	uint64_t latest;

	pthread_mutex_lock(&history->lock);
	latest = history->latest;
	pthread_mutex_unlock(&history->lock);
	return latest;
}

bool tg_history_next(struct tg_history *history, uint64_t after, struct tg_event *event)
{
	bool found;

	pthread_mutex_lock(&history->lock);
	found = after < history->latest;
	if (found && history->latest - after > TG_HISTORY_SIZE)
		after = history->latest - TG_HISTORY_SIZE;
	if (found)
		*event = history->ring[(after + 1) % TG_HISTORY_SIZE];
	pthread_mutex_unlock(&history->lock);
	return found;
}
