// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "core/inbox.h"

#include <stdlib.h>
#include <string.h>

bool tg_inbox_init(struct tg_inbox *inbox, size_t item_size, uint32_t capacity)
{
	*inbox = (struct tg_inbox){ PTHREAD_MUTEX_INITIALIZER, calloc(capacity, item_size),
				    item_size, .capacity = capacity };
	return inbox->items;
}

void tg_inbox_destroy(struct tg_inbox *inbox)
{
	free(inbox->items);
}

static uint8_t *item_at(const struct tg_inbox *inbox, uint32_t index)
{
	return inbox->items + (inbox->head + index) % inbox->capacity * inbox->item_size;
}

bool tg_inbox_put(struct tg_inbox *inbox, const void *item)
{
	bool room;

	pthread_mutex_lock(&inbox->lock);
	room = inbox->count < inbox->capacity;
	if (room)
		memcpy(item_at(inbox, inbox->count++), item, inbox->item_size);
	pthread_mutex_unlock(&inbox->lock);
	return room;
}

bool tg_inbox_take(struct tg_inbox *inbox, void *item)
{
	bool any;

	pthread_mutex_lock(&inbox->lock);
	any = inbox->count;
	if (any) {
		memcpy(item, item_at(inbox, 0), inbox->item_size);
		/* From the start again when it can, so that most of its pages are never touched. */
		inbox->head = --inbox->count ? (inbox->head + 1) % inbox->capacity : 0;
	}
	pthread_mutex_unlock(&inbox->lock);
	return any;
}
