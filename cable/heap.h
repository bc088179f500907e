/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A min-heap of slot numbers, each at most once, that never allocates after init. */
#ifndef CABLE_HEAP_H
#define CABLE_HEAP_H

#include <stdint.h>

#include "fabric/arena.h"

struct tg_heap_entry {
	uint64_t key;
	uint32_t slot;
};

struct tg_heap {
	struct tg_heap_entry *entries; /* from index 1 */
	uint32_t *places; /* by slot; 0 if absent */
	uint32_t count;
};

/* For a heap that is zeroed. */
void tg_heap_init(struct tg_heap *heap, uint32_t slots, struct tg_arena *arena);

/* Adds the slot, or moves it. */
void tg_heap_set(struct tg_heap *heap, uint32_t slot, uint64_t key);
void tg_heap_remove(struct tg_heap *heap, uint32_t slot);

/* NULL if the heap is empty. */
const struct tg_heap_entry *tg_heap_top(const struct tg_heap *heap);

#endif
