// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What the ledger asks of routing, and what it does with the answers. */
#include "tests/unit/cases.h"

static void answer(struct world *world, struct tg_outcome outcome)
{
	play(world, outcome, TG_HOLD_NONE);
	world_pass(world, TG_SEC);
}

TEST(a_noisy_link_is_avoided_until_both_ends_are_quiet)
{
	babble(world, UPLINK, 10);
	assert_avoidance(UPLINK, NONE);
	babble(world, UPLINK, 1);
	assert_avoidance(UPLINK, NOISY);
	g_assert_true(world_record(world, UPLINK_NEAR).end.routed_around);

	world_pass(world, 30 * TG_SEC);
	babble(world, UPLINK_NEAR, 11);
	world_pass(world, 50 * TG_SEC);
	assert_avoidance(UPLINK, NOISY);
	world_pass(world, 10 * TG_SEC);
	assert_avoidance(UPLINK, NONE);
	g_assert_false(world_record(world, UPLINK).end.routed_around);
	g_assert_cmpuint(world->ledger->admins.used, ==, 0);
}

TEST(a_hosts_link_is_never_avoided)
{
	babble(world, HOST_PORT, 11);
	g_assert_cmpuint(world->ledger->admins.used, ==, 0);
}

TEST(routes_that_stay_are_told_of_once)
{
	play(world, (struct tg_outcome){ .routes = 7, .obstacle = TG_OBSTACLE_UNCONFIRMED },
	     TG_HOLD_NONE);
	babble(world, UPLINK, 11);
	assert_events(KEPT, 0);
	for (int i = 0; i < 2; i++)
		answer(world, (struct tg_outcome){ .routes = 3,
						   .obstacle = TG_OBSTACLE_CREDIT_LOOP,
						   .settled = true });
	assert_events(KEPT, 1);
	g_assert_false(world_record(world, UPLINK).end.routed_around);
	g_assert_cmpuint(world_record(world, UPLINK).left.routes, ==, 3);
}

TEST(without_sweep_on_trap_both_ways_wait_for_a_routing)
{
	world->sm->settings.rules.sweep_on_trap = false;
	babble(world, UPLINK, 11);
	assert_avoidance(UPLINK, NONE);
	world_sweep(world);
	world_pass(world, 2 * TG_MINUTE);
	assert_avoidance(UPLINK, NOISY);
	world_sweep(world);
	world_pass(world, TG_SEC);
	g_assert_cmpuint(world->ledger->admins.used, ==, 0);
}

TEST(after_a_restart_the_silence_is_counted_afresh)
{
	babble(world, UPLINK, 11);
	world_pass(world, 50 * TG_SEC);
	restart(world);
	world_pass(world, 50 * TG_SEC);
	assert_avoidance(UPLINK, NOISY);
	world_pass(world, 10 * TG_SEC);
	assert_avoidance(UPLINK, NONE);
}

TEST(a_disable_waits_for_the_drain)
{
	play(world, (struct tg_outcome){ .routes = 7, .obstacle = TG_OBSTACLE_UNCONFIRMED },
	     TG_HOLD_NONE);
	babble(world, UPLINK, 251);
	world_pass(world, TG_MINUTE / 2);
	assert_avoidance(UPLINK, LEAVING);
	assert_sets(UPLINK_NEAR, 0);
	answer(world, (struct tg_outcome){ .clear = true, .settled = true });
	assert_off(UPLINK_NEAR);
	assert_avoidance(UPLINK, DOWN);
}

TEST(what_cannot_be_drained_is_held_until_the_next_routing)
{
	play(world,
	     (struct tg_outcome){ .groups = 1,
				  .obstacle = TG_OBSTACLE_CREDIT_LOOP,
				  .clear = true,
				  .settled = true },
	     TG_HOLD_NONE);
	babble(world, UPLINK, 251);
	assert_held(UPLINK, UNDRAINED);
	assert_avoidance(UPLINK, NOISY);

	played_outcome.groups = 0;
	world_pass(world, 15 * TG_SEC);
	babble(world, UPLINK, 1);
	assert_sets(UPLINK_NEAR, 0);
	world_sweep(world);
	world_pass(world, 15 * TG_SEC);
	babble(world, UPLINK, 1);
	assert_off(UPLINK_NEAR);
}

TEST(an_objection_holds_a_link_at_no_cost_to_the_budget)
{
	play(world, CLEAR, TG_HOLD_LOSES_ROUTES);
	babble(world, UPLINK, 251);
	assert_held(UPLINK, LOSES_ROUTES);
	g_assert_cmpuint(world->ledger->budget.count, ==, 0);
	assert_events(DISABLING, 0);
}

TEST(force_overrides_only_a_doubt)
{
	const struct tg_order forced = { TG_ORDER_DISABLE, UPLINK, .force = true };

	play(world, CLEAR, TG_HOLD_NO_ENGINE);
	world_order(world, forced);
	world_pass(world, TG_SEC);
	play(world, CLEAR, TG_HOLD_UNSURE);
	order(world, TG_ORDER_DISABLE, UPLINK);
	assert_sets(UPLINK_NEAR, 0);
	assert_events(DISABLE_FAILED, 2);

	world_order(world, forced);
	world_pass(world, TG_SEC);
	assert_off(UPLINK_NEAR);
}

TEST(an_order_is_given_up_if_a_switch_never_confirms_the_drain)
{
	play(world, (struct tg_outcome){ .routes = 7, .obstacle = TG_OBSTACLE_SILENCE },
	     TG_HOLD_NONE);
	order(world, TG_ORDER_DISABLE, UPLINK);
	world_pass(world, 5 * TG_MINUTE);
	assert_sets(UPLINK_NEAR, 0);
	assert_avoidance(UPLINK, NONE);
	assert_events(DISABLE_FAILED, 1);
}

TEST(a_drain_outlasts_a_restart_and_ends_with_its_cable)
{
	g_assert_true(order(world, TG_ORDER_DRAIN, UPLINK));
	assert_events(DRAINED, 1);
	world_pass(world, TG_HOUR);
	restart(world);
	assert_avoidance(UPLINK, DRAINED);

	world_unplug(world, UPLINK);
	world_pass(world, TG_SEC);
	assert_avoidance(UPLINK, DRAINED);
	world_plug(world, UPLINK, AT(SPINE1, 5));
	world_pass(world, TG_SEC);
	assert_avoidance(UPLINK, NONE);
	assert_events(RECABLED, 1);
}

TEST(a_release_is_pending_until_the_routes_are_back)
{
	order(world, TG_ORDER_DRAIN, UPLINK);
	play(world, (struct tg_outcome){ .granted = true, .clear = true }, TG_HOLD_NONE);
	order(world, TG_ORDER_RELEASE, UPLINK);
	g_assert_cmpint(world_record(world, UPLINK).pending, ==, TG_PENDING_RELEASE);
	answer(world, (struct tg_outcome){ .routes = 7, .settled = true });
	g_assert_cmpint(world_record(world, UPLINK).pending, ==, TG_PENDING_NOTHING);
	assert_events(KEPT, 0);
}

TEST(observe_changes_nothing)
{
	order(world, TG_ORDER_DISABLE, HOST_PORT);
	world->ledger->rules.observe = world->ledger->rules.dry_run = true;
	babble(world, UPLINK, 251);
	assert_held(UPLINK, OBSERVE);
	assert_avoidance(UPLINK, NONE);
	for (enum tg_order_kind kind = TG_ORDER_DISABLE; kind <= TG_ORDER_DRAIN; kind++)
		g_assert_false(order(world, kind, OTHER_UPLINK));
	g_assert_false(order(world, TG_ORDER_RELEASE, HOST_PORT));
	power_cycle(world, LEAF1);
	assert_sets(HOST_PORT, 1);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD(a_noisy_link_is_avoided_until_both_ends_are_quiet);
	ADD(a_hosts_link_is_never_avoided);
	ADD(routes_that_stay_are_told_of_once);
	ADD(without_sweep_on_trap_both_ways_wait_for_a_routing);
	ADD(after_a_restart_the_silence_is_counted_afresh);
	ADD(a_disable_waits_for_the_drain);
	ADD(what_cannot_be_drained_is_held_until_the_next_routing);
	ADD(an_objection_holds_a_link_at_no_cost_to_the_budget);
	ADD(force_overrides_only_a_doubt);
	ADD(an_order_is_given_up_if_a_switch_never_confirms_the_drain);
	ADD(a_drain_outlasts_a_restart_and_ends_with_its_cable);
	ADD(a_release_is_pending_until_the_routes_are_back);
	ADD(observe_changes_nothing);
	return g_test_run();
}
