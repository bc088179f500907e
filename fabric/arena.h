/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Blocks of memory that are freed together, so that a lack of it needs only one check. */
#ifndef FABRIC_ARENA_H
#define FABRIC_ARENA_H

#include <stdbool.h>
#include <stddef.h>

#define TG_ARENA_BLOCKS 32

/* Zeroed at first. */
struct tg_arena {
	void *blocks[TG_ARENA_BLOCKS];
	unsigned int count;
	bool failed;
};

/* Points `array` at that many zeroed elements. If that fails, so has the arena. */
#define TG_TAKE(arena, array, count) ((array) = tg_arena_take(arena, count, sizeof(*(array))))

void *tg_arena_take(struct tg_arena *arena, size_t count, size_t size);
void tg_arena_clear(struct tg_arena *arena);

#endif
