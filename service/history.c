// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/history.h"

#include <pthread.h>
#include <stdlib.h>

struct tg_history {
	pthread_mutex_t lock;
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

void tg_history_add(struct tg_history *history, const struct tg_event *event)
{
	struct tg_event *place;

	pthread_mutex_lock(&history->lock);
	place = &history->ring[++history->latest % TG_HISTORY_SIZE];
	*place = *event;
	place->number = history->latest;
	pthread_mutex_unlock(&history->lock);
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
