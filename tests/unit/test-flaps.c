// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Losses of link, and the damping of cables that flap or relapse, on a simulated clock. */
#include "cable/health.h"
#include "tests/unit/cases.h"

#define assert_flaps(at, count) g_assert_cmpuint(world_record(world, at).flaps, ==, count)
#define assert_causes(at, set) g_assert_cmpuint(world_record(world, at).causes, ==, set)
#define FLAPPING (1 << TG_CAUSE_FLAPPING)

static void flap(struct world *world, struct tg_port_id at, unsigned int count, tg_time period)
{
	const struct tg_port_id peer = world_port(world, at)->cable;

	world->hears_128 = true;
	while (count--) {
		world_unplug(world, at);
		world_pass(world, TG_SEC);
		world_plug(world, at, peer);
		world_pass(world, period - TG_SEC);
	}
}

/* To the second, counted from `ago`. */
static void assert_returns_after(struct world *world, tg_time span, tg_time ago)
{
	world_pass(world, span - ago - TG_SEC);
	g_assert_cmpint(avoidance_of(world, UPLINK), !=, TG_AVOID_NONE);
	world_pass(world, 2 * TG_SEC);
	assert_avoidance(UPLINK, NONE);
	assert_causes(UPLINK, 0);
	g_assert_true(world_port(world, UPLINK)->active);
}

TEST(the_third_loss_in_ten_minutes_is_flapping)
{
	flap(world, UPLINK, 6, 301 * TG_SEC);
	assert_flaps(UPLINK_NEAR, 6);
	assert_causes(UPLINK, 0);
	flap(world, UPLINK, 2, 290 * TG_SEC);
	assert_causes(UPLINK, FLAPPING);
	assert_events(FLAPPING, 1);
	assert_events(DOWN, 8);
}

TEST(further_flaps_are_counted_and_cause_no_sweep)
{
	unsigned int sweeps;

	flap(world, UPLINK, 3, 8 * TG_SEC);
	sweeps = world->sweeps;
	flap(world, UPLINK, 40, 2 * TG_SEC);
	assert_flaps(UPLINK, 43);
	g_assert_cmpuint(world->sweeps, ==, sweeps);
	g_assert_false(world->nodes[LEAF1].state_change || world->nodes[SPINE0].state_change);

	world_unplug(world, HOST_PORT);
	world_pass(world, TG_SEC);
	g_assert_cmpuint(world->sweeps, >, sweeps);
	assert_flaps(HOST_PORT, 1);
}

TEST(a_link_that_routing_needs_is_swept_for)
{
	unsigned int sweeps;

	flap(world, UPLINK, 3, 8 * TG_SEC);
	world->rules.min_uplinks = 100;
	tg_ledger_configure(world->ledger, &world->rules, world->now);
	sweeps = world->sweeps;
	world_unplug(world, UPLINK);
	world_pass(world, TG_SEC);
	g_assert_cmpuint(world->sweeps, >, sweeps);
}

TEST(the_clean_time_doubles_with_each_relapse_up_to_a_day)
{
	for (unsigned int relapses = 0; relapses < 9; relapses++) {
		flap(world, UPLINK, 3, 8 * TG_SEC);
		assert_returns_after(world, MIN(15 * TG_MINUTE << relapses, 24 * TG_HOUR),
				     8 * TG_SEC);
	}
	world_pass(world, 24 * TG_HOUR);
	flap(world, UPLINK, 3, 8 * TG_SEC);
	assert_returns_after(world, 15 * TG_MINUTE, 8 * TG_SEC);
}

TEST(a_flap_starts_the_clean_time_again)
{
	flap(world, UPLINK, 3, 8 * TG_SEC);
	flap(world, UPLINK, 3, 14 * TG_MINUTE);
	assert_returns_after(world, 15 * TG_MINUTE, 14 * TG_MINUTE);
	assert_events(FLAPPING, 1);
}

TEST(a_noisy_link_is_damped_from_its_first_relapse)
{
	for (unsigned int relapses = 0; relapses < 4; relapses++) {
		babble(world, UPLINK, 11);
		assert_returns_after(world, TG_MINUTE << relapses, TG_SEC);
	}
}

TEST(release_brings_it_back_and_forgets_its_relapses)
{
	for (int i = 0; i < 2; i++) {
		flap(world, UPLINK, 4, 8 * TG_SEC);
		g_assert_false(world_port(world, UPLINK)->active);
		g_assert_true(order(world, TG_ORDER_RELEASE, UPLINK));
		assert_avoidance(UPLINK, NONE);
		g_assert_true(world_port(world, UPLINK)->active);
	}
	flap(world, UPLINK, 3, 8 * TG_SEC);
	assert_returns_after(world, 15 * TG_MINUTE, 8 * TG_SEC);
}

TEST(damping_outlasts_a_restart)
{
	flap(world, UPLINK, 3, 8 * TG_SEC);
	restart(world);
	assert_causes(UPLINK, FLAPPING);
	assert_flaps(UPLINK, 3);
	assert_returns_after(world, 15 * TG_MINUTE, 5 * TG_SEC);
}

TEST(reboots_and_our_own_orders_count_against_no_cable)
{
	world->hears_128 = true;
	for (int i = 0; i < 4; i++) {
		power_cycle(world, SPINE1);
		world_power(world, LEAF1, false);
		world_pass(world, TG_MINUTE);
		world_power(world, LEAF1, true);
		world_pass(world, 10 * TG_SEC);
		g_assert_true(order(world, TG_ORDER_DISABLE, UPLINK));
		assert_off(UPLINK_NEAR);
		g_assert_true(order(world, TG_ORDER_RELEASE, UPLINK));
		world_pass(world, 10 * TG_SEC);
	}
	for (unsigned int number = 1; number <= 3; number++)
		for (enum node leaf = LEAF0; leaf <= LEAF2; leaf++)
			assert_flaps(AT(leaf, number), 0);
}

TEST(a_host_is_listed_and_always_comes_up)
{
	world->ledger->rules.actions[TG_CAUSE_FLAPPING] = TG_DISABLE;
	for (int i = 0; i < 20; i++) {
		flap(world, HOST_PORT, 1, 2 * TG_SEC);
		g_assert_true(world_port(world, HOST_PORT)->active);
	}
	assert_causes(HOST_PORT, FLAPPING);
	g_assert_true(world_record(world, HOST_PORT).end.tracked);
}

TEST(disable_needs_the_policy)
{
	world->ledger->rules.actions[TG_CAUSE_FLAPPING] = TG_DISABLE;
	world->sm->settings.rules.babbling_port_policy = false;
	flap(world, AT(LEAF2, 1), 3, 8 * TG_SEC);
	assert_on(AT(SPINE0, 3));
	world->sm->settings.rules.babbling_port_policy = true;
	flap(world, UPLINK, 3, 8 * TG_SEC);
	assert_off(UPLINK_NEAR);
}

TEST(a_link_that_the_last_sweep_found_down_is_swept_for_once)
{
	unsigned int sweeps;

	flap(world, UPLINK, 3, 8 * TG_SEC);
	world_unplug(world, UPLINK);
	world_sweep(world);
	sweeps = world->sweeps;
	world_plug(world, UPLINK, UPLINK_NEAR);
	world_pass(world, TG_SEC);
	g_assert_true(world_port(world, UPLINK)->active);
	flap(world, UPLINK, 5, 8 * TG_SEC);
	g_assert_cmpuint(world->sweeps, ==, sweeps + 1);
}

TEST(a_refused_clear_of_port_state_change_is_swept_for)
{
	flap(world, UPLINK, 3, 8 * TG_SEC);
	world->tops_differ = true;
	flap(world, UPLINK, 1, 8 * TG_SEC);
	g_assert_true(world_port(world, UPLINK)->active);
}

TEST(relapses_count_however_many_hosts_have_rebooted)
{
	for (uint64_t host = 0; host < TG_MOST_HEALTHS; host++)
		tg_health_get(world->ledger,
			      tg_ledger_get_cable(world->ledger, AT(NODES + host, 1)), 0,
			      world->now);
	for (unsigned int relapses = 0; relapses < 3; relapses++) {
		babble(world, UPLINK, 11);
		assert_returns_after(world, TG_MINUTE << relapses, TG_SEC);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD(the_third_loss_in_ten_minutes_is_flapping);
	ADD(further_flaps_are_counted_and_cause_no_sweep);
	ADD(a_link_that_routing_needs_is_swept_for);
	ADD(the_clean_time_doubles_with_each_relapse_up_to_a_day);
	ADD(a_link_that_the_last_sweep_found_down_is_swept_for_once);
	ADD(a_refused_clear_of_port_state_change_is_swept_for);
	ADD(relapses_count_however_many_hosts_have_rebooted);
	ADD(a_flap_starts_the_clean_time_again);
	ADD(a_noisy_link_is_damped_from_its_first_relapse);
	ADD(release_brings_it_back_and_forgets_its_relapses);
	ADD(damping_outlasts_a_restart);
	ADD(reboots_and_our_own_orders_count_against_no_cable);
	ADD(a_host_is_listed_and_always_comes_up);
	ADD(disable_needs_the_policy);
	return g_test_run();
}
