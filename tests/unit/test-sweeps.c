// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The merging of sweeps. */
#include <glib.h>

#include "cable/sweeps.h"

static void light_sweeps_are_a_second_apart(void)
{
	struct tg_sweeps sweeps = { 0 };

	g_assert_cmpuint(tg_sweeps_deadline(&sweeps), ==, TG_NEVER);
	tg_sweeps_want(&sweeps, TG_SWEEP_LIGHT);
	g_assert_cmpint(tg_sweeps_next(&sweeps, 0), ==, TG_SWEEP_LIGHT);
	tg_sweeps_want(&sweeps, TG_SWEEP_LIGHT);
	g_assert_cmpint(tg_sweeps_next(&sweeps, TG_SEC - 1), ==, TG_SWEEP_NONE);
	tg_sweeps_want(&sweeps, TG_SWEEP_HEAVY);
	g_assert_cmpint(tg_sweeps_next(&sweeps, TG_SEC - 1), ==, TG_SWEEP_HEAVY);
}

static void discovery_serves_what_is_wanted_during_it(void)
{
	struct tg_sweeps sweeps = { 0 };

	tg_sweeps_started(&sweeps, 0);
	tg_sweeps_want(&sweeps, TG_SWEEP_HEAVY);
	tg_sweeps_want(&sweeps, TG_SWEEP_LIGHT);
	g_assert_cmpint(tg_sweeps_next(&sweeps, TG_SEC), ==, TG_SWEEP_NONE);
	g_assert_cmpint(tg_sweeps_discovered(&sweeps), ==, TG_SWEEP_HEAVY);
	tg_sweeps_finished(&sweeps, 2 * TG_SEC);
	g_assert_cmpuint(tg_sweeps_deadline(&sweeps), ==, TG_NEVER);

	tg_sweeps_want(&sweeps, TG_SWEEP_HEAVY);
	g_assert_cmpint(tg_sweeps_next(&sweeps, 2 * TG_SEC), ==, TG_SWEEP_HEAVY);
}

static void a_later_sweep_waits_and_opensm_rests(void)
{
	struct tg_sweeps sweeps = { 0 };

	tg_sweeps_started(&sweeps, 0);
	tg_sweeps_discovered(&sweeps);
	tg_sweeps_want(&sweeps, TG_SWEEP_HEAVY);
	g_assert_cmpint(tg_sweeps_next(&sweeps, 2 * TG_SEC), ==, TG_SWEEP_NONE);
	tg_sweeps_finished(&sweeps, 3 * TG_SEC);
	g_assert_cmpuint(tg_sweeps_deadline(&sweeps), ==, 6 * TG_SEC);
}

static void an_abandoned_sweep_is_asked_for_again(void)
{
	struct tg_sweeps sweeps = { 0 };

	tg_sweeps_want(&sweeps, TG_SWEEP_HEAVY);
	g_assert_cmpint(tg_sweeps_next(&sweeps, 0), ==, TG_SWEEP_HEAVY);
	g_assert_cmpint(tg_sweeps_next(&sweeps, TG_MINUTE), ==, TG_SWEEP_NONE);
	g_assert_cmpint(tg_sweeps_next(&sweeps, 2 * TG_MINUTE), ==, TG_SWEEP_HEAVY);
}

static void test_a_change_needs_one_sweep_that_begins_after_it(void)
{
	struct tg_sweeps sweeps = { 0 };

	tg_sweeps_want_after(&sweeps, TG_SEC);
	g_assert_cmpint(tg_sweeps_next(&sweeps, 2 * TG_SEC), ==, TG_SWEEP_HEAVY);
	tg_sweeps_want_after(&sweeps, TG_SEC);
	tg_sweeps_discovered(&sweeps);
	tg_sweeps_finished(&sweeps, 3 * TG_SEC);
	g_assert_cmpuint(tg_sweeps_deadline(&sweeps), ==, TG_NEVER);

	tg_sweeps_started(&sweeps, 4 * TG_SEC);
	tg_sweeps_want_after(&sweeps, 5 * TG_SEC);
	tg_sweeps_discovered(&sweeps);
	tg_sweeps_finished(&sweeps, 6 * TG_SEC);
	g_assert_cmpint(tg_sweeps_next(&sweeps, TG_MINUTE), ==, TG_SWEEP_HEAVY);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/sweeps/light", light_sweeps_are_a_second_apart);
	g_test_add_func("/sweeps/discovery", discovery_serves_what_is_wanted_during_it);
	g_test_add_func("/sweeps/rest", a_later_sweep_waits_and_opensm_rests);
	g_test_add_func("/sweeps/abandoned", an_abandoned_sweep_is_asked_for_again);
	g_test_add_func("/sweeps/afresh", test_a_change_needs_one_sweep_that_begins_after_it);
	return g_test_run();
}
