// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "fabric/arena.h"

#include <stdlib.h>

void *tg_arena_take(struct tg_arena *arena, size_t count, size_t size)
{
	void *block = arena->count < TG_ARENA_BLOCKS ? calloc(count ?: 1, size) : NULL;

	if (block)
		arena->blocks[arena->count++] = block;
	else
		arena->failed = true;
	return block;
}

void tg_arena_clear(struct tg_arena *arena)
{
	while (arena->count)
		free(arena->blocks[--arena->count]);
}
