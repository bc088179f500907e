// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The memory of a cable, its stored form, and what each sweep costs, as the inventory grows. */
#include <malloc.h>
#include <stdio.h>

#include "cable/ledger.h"
#include "record/inventory.h"
#include "tests/bench/timing.h"

#define ROUNDS 9
#define PORTS 40
#define HOSTS 14 /* of a switch; the other ports lead to switches */

static uint64_t guid_of(uint32_t node)
{
	return 0x1c34da0300000000 + (uint64_t)node * 8;
}

static void add_link(struct tg_topology *topology, struct tg_port_id one, struct tg_port_id other)
{
	topology->links[topology->link_count++] =
		(struct tg_found_link){ { one, other }, true, { .width = 2, .speed = 4 } };
}

static void add_node(struct tg_topology *topology, enum tg_node_type type)
{
	const uint32_t index = topology->node_count++;
	const bool is_switch = type == TG_NODE_SWITCH;
	struct tg_node *node = &topology->nodes[index];

	*node = (struct tg_node){
		{ { guid_of(index), !is_switch }, guid_of(index), .lid = 1, .type = type },
		.last_port = is_switch ? PORTS : 1
	};
	g_snprintf(node->port.name, sizeof(node->port.name),
		   is_switch ? "MF0;compute-leaf-%05u:MQM8700/U1" : "node%06u.example.org mlx5_0",
		   index);
}

static void build(struct tg_topology *topology, uint32_t switches)
{
	const uint8_t uplinks = (PORTS - HOSTS) / 2;

	topology->nodes = g_new(struct tg_node, (size_t)switches * (1 + HOSTS));
	topology->links = g_new(struct tg_found_link, (size_t)switches * (HOSTS + uplinks));
	for (uint32_t i = 0; i < switches; i++)
		add_node(topology, TG_NODE_SWITCH);
	for (uint32_t i = 0; i < switches; i++) {
		for (uint8_t port = 1; port <= HOSTS; port++) {
			add_link(topology, (struct tg_port_id){ guid_of(i), port },
				 (struct tg_port_id){ guid_of(topology->node_count), 1 });
			add_node(topology, TG_NODE_HOST);
		}
		for (uint8_t up = 1; up <= uplinks; up++)
			add_link(topology, (struct tg_port_id){ guid_of(i), HOSTS + up },
				 (struct tg_port_id){ guid_of((i + up) % switches),
						      HOSTS + uplinks + up });
	}
}

static size_t stored_bytes(const struct tg_ledger *ledger, uint32_t cables)
{
	g_autoptr(GString) text = g_string_new(NULL);
	uint32_t cursor = 0;
	TG_INVENTORY_LIST(list);

	while (tg_ledger_list_inventory(ledger, &cursor, &list))
		continue;
	if (list.cables->len != cables)
		g_error("%u of %u cables were learned", list.cables->len, cables);
	tg_inventory_format(text, &list);
	return text->len;
}

static void measure(uint32_t switches)
{
	struct tg_ledger *ledger = tg_ledger_new(16, 1, NULL, NULL);
	struct tg_topology topology = { 0 };
	size_t resident, stored;
	double times[ROUNDS];

	build(&topology, switches);
	resident = tg_bench_resident();
	for (int round = 0; round < ROUNDS; round++) {
		const double start = tg_bench_now();

		tg_ledger_learn(ledger, &topology, NULL, TG_SEC + round, TG_SEC + round);
		times[round] = (tg_bench_now() - start) / 1e6;
	}
	resident = tg_bench_resident() - resident;
	stored = stored_bytes(ledger, topology.link_count);
	printf("| %u | %u | %zu | %zu | %.1f |\n", topology.link_count, topology.node_count,
	       resident / topology.link_count, stored / topology.link_count,
	       tg_bench_median(times, ROUNDS));
	g_free(topology.nodes);
	g_free(topology.links);
	tg_ledger_free(ledger);
	malloc_trim(0);
}

int main(void)
{
	puts("| cables | nodes | bytes of memory a cable | bytes stored a cable | comparing a sweep, ms |");
	puts("| --- | --- | --- | --- | --- |");
	measure(500);
	measure(5000);
	return 0;
}
