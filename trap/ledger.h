/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The table of ports, with the queue of those that need attention and their timers. All memory is
 * reserved at the start, and only touched as ports arrive. A port keeps its slot until evicted.
 */
#ifndef TRAP_LEDGER_H
#define TRAP_LEDGER_H

#include "trap/heap.h"
#include "trap/port.h"

struct tg_ledger {
	struct tg_port *ports; /* slots below `count` are in use */
	uint32_t count;
	uint32_t capacity;
	uint64_t evicted;
	uint64_t evicted_traps;

	uint32_t *index; /* open addressing; part of the hash above slot + 1, or 0 */
	unsigned int index_bits;

	uint32_t *queue;
	uint32_t queue_head;
	uint32_t queue_length;

	struct tg_heap timers;
	struct tg_heap spare; /* candidates for eviction, checked when they are taken */
};

#define TG_LEDGER_MAX_PORTS (1u << 20)

/* NULL without memory. */
struct tg_ledger *tg_ledger_new(uint32_t capacity);
void tg_ledger_free(struct tg_ledger *ledger);

struct tg_port *tg_ledger_find(const struct tg_ledger *ledger, uint64_t guid, uint8_t number);

/*
 * Finds or adds the port. A full table gives up its longest-quiet port, or else an active one;
 * NULL if every port is noisy, disabled or queued.
 */
struct tg_port *tg_ledger_get(struct tg_ledger *ledger, const struct tg_source *source);

static inline uint32_t tg_ledger_slot(const struct tg_ledger *ledger, const struct tg_port *port)
{
	return port - ledger->ports;
}

void tg_ledger_enqueue(struct tg_ledger *ledger, struct tg_port *port);

/* The first queued port, or else one whose time has come, or NULL. File it when done with it. */
struct tg_port *tg_ledger_take(struct tg_ledger *ledger, tg_time now);
void tg_ledger_file(struct tg_ledger *ledger, struct tg_port *port, tg_time deadline);

/* When tg_ledger_take() will next return a port. */
tg_time tg_ledger_deadline(const struct tg_ledger *ledger);

#endif
