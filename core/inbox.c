// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "core/inbox.h"

#include <string.h>

#include "service/thread.h"

void tg_inbox_init(struct tg_inbox *inbox, size_t item_size, uint32_t capacity,
		   struct tg_arena *arena)
{
	*inbox = (struct tg_inbox){ PTHREAD_MUTEX_INITIALIZER,
				    tg_arena_take(arena, capacity, item_size), item_size,
				    .capacity = capacity };
}

static uint8_t *item_at(const struct tg_inbox *inbox, uint32_t index)
{
	return inbox->items + (inbox->head + index) % inbox->capacity * inbox->item_size;
}

bool tg_inbox_put(struct tg_inbox *inbox, const void *item)
{
	TG_LOCK_SCOPE(&inbox->lock);

	if (inbox->count == inbox->capacity)
		return false;
	memcpy(item_at(inbox, inbox->count++), item, inbox->item_size);
	return true;
}

bool tg_inbox_take(struct tg_inbox *inbox, void *item)
{
	TG_LOCK_SCOPE(&inbox->lock);

	if (!inbox->count)
		return false;
	memcpy(item, item_at(inbox, 0), inbox->item_size);
	/* It starts over when it is empty, so that most of its pages are never touched. */
	inbox->head = --inbox->count ? (inbox->head + 1) % inbox->capacity : 0;
	return true;
}
