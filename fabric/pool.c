// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "fabric/pool.h"

#include <string.h>

void tg_pool_init(struct tg_pool *pool, size_t slot_size, uint32_t capacity, struct tg_arena *arena)
{
	*pool = (struct tg_pool){ tg_arena_map(arena, slot_size * capacity), slot_size,
				  .capacity = capacity };
	TG_TAKE(arena, pool->returned, capacity);
}

void *tg_pool_take(struct tg_pool *pool)
{
	uint32_t slot;

	if (pool->used == pool->capacity)
		return NULL;
	slot = pool->used < pool->high ? pool->returned[pool->high - pool->used - 1] : pool->high++;
	pool->used++;
	return (char *)pool->slots + slot * pool->slot_size;
}

void tg_pool_return(struct tg_pool *pool, void *slot)
{
	memset(slot, 0, pool->slot_size);
	pool->returned[pool->high - pool->used--] =
		((char *)slot - (char *)pool->slots) / pool->slot_size;
}

void tg_pool_empty(struct tg_pool *pool)
{
	if (pool->high)
		memset(pool->slots, 0, pool->high * pool->slot_size);
	pool->high = pool->used = 0;
}
