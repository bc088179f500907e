// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "trap/ledger.h"

#include <stdlib.h>
#include <sys/mman.h>

#define SLOT_BITS 21 /* holds TG_LEDGER_MAX_PORTS */
#define SLOT_MASK ((1u << SLOT_BITS) - 1)
#define GOLDEN 0x9e3779b97f4a7c15ull

#define HUGE_PAGE ((size_t)2 << 20)

/*
 * Zeroed, and untouched until used. Beyond its start the table asks for huge pages: with many
 * ports, a look-up would otherwise spend most of its time on the page tables.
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

struct tg_ledger *tg_ledger_new(uint32_t capacity)
{
	struct tg_ledger *ledger;

	if (!capacity || capacity > TG_LEDGER_MAX_PORTS || !(ledger = calloc(1, sizeof(*ledger))))
		return NULL;

	ledger->capacity = capacity;
	while (1u << ledger->index_bits < 2 * capacity)
		ledger->index_bits++;
	ledger->ports = map_table(capacity * sizeof(*ledger->ports));
	ledger->index = calloc((size_t)1 << ledger->index_bits, sizeof(*ledger->index));
	ledger->queue = calloc(capacity, sizeof(*ledger->queue));
	if (!ledger->ports || !ledger->index || !ledger->queue ||
	    !tg_heap_init(&ledger->timers, capacity) || !tg_heap_init(&ledger->spare, capacity)) {
		tg_ledger_free(ledger);
		return NULL;
	}
	return ledger;
}

void tg_ledger_free(struct tg_ledger *ledger)
{
	if (!ledger)
		return;
	tg_heap_destroy(&ledger->timers);
	tg_heap_destroy(&ledger->spare);
	free(ledger->queue);
	free(ledger->index);
	if (ledger->ports)
		munmap(ledger->ports, ledger->capacity * sizeof(*ledger->ports));
	free(ledger);
}

static uint64_t hash_of(uint64_t guid, uint8_t number)
{
	uint64_t hash = (guid ^ (uint64_t)number << 56) * GOLDEN;

	return (hash ^ hash >> 32) * GOLDEN;
}

static uint32_t home_of(const struct tg_ledger *ledger, uint64_t hash)
{
	return hash >> (64 - ledger->index_bits);
}

/* Spares a look at the port itself, and so a cache miss, for nearly every collision. */
static uint32_t tag_of(uint64_t hash)
{
	return (uint32_t)hash & ~SLOT_MASK;
}

static struct tg_port *port_in(const struct tg_ledger *ledger, uint32_t cell)
{
	return &ledger->ports[(cell & SLOT_MASK) - 1];
}

/* The port's cell in the index, or the empty one where it would go. */
static inline uint32_t *cell_for(const struct tg_ledger *ledger, uint64_t guid, uint8_t number)
{
	const uint32_t mask = (1u << ledger->index_bits) - 1;
	const uint64_t hash = hash_of(guid, number);

	for (uint32_t i = home_of(ledger, hash);; i = (i + 1) & mask) {
		uint32_t *cell = &ledger->index[i];
		const struct tg_port *port;

		if (!*cell)
			return cell;
		if ((*cell & ~SLOT_MASK) != tag_of(hash))
			continue;
		port = port_in(ledger, *cell);
		if (port->source.guid == guid && port->source.port == number)
			return cell;
	}
}

struct tg_port *tg_ledger_find(const struct tg_ledger *ledger, uint64_t guid, uint8_t number)
{
	uint32_t cell = *cell_for(ledger, guid, number);

	return cell ? port_in(ledger, cell) : NULL;
}

/* Closes the gap behind the port, so that the index needs no tombstones. */
static void unindex(struct tg_ledger *ledger, const struct tg_port *port)
{
	const uint32_t mask = (1u << ledger->index_bits) - 1;
	uint32_t gap = cell_for(ledger, port->source.guid, port->source.port) - ledger->index;

	for (uint32_t i = (gap + 1) & mask; ledger->index[i]; i = (i + 1) & mask) {
		const struct tg_source *other = &port_in(ledger, ledger->index[i])->source;
		uint32_t home = home_of(ledger, hash_of(other->guid, other->port));

		if (((i - home) & mask) >= ((i - gap) & mask)) {
			ledger->index[gap] = ledger->index[i];
			gap = i;
		}
	}
	ledger->index[gap] = 0;
}

static struct tg_port *evict(struct tg_ledger *ledger)
{
	const struct tg_heap_entry *top;

	while ((top = tg_heap_top(&ledger->spare))) {
		const uint32_t slot = top->slot;
		struct tg_port *port = &ledger->ports[slot];

		tg_heap_remove(&ledger->spare, slot);
		if (port->queued)
			continue; /* it comes back when it is filed */
		tg_heap_remove(&ledger->timers, slot);
		unindex(ledger, port);
		ledger->evicted++;
		ledger->evicted_traps += port->traps[0] + port->traps[1] + port->traps[2];
		return port;
	}
	return NULL;
}

struct tg_port *tg_ledger_get(struct tg_ledger *ledger, const struct tg_source *source)
{
	const uint32_t cell = *cell_for(ledger, source->guid, source->port);
	struct tg_port *port;

	if (cell)
		return port_in(ledger, cell);
	port = ledger->count < ledger->capacity ? &ledger->ports[ledger->count++] : evict(ledger);
	if (!port)
		return NULL;
	*port = (struct tg_port){ .source = *source };
	*cell_for(ledger, source->guid, source->port) =
		tag_of(hash_of(source->guid, source->port)) | (tg_ledger_slot(ledger, port) + 1);
	tg_ledger_enqueue(ledger, port);
	return port;
}

void tg_ledger_enqueue(struct tg_ledger *ledger, struct tg_port *port)
{
	if (port->queued)
		return;
	port->queued = true;
	ledger->queue[(ledger->queue_head + ledger->queue_length++) % ledger->capacity] =
		tg_ledger_slot(ledger, port);
}

struct tg_port *tg_ledger_take(struct tg_ledger *ledger, tg_time now)
{
	const struct tg_heap_entry *timer = tg_heap_top(&ledger->timers);
	struct tg_port *port;

	/* Overdue timers join the queue one by one, so that a flood cannot starve them. */
	if (timer && timer->key <= now) {
		tg_ledger_enqueue(ledger, &ledger->ports[timer->slot]);
		tg_heap_remove(&ledger->timers, timer->slot);
	}
	if (!ledger->queue_length)
		return NULL;

	port = &ledger->ports[ledger->queue[ledger->queue_head]];
	port->queued = false;
	/* Starting again at 0 keeps the rest of the queue's pages untouched. */
	ledger->queue_head =
		--ledger->queue_length ? (ledger->queue_head + 1) % ledger->capacity : 0;
	return port;
}

void tg_ledger_file(struct tg_ledger *ledger, struct tg_port *port, tg_time deadline)
{
	const uint32_t slot = tg_ledger_slot(ledger, port);
	const uint64_t after_all_quiet = (uint64_t)(port->state != TG_QUIET) << 63;

	if (deadline == TG_NEVER)
		tg_heap_remove(&ledger->timers, slot);
	else
		tg_heap_set(&ledger->timers, slot, deadline);

	if (port->state >= TG_NOISY)
		tg_heap_remove(&ledger->spare, slot);
	else
		tg_heap_set(&ledger->spare, slot,
			    after_all_quiet | tg_later(port->last, port->muted_until) >> 1);
}

tg_time tg_ledger_deadline(const struct tg_ledger *ledger)
{
	const struct tg_heap_entry *timer = tg_heap_top(&ledger->timers);

	if (ledger->queue_length)
		return 0;
	return timer ? timer->key : TG_NEVER;
}
