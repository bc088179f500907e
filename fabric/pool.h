/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A table of fixed size whose slots are handed out zeroed, and untouched until they are. */
#ifndef FABRIC_POOL_H
#define FABRIC_POOL_H

#include <stddef.h>
#include <stdint.h>

#include "fabric/arena.h"

struct tg_pool {
	void *slots;
	size_t slot_size;
	uint32_t capacity;
	uint32_t high; /* no slot from here on has been used */
	uint32_t used;
	uint32_t *returned; /* the `high - used` that are free again */
};

void tg_pool_init(struct tg_pool *pool, size_t slot_size, uint32_t capacity,
		  struct tg_arena *arena);

/* NULL if all are in use. */
void *tg_pool_take(struct tg_pool *pool);

/* The slot is zeroed. */
void tg_pool_return(struct tg_pool *pool, void *slot);

/* Returns every slot. */
void tg_pool_empty(struct tg_pool *pool);

#endif
