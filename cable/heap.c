// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/heap.h"

void tg_heap_init(struct tg_heap *heap, uint32_t slots, struct tg_arena *arena)
{
	TG_TAKE(arena, heap->entries, (size_t)slots + 1);
	TG_TAKE(arena, heap->places, slots);
}

static void put(struct tg_heap *heap, uint32_t place, struct tg_heap_entry entry)
{
	heap->entries[place] = entry;
	heap->places[entry.slot] = place;
}

/* Fills the hole at `place` with the entry, moving it up or down to where it belongs. */
static void sift(struct tg_heap *heap, uint32_t place, struct tg_heap_entry entry)
{
	const struct tg_heap_entry *entries = heap->entries;

	for (; place > 1 && entry.key < entries[place / 2].key; place /= 2)
		put(heap, place, entries[place / 2]);

	for (uint32_t child = place * 2; child <= heap->count; place = child, child *= 2) {
		if (child < heap->count && entries[child + 1].key < entries[child].key)
			child++;
		if (entry.key <= entries[child].key)
			break;
		put(heap, place, entries[child]);
	}
	put(heap, place, entry);
}

void tg_heap_set(struct tg_heap *heap, uint32_t slot, uint64_t key)
{
	uint32_t place = heap->places[slot] ? heap->places[slot] : ++heap->count;

	sift(heap, place, (struct tg_heap_entry){ key, slot });
}

void tg_heap_remove(struct tg_heap *heap, uint32_t slot)
{
	uint32_t place = heap->places[slot];

	if (!place)
		return;
	heap->places[slot] = 0;
	if (place < heap->count--)
		sift(heap, place, heap->entries[heap->count + 1]);
}

const struct tg_heap_entry *tg_heap_top(const struct tg_heap *heap)
{
	return heap->count ? &heap->entries[1] : NULL;
}
