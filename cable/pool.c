// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/pool.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)

/*
 * Beyond its start the table asks for huge pages: with many ports, a look-up would otherwise spend
 * most of its time on the page tables.
 */
static void *map_table(size_t size)
{
	char *table = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (table == MAP_FAILED)
		return NULL;
	if (size > HUGE_PAGE)
		madvise(table + HUGE_PAGE / 2, size - HUGE_PAGE / 2, MADV_HUGEPAGE);
	return table;
}

bool tg_pool_init(struct tg_pool *pool, size_t slot_size, uint32_t capacity)
{
	*pool = (struct tg_pool){
		.slots = map_table(slot_size * capacity),
		.slot_size = slot_size,
		.capacity = capacity,
		.returned = calloc(capacity, sizeof(*pool->returned)),
	};
	return pool->slots && pool->returned;
}

void tg_pool_destroy(struct tg_pool *pool)
{
	if (pool->slots)
		munmap(pool->slots, pool->slot_size * pool->capacity);
	free(pool->returned);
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
