/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Finds a port's slot in a table of fixed size, by open addressing. It never allocates after init,
 * and holds no keys: `key_of` reads them from the table.
 */
#ifndef FABRIC_INDEX_H
#define FABRIC_INDEX_H

#include "fabric/port.h"
#include "fabric/arena.h"

#define TG_NO_SLOT UINT32_MAX

#define TG_INDEX_SLOT_BITS 22
#define TG_INDEX_SLOT_MASK ((1u << TG_INDEX_SLOT_BITS) - 1)

typedef struct tg_port_id tg_key_fn(const void *table, uint32_t slot);

struct tg_index {
	uint32_t *cells; /* part of the hash above slot + 1, or 0 */
	unsigned int bits;
	const void *table;
};

void tg_index_init(struct tg_index *index, const void *table, uint32_t slots,
		   struct tg_arena *arena);

/* Adds the port, or gives it another slot. The table must still have its key in the old one. */
void tg_index_set(struct tg_index *index, tg_key_fn *key_of, struct tg_port_id id, uint32_t slot);
void tg_index_remove(struct tg_index *index, tg_key_fn *key_of, struct tg_port_id id);

static inline uint64_t tg_index_hash(struct tg_port_id id)
{
	const uint64_t golden = 0x9e3779b97f4a7c15ull;
	const uint64_t hash = (id.guid ^ (uint64_t)id.number << 56) * golden;

	return (hash ^ hash >> 32) * golden;
}

/* These two serve a GHashTable whose keys point to struct tg_port_id. */
static inline unsigned int tg_port_key_hash(const void *key)
{
	return tg_index_hash(*(const struct tg_port_id *)key) >> 32;
}

static inline int tg_port_key_equal(const void *a, const void *b)
{
	return tg_same_port(*(const struct tg_port_id *)a, *(const struct tg_port_id *)b);
}

/* The port's cell, or the empty one where it would go. Inline, as every trap comes this way. */
static inline uint32_t *tg_index_cell(const struct tg_index *index, tg_key_fn *key_of,
				      struct tg_port_id id)
{
	const uint32_t mask = (1u << index->bits) - 1;
	const uint64_t hash = tg_index_hash(id);

	for (uint32_t i = hash >> (64 - index->bits);; i = (i + 1) & mask) {
		const uint32_t cell = index->cells[i];

		/* The hash's part spares a cache miss in the table for nearly every collision. */
		if (!cell ||
		    (!((cell ^ (uint32_t)hash) & ~TG_INDEX_SLOT_MASK) &&
		     tg_same_port(key_of(index->table, (cell & TG_INDEX_SLOT_MASK) - 1), id)))
			return &index->cells[i];
	}
}

/* TG_NO_SLOT if the port is not there. */
static inline uint32_t tg_index_find(const struct tg_index *index, tg_key_fn *key_of,
				     struct tg_port_id id)
{
	return (*tg_index_cell(index, key_of, id) & TG_INDEX_SLOT_MASK) - 1;
}

#endif
