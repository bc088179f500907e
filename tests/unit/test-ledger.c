// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The table of ports and its heap. */
#include "tests/unit/seeded.h"
#include "trap/policy.h"

static const struct tg_rules rules = { .report_interval = 10 * TG_SEC };

static enum tg_verdict trap(struct tg_ledger *ledger, uint64_t guid, unsigned int count,
			    tg_time now)
{
	const struct tg_source source = { .guid = guid / 4, .port = guid % 4 };
	enum tg_verdict verdict = TG_UNTRACKED;
	struct tg_work work;

	while (tg_policy_next(ledger, &rules, now, &work))
		;
	while (count--)
		verdict = tg_policy_trap(ledger, &rules, &source, 0, now);
	return verdict;
}

static const struct tg_port *find(const struct tg_ledger *ledger, uint64_t guid)
{
	return tg_ledger_find(ledger, guid / 4, guid % 4);
}

static void quiet_ports_go_first_and_noisy_ones_never(void)
{
	struct tg_ledger *ledger = tg_ledger_new(4);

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
	g_assert_cmpuint(find(ledger, 1)->traps[0], ==, 11);
	g_assert_cmpuint(ledger->evicted, ==, 3);
	tg_ledger_free(ledger);
}

static void a_port_with_work_waiting_is_not_evicted(void)
{
	struct tg_ledger *ledger = tg_ledger_new(1);
	const struct tg_source other = { .guid = 9 };

	trap(ledger, 1, 1, 0);
	trap(ledger, 1, 1, TG_HOUR);
	g_assert_cmpint(tg_policy_trap(ledger, &rules, &other, 0, TG_HOUR), ==, TG_UNTRACKED);
	tg_ledger_free(ledger);
}

static void sizes_beyond_the_limit_are_refused(void)
{
	g_assert_null(tg_ledger_new(0));
	g_assert_null(tg_ledger_new(TG_LEDGER_MAX_PORTS + 1));
}

static void every_port_is_found_through_evictions(gconstpointer generator)
{
	struct tg_ledger *ledger = tg_ledger_new(64);
	uint64_t added = 0;

	for (tg_time step = 0; step < 20000; step++) {
		const uint64_t guid = tg_test_below(generator, 300);

		added += !find(ledger, guid);
		g_assert_cmpint(trap(ledger, guid, 1, step * TG_SEC), ==, TG_REPORTED);
		for (uint32_t slot = 0; slot < ledger->count; slot++) {
			const struct tg_source *source = &ledger->ports[slot].source;

			g_assert_true(tg_ledger_find(ledger, source->guid, source->port) ==
				      &ledger->ports[slot]);
		}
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
	struct tg_heap heap;

	g_assert_true(tg_heap_init(&heap, SLOTS));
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
	tg_heap_destroy(&heap);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/ledger/eviction-order", quiet_ports_go_first_and_noisy_ones_never);
	g_test_add_func("/ledger/work-waiting", a_port_with_work_waiting_is_not_evicted);
	g_test_add_func("/ledger/sizes", sizes_beyond_the_limit_are_refused);
	tg_test_add_seeded("/ledger/index", every_port_is_found_through_evictions, 2);
	tg_test_add_seeded("/ledger/heap", the_heap_gives_the_least_key, 2);
	return g_test_run();
}
