// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The life of a disable, case by case, on a simulated fabric and clock. */
#include "cable/reconcile.h"
#include "tests/unit/cases.h"

static uint32_t disables_left(const struct world *world)
{
	return tg_budget_left(&world->ledger->budget, world->rules.max_disables, world->now);
}

TEST(trap_251_disables_the_near_end_once)
{
	babble(world, UPLINK, 250);
	assert_sets(UPLINK_NEAR, 0);
	world_traps(world, UPLINK_NEAR, 251);
	babble(world, UPLINK, 1);
	world_pass(world, TG_MINUTE);
	assert_off(UPLINK_NEAR);
	assert_on(UPLINK);
	assert_sets(UPLINK_NEAR, 1);
	assert_events(DISABLED, 1);
	g_assert_cmpuint(disables_left(world), ==, 9);
}

TEST(guards_use_the_last_known_peer)
{
	world_unplug(world, OTHER_UPLINK);
	babble(world, UPLINK_NEAR, 240);
	world_unplug(world, UPLINK);
	world_pass(world, TG_SEC);
	babble(world, UPLINK_NEAR, 20);
	assert_held(UPLINK_NEAR, LAST_PATH);

	world->ledger->rules.protect = "node10";
	babble(world, AT(LEAF2, 3), 240);
	world_power(world, HOST2, false);
	world_pass(world, TG_SEC);
	babble(world, AT(LEAF2, 3), 20);
	assert_held(AT(LEAF2, 3), PROTECTED);
}

TEST(a_peer_that_left_unseen_may_be_protected)
{
	world->ledger->rules.protect = "anything";
	world_power(world, HOST1, false);
	world_pass(world, TG_SEC);
	babble(world, HOST_PORT, 251);
	assert_held(HOST_PORT, UNKNOWN_PEER);
	g_assert_false(order(world, TG_ORDER_DISABLE, HOST_PORT));
	world->ledger->rules.protect = "";
	g_assert_true(order(world, TG_ORDER_DISABLE, HOST_PORT));
	assert_off(HOST_PORT);

	babble(world, AT(LEAF1, 5), 251); /* it has never had one */
	assert_off(AT(LEAF1, 5));
}

TEST(a_silent_switch_is_gone_round)
{
	world->nodes[SPINE0].silent = true;
	order(world, TG_ORDER_DISABLE, HOST_PORT);
	world_pass(world, 3 * TG_SEC);
	assert_off(HOST_PORT);
}

TEST(an_order_spares_a_link_that_no_sweep_has_seen)
{
	world->no_sweeps = true;
	world_plug(world, AT(LEAF1, 5), AT(SPARE, 1));
	order(world, TG_ORDER_DISABLE, AT(LEAF1, 5));
	assert_sets(AT(LEAF1, 5), 0);
	assert_events(DISABLE_FAILED, 1);
}

TEST(the_other_links_are_read_afresh)
{
	play(world, CLEAR, TG_HOLD_NONE); /* the router would notice the missing link first */
	world->no_sweeps = true;
	world_unplug(world, OTHER_UPLINK);
	babble(world, UPLINK, 251);
	assert_held(UPLINK, LAST_PATH);
	assert_events(DISABLING, 0);
	g_assert_cmpuint(disables_left(world), ==, 10);

	/* It is back, and carries no data until a sweep. */
	world_plug(world, OTHER_UPLINK, AT(SPINE1, 2));
	world_sweep(world);
	world_unplug(world, OTHER_UPLINK);
	world_plug(world, OTHER_UPLINK, AT(SPINE1, 2));
	world_pass(world, 10 * TG_SEC);
	babble(world, UPLINK, 1);
	assert_sets(UPLINK_NEAR, 0);
	world_sweep(world);
	world_pass(world, 10 * TG_SEC);
	babble(world, UPLINK, 1);
	assert_off(UPLINK_NEAR);
}

TEST(of_two_uplinks_that_fail_together_one_is_kept)
{
	world_traps(world, UPLINK, 251);
	babble(world, OTHER_UPLINK, 251);
	assert_off(UPLINK_NEAR);
	assert_held(OTHER_UPLINK, LAST_PATH);
}

TEST(no_set_goes_to_a_switch_that_has_taken_anothers_place)
{
	world->no_sweeps = true;
	world_unplug(world, UPLINK);
	world_plug(world, UPLINK_NEAR, AT(SPARE, 1));
	world_port(world, UPLINK_NEAR)->active = true;
	order(world, TG_ORDER_DISABLE, HOST_PORT);
	assert_sets(AT(SPARE, 3), 0);
}

TEST(nothing_is_sent_before_it_is_stored_unless_the_disk_hangs)
{
	world->disk_time = TG_HOUR;
	world_traps(world, HOST_PORT, 251);
	world_pass(world, TG_STORE_TIMEOUT - 1);
	g_assert_cmpuint(world->smps, ==, 0);
	world_pass(world, TG_SEC);
	assert_off(HOST_PORT);
	assert_events(ERROR, 1);
}

TEST(a_restart_at_any_moment_loses_no_disable)
{
	for (tg_time delay = 0; delay < 40 * TG_MSEC; delay += TG_MSEC) {
		world_order(world, (struct tg_order){ .port = UPLINK, .kind = TG_ORDER_DISABLE });
		world_pass(world, delay);
		restart(world);
		if (delay < world->disk_time)
			assert_on(UPLINK_NEAR);
		else
			assert_off(UPLINK_NEAR);
		order(world, TG_ORDER_RELEASE, UPLINK);
		world_pass(world, 3 * TG_SEC);
		assert_on(UPLINK_NEAR);
	}
}

/* Stops with the Set on the wire. */
static void begin_to_disable(struct world *world, struct tg_port_id at)
{
	const struct flight *last = NULL;

	world_order(world, (struct tg_order){ .kind = TG_ORDER_DISABLE, .port = at });
	while (!last || last->mad.method != TG_SET) {
		world_pass(world, TG_MSEC / 2);
		last = g_queue_peek_tail(&world->flights);
	}
}

TEST(a_release_undoes_a_set_whose_answer_was_lost)
{
	begin_to_disable(world, HOST_PORT);
	world->nodes[LEAF1].silent = true;
	world_pass(world, TG_SEC);
	g_assert_true(world_port(world, HOST_PORT)->disabled);
	order(world, TG_ORDER_RELEASE, HOST_PORT);
	world->nodes[LEAF1].silent = false;
	world_pass(world, TG_MINUTE);
	assert_on(HOST_PORT);
}

TEST(a_release_undoes_a_set_from_before_the_restart)
{
	begin_to_disable(world, HOST_PORT);
	world_restart(world);
	world_pass(world, 10 * TG_MSEC);
	g_assert_true(world_port(world, HOST_PORT)->disabled);
	world_sweep(world);
	order(world, TG_ORDER_RELEASE, HOST_PORT);
	assert_on(HOST_PORT);
}

TEST(a_silent_switch_is_tried_ever_more_slowly_and_given_up)
{
	world->nodes[LEAF1].silent = true;
	order(world, TG_ORDER_DISABLE, HOST_PORT);
	world_pass(world, 30 * TG_SEC);
	g_assert_cmpint(world_record(world, HOST_PORT).pending, ==, TG_PENDING_DISABLE);
	world_pass(world, 10 * TG_SEC);
	g_assert_cmpint(world_record(world, HOST_PORT).pending, ==, TG_PENDING_NOTHING);
	g_assert_cmpuint(world->smps, ==,
			 5 * 3); /* at 0, 2, 6, 14 and 30 s: two hops and the port */
	world->nodes[LEAF1].silent = false;
	world_pass(world, TG_HOUR);
	assert_on(HOST_PORT);
	g_assert_cmpuint(world->ledger->admins.used, ==, 0);
}

TEST(a_moved_host_has_a_new_cable)
{
	order(world, TG_ORDER_DISABLE, AT(HOST1, 1));
	world_unplug(world, HOST_PORT);
	world_plug(world, AT(HOST1, 1), AT(LEAF2, 5));
	world_pass(world, TG_SEC);
	g_assert_cmpint(world_record(world, AT(HOST1, 1)).end.state, ==, TG_QUIET);
	order(world, TG_ORDER_DISABLE, AT(HOST1, 1));
	restart(world);
	assert_off(HOST_PORT);
	assert_off(AT(LEAF2, 5));
	assert_events(RECABLED, 1);
}

TEST(a_replaced_switch_closes_the_record_until_it_returns)
{
	babble(world, UPLINK, 251);
	for (unsigned int leaf = 0; leaf < 3; leaf++) {
		world_unplug(world, AT(SPINE0, 1 + leaf));
		world_plug(world, AT(LEAF0 + leaf, 1), AT(SPARE, 1 + leaf));
	}
	world_pass(world, 5 * TG_SEC);
	assert_events(CLOSED, 1);
	g_assert_false(world_lists_off(world, UPLINK_NEAR));
	g_assert_cmpint(world_record(world, UPLINK).end.state, ==, TG_QUIET);
	assert_on(AT(SPARE, 2));

	restart(world);
	world_plug(world, AT(SPINE0, 5), AT(LEAF0, 5));
	world_pass(world, 5 * TG_SEC);
	assert_off(UPLINK_NEAR);
}

TEST(a_reset_switch_is_disabled_again_and_an_enabled_port_is_not)
{
	babble(world, UPLINK, 251);
	power_cycle(world, SPINE0);
	assert_off(UPLINK_NEAR);
	assert_events(RESET, 1);
	g_assert_cmpuint(disables_left(world), ==, 9);

	world_switch_port(world, UPLINK_NEAR, false);
	world_pass(world, 5 * TG_SEC);
	assert_on(UPLINK_NEAR);
	assert_events(ENABLED, 1);
}

TEST(after_a_reset_the_guards_hold_for_as_long_as_they_must)
{
	babble(world, UPLINK, 251);
	world_unplug(world, OTHER_UPLINK);
	power_cycle(world, SPINE0);
	assert_held(UPLINK, LAST_PATH);
	restart(world);
	assert_held(UPLINK, LAST_PATH);
	world_plug(world, OTHER_UPLINK, AT(SPINE1, 2));
	world_pass(world, TG_SEC);
	assert_off(UPLINK_NEAR);
}

TEST(an_order_for_a_link_that_only_seems_off_disables_it)
{
	order(world, TG_ORDER_DISABLE, HOST_PORT);
	world->no_sweeps = true;
	world_switch_port(world, HOST_PORT, false);
	order(world, TG_ORDER_DISABLE, HOST_PORT);
	assert_off(HOST_PORT);
}

TEST(a_release_waits_for_the_port_itself)
{
	order(world, TG_ORDER_DISABLE, HOST_PORT);
	world_unplug(world, UPLINK);
	world_unplug(world, OTHER_UPLINK);
	world_pass(world, TG_SEC);
	order(world, TG_ORDER_RELEASE, HOST_PORT);
	world_pass(world, TG_HOUR);
	restart(world);
	assert_off(HOST_PORT);
	world_plug(world, UPLINK, UPLINK_NEAR);
	world_pass(world, TG_SEC);
	assert_on(HOST_PORT);
	assert_sets(HOST_PORT, 2);
}

TEST(only_a_port_that_has_left_can_be_forgotten)
{
	const struct tg_order forget = { .kind = TG_ORDER_RELEASE,
					 .port = HOST_PORT,
					 .forget = true };

	order(world, TG_ORDER_DISABLE, HOST_PORT);
	world_order(world, forget);
	world_pass(world, TG_SEC);
	assert_on(HOST_PORT);
	order(world, TG_ORDER_DISABLE, HOST_PORT);
	world_power(world, LEAF1, false);
	world_pass(world, TG_SEC);
	g_assert_true(world_lists_off(world, HOST_PORT));
	world_order(world, forget);
	g_assert_false(world_lists_off(world, HOST_PORT));
}

TEST(a_release_finds_the_ends_that_others_have_disabled)
{
	const struct tg_order again = { .port = HOST_PORT, .kind = TG_ORDER_RELEASE };
	char outcome[TG_DETAIL_SIZE];

	for (unsigned int ends = 1; ends < 4; ends++) {
		world_switch_port(world, UPLINK, ends & 1);
		world_switch_port(world, UPLINK_NEAR, ends & 2);
		world_pass(world, TG_SEC);
		order(world, TG_ORDER_RELEASE, UPLINK);
		g_assert_true(world_port(world, UPLINK)->active);
	}
	world_switch_port(world, AT(HOST1, 1), true);
	world_pass(world, TG_SEC);
	order(world, TG_ORDER_RELEASE, HOST_PORT);
	g_assert_cmpint(tg_ledger_order_progress(world->ledger, &again, outcome), ==,
			TG_ORDER_REFUSED);
}

static void assert_told(struct world *world, struct tg_order given, const char *words)
{
	char outcome[TG_DETAIL_SIZE];
	char warning[TG_DETAIL_SIZE];

	g_assert_true(world->sm->backend->order(world->sm->core, &given, outcome, warning));
	world_pass(world, TG_SEC);
	g_assert_cmpint(tg_ledger_order_progress(world->ledger, &given, outcome), ==,
			TG_ORDER_TAKEN);
	g_assert_cmpstr(outcome, ==, words);
}

/* The answer waits for the disk, and the port may be the quicker. */
TEST(an_order_that_is_answered_late_is_told_as_done)
{
	const struct tg_order off = { .port = HOST_PORT, .kind = TG_ORDER_DISABLE },
			      on = { .port = HOST_PORT, .kind = TG_ORDER_RELEASE };

	assert_told(world, off, "the link is disabled");
	assert_told(world, off, "the link is disabled already, and stays so until released");
	world_switch_port(world, HOST_PORT, false);
	assert_told(world, off, "the link is disabled");
	assert_told(world, on, "the link is enabled");
	world_switch_port(world, HOST_PORT, true);
	assert_told(world, on, "the link is enabled");
}

TEST(automatic_release_doubles_on_relapse_across_restarts)
{
	world->ledger->rules.auto_release = world->rules.auto_release = TG_MINUTE;
	for (unsigned int relapses = 0; relapses < 3; relapses++) {
		babble(world, HOST_PORT, 251);
		world_pass(world, (TG_MINUTE << relapses) - 2 * TG_SEC);
		assert_off(HOST_PORT);
		world_pass(world, 2 * TG_SEC);
		assert_on(HOST_PORT);
		restart(world);
		g_assert_cmpuint(disables_left(world), ==, 9 - relapses);
	}
	world_pass(world, 24 * TG_HOUR);
	babble(world, HOST_PORT, 251);
	world_pass(world, TG_MINUTE);
	assert_on(HOST_PORT);
}

TEST(a_mute_is_of_the_cable_and_outlasts_a_restart)
{
	order(world, TG_ORDER_MUTE, UPLINK);
	restart(world);
	babble(world, UPLINK_NEAR, 5);
	g_assert_cmpuint(world_record(world, UPLINK_NEAR).end.reported[0], ==, 0);
	world_pass(world, TG_HOUR);
	babble(world, UPLINK_NEAR, 5);
	g_assert_cmpuint(world_record(world, UPLINK_NEAR).end.reported[0], ==, 5);
}

TEST(reading_changes_nothing)
{
	const struct tg_order disable = { .kind = TG_ORDER_DISABLE, .port = UPLINK };
	const struct tg_backend *backend = world->sm->backend;
	struct tg_record rows[8];
	struct tg_preview preview;
	uint32_t cursor = 0;
	uint64_t revision;

	/* The SM has the drained port on another cable, and has yet to tell the core. */
	order(world, TG_ORDER_DRAIN, UPLINK);
	world->sm->ports[LEAF1][1].peer = world->neighbors[LEAF1][1] = AT(SPINE1, 5);
	revision = tg_ledger_revision(world->ledger);
	g_assert_cmpuint(backend->ports(world->sm->core, &cursor, rows, G_N_ELEMENTS(rows)), ==, 1);
	backend->preview(world->sm->core, &disable, &preview);
	g_assert_true(rows[0].admin.drained && world_record(world, UPLINK).admin.drained);
	g_assert_cmpuint(tg_ledger_revision(world->ledger), ==, revision);
}

TEST(a_link_that_comes_up_just_before_the_set_is_not_disabled)
{
	const struct tg_mad *mad = &world->sm->core->mads.sequencer.mads[0];

	world->no_sweeps = true;
	world_order(world, (struct tg_order){ .kind = TG_ORDER_DISABLE, .port = AT(LEAF1, 5) });
	while (mad->method != TG_MODIFY)
		world_pass(world, TG_MSEC / 2);
	world_plug(world, AT(LEAF1, 5), AT(SPARE, 1));
	world_pass(world, TG_MINUTE);
	assert_sets(AT(LEAF1, 5), 0);
}

TEST(a_standby_sends_nothing)
{
	order(world, TG_ORDER_DISABLE, HOST_PORT);
	world->no_sweeps = true;
	world_order(world, (struct tg_order){ .port = UPLINK, .kind = TG_ORDER_DISABLE });
	world->sm->settings.state = TG_SM_STANDBY;
	world->smps = 0;
	g_assert_false(order(world, TG_ORDER_RELEASE, HOST_PORT));
	world_pass(world, TG_MINUTE);
	g_assert_cmpuint(world->smps, ==, 0);
	world_sweep(world);
	world_pass(world, TG_MINUTE);
	assert_off(HOST_PORT);
	assert_on(UPLINK_NEAR);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD(trap_251_disables_the_near_end_once);
	ADD(guards_use_the_last_known_peer);
	ADD(a_peer_that_left_unseen_may_be_protected);
	ADD(a_silent_switch_is_gone_round);
	ADD(an_order_spares_a_link_that_no_sweep_has_seen);
	ADD(the_other_links_are_read_afresh);
	ADD(of_two_uplinks_that_fail_together_one_is_kept);
	ADD(no_set_goes_to_a_switch_that_has_taken_anothers_place);
	ADD(nothing_is_sent_before_it_is_stored_unless_the_disk_hangs);
	ADD(a_restart_at_any_moment_loses_no_disable);
	ADD(a_release_undoes_a_set_whose_answer_was_lost);
	ADD(a_release_undoes_a_set_from_before_the_restart);
	ADD(a_silent_switch_is_tried_ever_more_slowly_and_given_up);
	ADD(a_moved_host_has_a_new_cable);
	ADD(a_replaced_switch_closes_the_record_until_it_returns);
	ADD(a_reset_switch_is_disabled_again_and_an_enabled_port_is_not);
	ADD(after_a_reset_the_guards_hold_for_as_long_as_they_must);
	ADD(an_order_for_a_link_that_only_seems_off_disables_it);
	ADD(a_release_waits_for_the_port_itself);
	ADD(only_a_port_that_has_left_can_be_forgotten);
	ADD(a_release_finds_the_ends_that_others_have_disabled);
	ADD(an_order_that_is_answered_late_is_told_as_done);
	ADD(automatic_release_doubles_on_relapse_across_restarts);
	ADD(a_mute_is_of_the_cable_and_outlasts_a_restart);
	ADD(reading_changes_nothing);
	ADD(a_link_that_comes_up_just_before_the_set_is_not_disabled);
	ADD(a_standby_sends_nothing);
	return g_test_run();
}
