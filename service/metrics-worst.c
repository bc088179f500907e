// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/metrics-worst.h"

#define PAGE 64
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static uint64_t total(const struct tg_row *row)
{
	return row->traps[0] + row->traps[1] + row->traps[2];
}

static int by_port(const void *first, const void *second)
{
	const struct tg_end *a = &((const struct tg_row *)first)->cable.end;
	const struct tg_end *b = &((const struct tg_row *)second)->cable.end;

	return a->guid != b->guid ? ORDER(a->guid, b->guid) : ORDER(a->port, b->port);
}

/* Not by rate, which would have series come and go from one scrape to the next. */
static int worst_first(const void *first, const void *second)
{
	const struct tg_row *a = first, *b = second;

	if (a->state != b->state)
		return ORDER(b->state, a->state);
	if (a->chronic != b->chronic)
		return ORDER(b->chronic, a->chronic);
	return total(a) != total(b) ? ORDER(total(b), total(a)) : by_port(a, b);
}

/* A port that is evicted and returns between two pages comes twice, which would spoil the file. */
static void drop_repeats(GArray *rows)
{
	struct tg_row *row = (struct tg_row *)(void *)rows->data;
	unsigned int kept = 0;

	g_array_sort(rows, by_port);
	for (unsigned int i = 0; i < rows->len; i++)
		if (!kept || by_port(&row[kept - 1], &row[i]))
			row[kept++] = row[i];
	g_array_set_size(rows, kept);
}

static void trim(GArray *rows, uint32_t most)
{
	drop_repeats(rows);
	g_array_sort(rows, worst_first);
	g_array_set_size(rows, MIN(rows->len, most));
}

GArray *tg_metrics_worst(struct tg_gate *gate, uint32_t most)
{
	GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct tg_row));
	struct tg_row page[PAGE];
	uint32_t cursor = 0;
	size_t count;

	while (most && (count = tg_gate_ports(gate, &cursor, page, PAGE))) {
		g_array_append_vals(rows, page, count);
		if (rows->len >= 2 * most)
			trim(rows, most);
	}
	trim(rows, most);
	return rows;
}
