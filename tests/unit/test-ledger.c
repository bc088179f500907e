// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The table of ports and its heap. */
#include "cable/cabling.h"
#include "cable/detect/traps.h"
#include "tests/unit/seeded.h"

static struct tg_port_id port(uint64_t index)
{
	return (struct tg_port_id){ 1 + index / 4, index % 4 };
}

static enum tg_trap_outcome observe(struct tg_ledger *ledger, uint64_t index, tg_time now)
{
	return tg_ledger_observe_trap(
		ledger, &(struct tg_observation){ .at = port(index), .when = now }, TG_REPORTED);
}

static enum tg_trap_outcome trap(struct tg_ledger *ledger, uint64_t index, unsigned int count,
				 tg_time now)
{
	enum tg_trap_outcome outcome = TG_UNTRACKED;
	struct tg_meter *meter;
	struct tg_work work;

	while ((meter = tg_meters_take(ledger, now)))
		tg_policy_serve(ledger, meter, now, &work);
	while (count--)
		outcome = observe(ledger, index, now);
	return outcome;
}

static const struct tg_meter *find(const struct tg_ledger *ledger, uint64_t index)
{
	return tg_ledger_find_meter(ledger, port(index));
}

static void quiet_ports_go_first_and_noisy_ones_never(void)
{
	struct tg_ledger *ledger = tg_ledger_new(4, 1, NULL, NULL);

	trap(ledger, 1, 11, 0);
	trap(ledger, 3, 1, 1 * TG_SEC);
	trap(ledger, 2, 1, 2 * TG_SEC);
	trap(ledger, 4, 1, 9 * TG_SEC);

	trap(ledger, 5, 11, 10 * TG_SEC);
	g_assert_null(find(ledger, 3));
	g_assert_nonnull(find(ledger, 2));
	trap(ledger, 6, 11, 10 * TG_SEC);
	g_assert_null(find(ledger, 2));
	g_assert_nonnull(find(ledger, 4));
	trap(ledger, 7, 11, 10 * TG_SEC);
	g_assert_null(find(ledger, 4));

	g_assert_cmpint(trap(ledger, 8, 1, 10 * TG_SEC), ==, TG_UNTRACKED);
	g_assert_cmpuint(find(ledger, 1)->counts[0], ==, 11);
	g_assert_cmpuint(ledger->evicted, ==, 3);
	tg_ledger_free(ledger);
}

static void a_port_with_work_waiting_is_not_evicted(void)
{
	struct tg_ledger *ledger = tg_ledger_new(1, 1, NULL, NULL);

	trap(ledger, 1, 1, 0);
	trap(ledger, 1, 1, TG_HOUR);
	g_assert_cmpint(observe(ledger, 9, TG_HOUR), ==, TG_UNTRACKED);
	tg_ledger_free(ledger);
}

static void sizes_beyond_the_limit_are_refused(void)
{
	g_assert_null(tg_ledger_new(0, 1, NULL, NULL));
	g_assert_null(tg_ledger_new(TG_MOST_PORTS + 1, 1, NULL, NULL));
}

static void check_cables(const struct tg_ledger *ledger)
{
	uint32_t cables = 0, meters = 0;

	for (uint32_t slot = 0; slot < 2 * ledger->cables.high; slot++) {
		const struct tg_cable *cable = tg_cable_at(ledger, slot / 2);
		const struct tg_end *end = &cable->ends[slot % 2];

		cables += slot % 2 && (cable->ends[0].meter || cable->ends[1].meter);
		meters += !!end->meter;
		if (!end->id.guid)
			continue;
		g_assert_true(tg_ledger_find_cable(ledger, end->id) == cable);
		g_assert_true(tg_ledger_find_meter(ledger, end->id) == end->meter);
		g_assert_true(!end->meter || tg_meter_cable(ledger, end->meter) == cable);
	}
	g_assert_cmpuint(cables, ==, ledger->cables.used);
	g_assert_cmpuint(meters, ==, ledger->meters.used);
}

static void every_port_is_found_through_evictions_and_recabling(gconstpointer generator)
{
	struct tg_ledger *ledger = tg_ledger_new(64, 1, NULL, NULL);
	uint64_t added = 0;

	for (tg_time step = 0; step < 10000; step++) {
		const uint64_t index = tg_test_below(generator, 300);
		const struct tg_port_snapshot snapshot = {
			.port = { .id = port(index), .name = "a" },
			.peer = { .id = port(tg_test_below(generator, 300)), .name = "b" },
			.linked = tg_test_below(generator, 2),
		};

		added += !find(ledger, index);
		g_assert_cmpint(trap(ledger, index, 1, step * TG_SEC), ==, TG_REPORTED);
		tg_cabling_learn(ledger, &snapshot, step * TG_SEC);
		g_assert_true(!snapshot.linked ||
			      tg_ledger_find_cable(ledger, snapshot.port.id) ==
				      tg_ledger_find_cable(ledger, snapshot.peer.id));
		check_cables(ledger);
	}
	g_assert_cmpuint(ledger->evicted, ==, added - 64);
	tg_ledger_free(ledger);
}

static void the_heap_gives_the_least_key(gconstpointer generator)
{
	enum {
		SLOTS = 50
	};
	uint64_t keys[SLOTS] = { 0 };
	struct tg_heap heap = { 0 };
	TG_ARENA(arena);

	tg_heap_init(&heap, SLOTS, &arena);
	g_assert_false(arena.failed);
	for (int step = 0; step < 20000; step++) {
		const unsigned int slot = tg_test_below(generator, SLOTS);
		uint64_t least = UINT64_MAX;

		keys[slot] = tg_test_below(generator, 3) ? 1 + tg_test_below(generator, 1000) : 0;
		if (keys[slot])
			tg_heap_set(&heap, slot, keys[slot]);
		else
			tg_heap_remove(&heap, slot);

		for (unsigned int i = 0; i < SLOTS; i++)
			if (keys[i])
				least = MIN(least, keys[i]);
		g_assert_cmpuint(tg_heap_top(&heap) ? keys[tg_heap_top(&heap)->slot] : UINT64_MAX,
				 ==, least);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/ledger/eviction-order", quiet_ports_go_first_and_noisy_ones_never);
	g_test_add_func("/ledger/work-waiting", a_port_with_work_waiting_is_not_evicted);
	g_test_add_func("/ledger/sizes", sizes_beyond_the_limit_are_refused);
	tg_test_add_seeded("/ledger/index", every_port_is_found_through_evictions_and_recabling, 2);
	tg_test_add_seeded("/ledger/heap", the_heap_gives_the_least_key, 2);
	return g_test_run();
}
