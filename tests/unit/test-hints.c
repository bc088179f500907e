// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The hints of `trapguard explain`, for links that ibsim cannot make too. */
#include <glib.h>
#include <string.h>

#include "tools/explain/capabilities.h"
#include "tools/explain/hints.h"

/* Bytes of PortInfo. */
enum {
	WIDTH_ENABLED = 29,
	WIDTH = 31,
	STATE,
	PHYSICAL,
	SPEEDS = 35,
	VLS = 43,
	EXT_SPEED = 62,
	EXT_ENABLED
};

struct cable {
	uint8_t info[TG_ENDS][64];
	struct tg_evidence ends[TG_ENDS];
	struct tg_symptoms symptoms;
	struct tg_record record;
};

/* Active at 4x EDR with 8 VLs, the best that is enabled. */
static struct cable sound(void)
{
	struct cable cable = { .ends = { { .label = "a/1" }, { .label = "b/2" } } };
	uint8_t zeros[192] = { 0 };

	for (int i = 0; i < TG_ENDS; i++) {
		const uint8_t info[64] = {
			[WIDTH_ENABLED] = 0x13, [WIDTH] = 2,  [STATE] = 4,	  [PHYSICAL] = 0x50,
			[SPEEDS] = 0x47,	[VLS] = 0x40, [EXT_SPEED] = 0x23, [EXT_ENABLED] = 3
		};

		memcpy(cable.info[i], info, sizeof(info));
		tg_counters_decode(&cable.ends[i].first.counters, 0, zeros, NULL);
		cable.ends[i].second = cable.ends[i].first;
	}
	return cable;
}

static void count(struct cable *cable, enum tg_counter counter, uint64_t first, uint64_t second)
{
	cable->ends[1].first.counters.values[counter] = first;
	cable->ends[1].second.counters.values[counter] = second;
}

static void expect(struct cable *cable, const char *pattern)
{
	g_autoptr(GString) all = g_string_new(NULL);
	struct tg_hints hints;

	for (int i = 0; i < TG_ENDS; i++)
		cable->ends[i].second.link =
			tg_link_decode(cable->info[i], 1 << TG_CAP_EXTENDED_SPEEDS);
	cable->symptoms.record = &cable->record;
	cable->symptoms.interval = TG_SEC;
	cable->symptoms.max_ber = 1e-12;
	hints = tg_hints(cable->ends, &cable->symptoms);
	for (size_t i = 0; i < hints.count; i++)
		g_string_append_printf(all, "[%s: %s]", hints.list[i].cause,
				       hints.list[i].evidence.str);
	if (!g_pattern_match_simple(pattern, all->str))
		g_error("got %s, not %s", all->str, pattern);
}

static void test_counters(void)
{
	for (enum tg_counter i = 0; i < TG_COUNTERS; i++) {
		struct cable cable = sound();

		count(&cable, i, 1, 13);
		expect(&cable, i <= TG_RECEIVE_ERRORS || i == TG_LINK_DOWNED ?
				       "[cable: * grew by 12 at b/2]" :
				       "[no_evidence: *]");
	}
}

static void test_strays(void)
{
	struct cable cable = sound();

	count(&cable, TG_SYMBOL_ERRORS, 1, 1);
	expect(&cable, "[no_evidence: *]");
	count(&cable, TG_SYMBOL_ERRORS, 1, 2);
	expect(&cable, "[stray_errors: symbol_error grew by 1 at b/2]");
	cable.symptoms.integrity_traps = true;
	expect(&cable, "[cable: symbol_error grew by 1 at b/2]");
}

static void test_what_the_plugin_saw(void)
{
	struct cable cable = sound();

	cable.record.conditions[TG_CAUSE_FLAPPING] =
		(struct tg_condition_record){ 1, .evidence = "3 losses" };
	expect(&cable, "[cable: it has shown 3 losses]");
	cable.record.suspect = TG_SUSPECT_SWITCH;
	expect(&cable, "[switch: it has shown 3 losses; most cables *]");
	cable.record.suspect = TG_SUSPECT_SETTING;
	expect(&cable, "[setting: *]");
}

static void test_what_did_not_grow(void)
{
	struct cable cable = sound();

	count(&cable, TG_SYMBOL_ERRORS, 900, 900);
	expect(&cable, "[earlier_errors: symbol_error had reached 900 at b/2]");
	count(&cable, TG_SYMBOL_ERRORS, 900, 0);
	expect(&cable, "[earlier_errors: symbol_error had reached 900 at b/2]");
	count(&cable, TG_SYMBOL_ERRORS, 65535, 65535);
	expect(&cable, "[earlier_errors: symbol_error is stuck at its maximum at b/2]");
	count(&cable, TG_SYMBOL_ERRORS, 65530, 65535);
	expect(&cable, "[cable: symbol_error grew by at least 5 at b/2]");
	cable.ends[1].second.counters.bits[TG_SYMBOL_ERRORS] = 64;
	expect(&cable, "[earlier_errors: *]");

	cable = sound();
	cable.symptoms.disabled = true;
	count(&cable, TG_RECEIVE_ERRORS, 0, 2);
	expect(&cable, "[earlier_errors: port_rcv_errors had reached 2 at b/2]");
}

static void test_degraded(void)
{
	struct cable cable = sound();

	cable.info[0][WIDTH] = cable.info[1][WIDTH] = 0x10;
	expect(&cable, "[cable: the link is 2x wide, though both ends allow 4x]");
	cable.info[1][WIDTH_ENABLED] = 0x11;
	expect(&cable, "[no_evidence: *]");
	cable.info[0][EXT_SPEED] = cable.info[1][EXT_SPEED] = 0x03;
	expect(&cable, "[cable: the link runs at QDR, though both ends allow EDR]");
	cable.info[1][PHYSICAL] = 0x20;
	expect(&cable, "[no_evidence: *]");
}

static void test_vls(void)
{
	struct cable cable = sound();

	cable.info[1][VLS] = 0x20;
	count(&cable, TG_RECEIVE_ERRORS, 0, 50);
	expect(&cable, "[vl_mismatch: a/1 has 8 and b/2 has 2]");
	count(&cable, TG_LINK_RECOVERIES, 0, 3);
	expect(&cable, "[cable: link_error_recovery grew by 3 at b/2][vl_mismatch: *]");
	cable = sound();
	cable.info[1][VLS] = 0x20;
	cable.info[1][PHYSICAL] = 0x30;
	expect(&cable, "[no_evidence: *]");
}

static void test_state_names(void)
{
	static const char *const states[] = { "unknown", "Down", "Initialize", "Armed", "Active" };
	static const char *const physical[] = { "unknown",  "Sleep",  "Polling",       "Disabled",
						"Training", "LinkUp", "ErrorRecovery", "PhyTest" };

	for (size_t i = 0; i < 16; i++) {
		const struct tg_link link = { .known = true, .state = i, .physical_state = i };

		g_assert_cmpstr(tg_link_fact(&link, TG_LINK_STATE), ==,
				states[i < G_N_ELEMENTS(states) ? i : 0]);
		g_assert_cmpstr(tg_link_fact(&link, TG_LINK_PHYSICAL), ==,
				physical[i < G_N_ELEMENTS(physical) ? i : 0]);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/hints/counters", test_counters);
	g_test_add_func("/hints/what-did-not-grow", test_what_did_not_grow);
	g_test_add_func("/hints/strays", test_strays);
	g_test_add_func("/hints/what-the-plugin-saw", test_what_the_plugin_saw);
	g_test_add_func("/hints/degraded", test_degraded);
	g_test_add_func("/hints/vls", test_vls);
	g_test_add_func("/hints/state-names", test_state_names);
	return g_test_run();
}
