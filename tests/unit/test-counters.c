// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Counter differences, and the decoding of capabilities and counters from bytes on the wire. */
#include <string.h>

#include "tests/unit/seeded.h"
#include "tools/explain/capabilities.h"
#include "tools/explain/counters.h"

static const unsigned int widths[] = { 4, 8, 16, 32, 64 };

static uint64_t max_of(unsigned int bits)
{
	return bits == 64 ? UINT64_MAX : (1ULL << bits) - 1;
}

#define expect(before, after, bits, wanted, amount)                                             \
	do {                                                                                    \
		const struct tg_counter_change change = tg_counter_change(before, after, bits); \
		g_assert_cmpstr(tg_trend_name(change.trend), ==, wanted);                       \
		g_assert_cmpuint(change.delta, ==, amount);                                     \
	} while (0)

static void test_cases(gconstpointer width)
{
	const unsigned int bits = *(const unsigned int *)width;
	const uint64_t max = max_of(bits);

	expect(0, 0, bits, "steady", 0);
	expect(max - 1, max - 1, bits, "steady", 0);
	expect(3, 9, bits, "grew", 6);
	expect(0, max - 1, bits, "grew", max - 1);
	expect(max, max, bits, "stuck", 0);
	expect(max - 2, max, bits, "stuck", 2);
	expect(max - 1, 1, bits, "wrapped", 3);
	expect(max - 1, 0, bits, "reset", 0);
	expect(max, 1, bits, "reset", 0);
	expect(5, 4, bits, "reset", 0);
	expect(max - 1, max - 2, bits, "reset", 0);
	expect(max / 4 * 3, 1, bits, "reset", 0);
}

/* Near either end as often as anywhere else. */
static uint64_t pick(gconstpointer seed, uint64_t max)
{
	const uint64_t any = (uint64_t)g_rand_int((GRand *)seed) << 32 | g_rand_int((GRand *)seed);
	const uint64_t small = (any >> tg_test_below(seed, 64)) & max;

	return tg_test_below(seed, 2) ? small : max - small;
}

static void check_pair(uint64_t before, uint64_t after, unsigned int bits)
{
	const struct tg_counter_change change = tg_counter_change(before, after, bits);
	const uint64_t max = max_of(bits);

	g_assert_cmpint(change.trend == TG_TREND_STUCK, ==, after == max);
	g_assert_cmpint(change.trend == TG_TREND_STEADY, ==, after == before && after != max);
	g_assert_cmpint(change.trend == TG_TREND_WRAPPED || change.trend == TG_TREND_RESET, ==,
			after < before);
	if (after < before)
		g_assert_cmpuint(change.delta, <=, MIN(max / 4, TG_LARGEST_WRAP));
	if (change.trend == TG_TREND_RESET)
		g_assert_cmpuint(change.delta, ==, 0);
	else
		g_assert_cmpuint((before + change.delta) & max, ==, after);
}

static void test_properties(gconstpointer seed)
{
	for (size_t i = 0; i < G_N_ELEMENTS(widths); i++) {
		const uint64_t max = max_of(widths[i]),
			       room = MIN(max / 8, TG_LARGEST_WRAP / 2 - 1);

		for (int round = 0; round < 5000; round++) {
			const uint64_t below = 1 + tg_test_below(seed, room);
			const uint64_t above = 1 + tg_test_below(seed, room);
			const uint64_t before = pick(seed, max);

			check_pair(before, pick(seed, max), widths[i]);
			expect(max - below, above, widths[i], "wrapped", below + 1 + above);
		}
	}
}

/* ClassPortInfo has CapabilityMask at byte 2, then 27 bits of CapabilityMask2 and 5 of a time. */
static unsigned int announced(uint16_t mask, uint32_t mask2)
{
	const uint32_t word = mask2 << 5 | 0x1f;
	uint8_t info[192] = { 1, 1, mask >> 8, mask, word >> 24, word >> 16, word >> 8, word };

	return tg_capabilities_decode(TG_FROM_CLASS_PORT_INFO, info);
}

static void test_capabilities(void)
{
	uint8_t port_info[64] = { [22] = 0x40 };

	g_assert_cmphex(announced(0, 0), ==, 0);
	g_assert_cmphex(announced(0x0200, 0), ==, 1 << TG_CAP_EXTENDED_WIDTH);
	g_assert_cmphex(announced(0x0400, 0), ==, 1 << TG_CAP_EXTENDED_WIDTH_NO_IETF);
	g_assert_cmphex(announced(0x1000, 0), ==, 1 << TG_CAP_XMIT_WAIT);
	g_assert_cmphex(announced(0, 2), ==, 1 << TG_CAP_EXTENDED_ERRORS);
	g_assert_cmphex(announced(0xe9ff, ~2U), ==, 0);
	g_assert_cmphex(tg_capabilities_decode(TG_FROM_PORT_INFO, port_info), ==,
			1 << TG_CAP_EXTENDED_SPEEDS);
}

static void test_extended_only_if_announced(void)
{
	uint8_t basic[192] = { [4] = 0x01, 0x02, [19] = 0x3c }, extended[192];
	struct tg_counters counters;

	memset(extended, 0x11, sizeof(extended));
	tg_counters_decode(&counters, announced(0, 2), basic, extended);
	g_assert_cmpuint(counters.bits[TG_PACKETS_RECEIVED], ==, 32);
	g_assert_cmpuint(counters.bits[TG_XMIT_WAIT], ==, 0);

	tg_counters_decode(&counters, announced(0x1200, 0), basic, extended);
	g_assert_cmphex(counters.values[TG_PACKETS_RECEIVED], ==, 0x1111111111111111);
	g_assert_cmphex(counters.values[TG_SYMBOL_ERRORS], ==, 0x0102);
	g_assert_cmphex(counters.values[TG_INTEGRITY_ERRORS], ==, 0x3);
	g_assert_cmphex(counters.values[TG_BUFFER_OVERRUNS], ==, 0xc);
	g_assert_cmpuint(counters.bits[TG_XMIT_WAIT], ==, 32);

	tg_counters_decode(&counters, announced(0x0400, 2), basic, extended);
	for (enum tg_counter i = 0; i < TG_COUNTERS; i++) {
		g_assert_cmphex(counters.values[i], ==, 0x1111111111111111);
		g_assert_cmpuint(counters.bits[i], ==, 64);
	}
}

static void test_widths_match_the_wire(void)
{
	uint8_t full[192];
	struct tg_counters counters;

	memset(full, 0xff, sizeof(full));
	tg_counters_decode(&counters, announced(0x1200, 2), full, NULL);
	for (enum tg_counter i = 0; i < TG_COUNTERS; i++)
		g_assert_cmphex(counters.values[i], ==, max_of(counters.bits[i]));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(widths); i++) {
		g_autofree char *path = g_strdup_printf("/counters/cases/%u-bits", widths[i]);

		g_test_add_data_func(path, &widths[i], test_cases);
	}
	tg_test_add_seeded("/counters/properties", test_properties, 4);
	g_test_add_func("/counters/capabilities", test_capabilities);
	g_test_add_func("/counters/extended-only-if-announced", test_extended_only_if_announced);
	g_test_add_func("/counters/widths-match-the-wire", test_widths_match_the_wire);
	return g_test_run();
}
