// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The cost of the decision in cable/, and the memory of a port, as the ledger grows. */
#include <glib.h>
#include <malloc.h>
#include <stdio.h>

#include "cable/detect/traps.h"
#include "tests/bench/timing.h"
#include "tests/unit/heap.h"

#define TRAPS 2000000
#define ROUNDS 9
#define SWITCH_PORTS 40
#define TRAP_GAP 100 /* ns: even 500,000 ports then stay noisy */
#define START TG_SEC /* to the ledger, a time of 0 is never */
#define CROWD 500000

/* Field by field, as the plugin does: a copy of the whole would wait for the last cache miss. */
static void aim(struct tg_observation *trap, uint32_t index, tg_time when)
{
	trap->at.guid = 0x1c34da0300000000 + (uint64_t)index / SWITCH_PORTS * 8;
	trap->at.number = 1 + index % SWITCH_PORTS;
	trap->when = when;
}

/* The most memory for a port: it has its cable to itself, and both ends have long names. */
static void look(void *context, struct tg_port_id id, struct tg_port_snapshot *snapshot)
{
	(void)context;
	*snapshot = (struct tg_port_snapshot){
		.port = { .id = id, .name = "MF0;compute-leaf-0417:MQM8700/U1" },
		.peer = { .id = { ~id.guid, id.number }, .name = "node04170.example.org mlx5_0" },
		.linked = true,
	};
}

/* As the worker would: every Report is entries to one subscriber, who never answers. */
static void serve(struct tg_ledger *ledger, struct tg_outbox *outbox, tg_time now)
{
	while (tg_ledger_has_work(ledger)) {
		struct tg_task task;

		tg_ledger_next_task(ledger, now, &task);
		tg_outbox_open(outbox, &task.work.source, (struct tg_item){ task.work.slot, 0 }, 1);
		tg_outbox_post(outbox, (struct tg_address){ 1, 1 });
	}
}

/* Each port is active first and then noisy, and all wait in the queue at once: the worst case. */
static struct tg_ledger *fill(uint32_t ports, struct tg_outbox **outbox)
{
	struct tg_ledger *ledger = tg_ledger_new(ports, 1, look, NULL);
	struct tg_observation trap = { 0 };

	ledger->rules.report_interval = 10 * TG_SEC;
	*outbox =
		tg_outbox_new(ports, 1, &(struct tg_outbox_limits){ TG_SEC, 1000, 16, 256, 0 }, 0);
	for (int round = 0; round < 2; round++) {
		for (uint32_t i = 0; i < ports * TG_REPORTED_TRAPS; i++) {
			aim(&trap, i / TG_REPORTED_TRAPS, START);
			tg_ledger_observe_trap(ledger, &trap, TG_REPORTED);
		}
		serve(ledger, *outbox, START);
	}
	return ledger;
}

/* `busy` of the ports send, in a random order. */
static double time_decisions(struct tg_ledger *ledger, uint32_t busy)
{
	const uint32_t stride = ledger->meters.used / busy;
	struct tg_observation trap = { 0 };
	double times[ROUNDS];
	uint32_t random = 1;
	tg_time now = START;

	for (int round = 0; round < ROUNDS; round++) {
		const double start = tg_bench_now();

		for (int i = 0; i < TRAPS; i++) {
			random = random * 1664525 + 1013904223;
			aim(&trap, ((uint64_t)random * busy >> 32) * stride, now += TRAP_GAP);
			if (tg_ledger_observe_trap(ledger, &trap, TG_REPORTED) != TG_HELD_BACK)
				g_error("a port is not noisy");
		}
		times[round] = (tg_bench_now() - start) / TRAPS;
	}
	return tg_bench_median(times, ROUNDS);
}

static void measure(uint32_t ports)
{
	const size_t before = tg_bench_resident();
	struct tg_outbox *outbox;
	struct tg_ledger *ledger = fill(ports, &outbox);
	const size_t resident = tg_bench_resident() - before, allocated = heap_in_use();
	const double few = time_decisions(ledger, 1000), all = time_decisions(ledger, ports);
	const size_t grown = heap_in_use() - allocated;

	printf("| %u | %.0f | %.0f | %zu | %zu |\n", ports, few, all, grown, resident / ports);
	tg_outbox_free(outbox);
	tg_ledger_free(ledger);
	malloc_trim(0);
}

int main(void)
{
	puts("| ports tracked | ns a trap, 1,000 sending | ns, all sending | bytes allocated by them | bytes a port |");
	puts("| --- | --- | --- | --- | --- |");
	measure(10000);
	measure(100000);
	measure(CROWD);
	return 0;
}
