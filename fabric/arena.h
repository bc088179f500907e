/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Blocks of memory that are freed together, so that a lack of it needs only one check. */
#ifndef FABRIC_ARENA_H
#define FABRIC_ARENA_H

#include <stdbool.h>
#include <stddef.h>

#define TG_ARENA_BLOCKS 56

/* Zeroed at first. */
struct tg_arena {
	struct tg_arena_block {
		void *start;
		size_t mapped; /* its size, if it is not from the heap */
	} blocks[TG_ARENA_BLOCKS];
	unsigned int count;
	bool failed;
};

/* Declares one that is cleared when its scope ends. */
#define TG_ARENA(name) __attribute__((cleanup(tg_arena_clear))) struct tg_arena name = { 0 }

/* Points `array` at that many zeroed elements. If that fails, so has the arena. */
#define TG_TAKE(arena, array, count) ((array) = tg_arena_take(arena, count, sizeof(*(array))))

void *tg_arena_take(struct tg_arena *arena, size_t count, size_t size);
/* For a large table of which little may be used: its pages cost nothing until they are touched. */
void *tg_arena_map(struct tg_arena *arena, size_t size);
void tg_arena_clear(struct tg_arena *arena);

#endif
