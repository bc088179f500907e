/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A bounded queue, from OpenSM's threads to the worker. Its lock comes after every other. */
#ifndef CORE_INBOX_H
#define CORE_INBOX_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "fabric/arena.h"

struct tg_inbox {
	pthread_mutex_t lock;
	uint8_t *items;
	size_t item_size;
	uint32_t capacity, head, count;
};

void tg_inbox_init(struct tg_inbox *inbox, size_t item_size, uint32_t capacity,
		   struct tg_arena *arena);

/* False if it is full, and if it is empty. */
bool tg_inbox_put(struct tg_inbox *inbox, const void *item);
bool tg_inbox_take(struct tg_inbox *inbox, void *item);

#endif
