// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "fabric/index.h"

void tg_index_init(struct tg_index *index, const void *table, uint32_t slots,
		   struct tg_arena *arena)
{
	*index = (struct tg_index){ .table = table };
	while (1u << index->bits < 2 * slots)
		index->bits++;
	TG_TAKE(arena, index->cells, (size_t)1 << index->bits);
}

void tg_index_set(struct tg_index *index, tg_key_fn *key_of, struct tg_port_id id, uint32_t slot)
{
	*tg_index_cell(index, key_of, id) =
		((uint32_t)tg_index_hash(id) & ~TG_INDEX_SLOT_MASK) | (slot + 1);
}

/* Closes the gap behind the port, so that the index needs no tombstones. */
void tg_index_remove(struct tg_index *index, tg_key_fn *key_of, struct tg_port_id id)
{
	const uint32_t mask = (1u << index->bits) - 1;
	uint32_t *cells = index->cells;
	uint32_t gap = tg_index_cell(index, key_of, id) - cells;

	for (uint32_t i = (gap + 1) & mask; cells[i]; i = (i + 1) & mask) {
		const uint32_t slot = (cells[i] & TG_INDEX_SLOT_MASK) - 1;
		const uint32_t home =
			tg_index_hash(key_of(index->table, slot)) >> (64 - index->bits);

		if (((i - home) & mask) >= ((i - gap) & mask)) {
			cells[gap] = cells[i];
			gap = i;
		}
	}
	cells[gap] = 0;
}
