// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "fabric/arena.h"

#include <stdlib.h>
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)

static void *keep(struct tg_arena *arena, void *block, size_t mapped)
{
	if (block)
		arena->blocks[arena->count++] = (struct tg_arena_block){ block, mapped };
	arena->failed |= !block;
	return block;
}

void *tg_arena_take(struct tg_arena *arena, size_t count, size_t size)
{
	return keep(arena, arena->count < TG_ARENA_BLOCKS ? calloc(count ?: 1, size) : NULL, 0);
}

/* With many ports, a look-up would spend most of its time on page tables without huge pages. */
void *tg_arena_map(struct tg_arena *arena, size_t size)
{
	char *table = arena->count < TG_ARENA_BLOCKS ? mmap(NULL, size, PROT_READ | PROT_WRITE,
							    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) :
						       MAP_FAILED;

	if (table != MAP_FAILED && size > HUGE_PAGE)
		madvise(table + HUGE_PAGE / 2, size - HUGE_PAGE / 2, MADV_HUGEPAGE);
	return keep(arena, table == MAP_FAILED ? NULL : table, size);
}

void tg_arena_clear(struct tg_arena *arena)
{
	while (arena->count) {
		const struct tg_arena_block *block = &arena->blocks[--arena->count];

		if (block->mapped)
			munmap(block->start, block->mapped);
		else
			free(block->start);
	}
}
