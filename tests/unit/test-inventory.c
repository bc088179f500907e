// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The inventory, held against a simulated fabric: what is down, moved or slow, and what is OK. */
#include "record/inventory.h"
#include "tests/unit/cases.h"
#include "tests/unit/seeded.h"
#include "tools/print/summary.h"

#define CAUSE(name) (1u << TG_CAUSE_##name)
#define assert_causes(at, bits) g_assert_cmphex(world_record(world, at).causes, ==, bits)
#define assert_alarm(level) g_assert_cmpint(alarm_of(world), ==, TG_ALARM_##level)
#define SETTLING (5 * TG_MINUTE)

static enum tg_alarm alarm_of(struct world *world)
{
	static struct tg_status status;

	world->sm->backend->status(world->sm->core, &status);
	return tg_status_alarm(&status);
}

static void watch(struct world *world)
{
	world->hears_128 = true;
	world->rules.poll_interval = TG_MINUTE;
	tg_ledger_configure(world->ledger, &world->rules, world->now);
	world_pass(world, TG_SEC);
}

static void bounce(struct world *world, struct tg_port_id at)
{
	const struct tg_port_id peer = world_port(world, at)->cable;

	world_unplug(world, at);
	world_pass(world, 2 * TG_SEC);
	world_plug(world, at, peer);
	world_pass(world, 10 * TG_SEC);
}

TEST(a_cable_is_down_after_a_minute_and_stays_so_across_a_restart)
{
	watch(world);
	world_unplug(world, UPLINK);
	world_pass(world, 59 * TG_SEC);
	assert_alarm(OK);
	world_pass(world, 2 * TG_SEC);
	assert_causes(UPLINK, CAUSE(DOWN));
	restart(world);
	assert_alarm(WARNING);
	world_plug(world, UPLINK, UPLINK_NEAR);
	world_pass(world, TG_SEC);
	assert_alarm(OK);
	assert_events(RECOVERED, 1);
}

TEST(nothing_recovers_while_it_is_down)
{
	watch(world);
	for (int i = 0; i < 3; i++)
		bounce(world, UPLINK);
	babble(world, OTHER_UPLINK, 11);
	babble(world, AT(LEAF2, 1), 11);
	world_unplug(world, UPLINK);
	world_unplug(world, AT(LEAF2, 1));
	world_pass(world, 24 * TG_HOUR);
	assert_causes(UPLINK, CAUSE(FLAPPING) | CAUSE(DOWN));
	assert_causes(AT(LEAF2, 1), CAUSE(TRAPS) | CAUSE(DOWN));
	assert_events(RECOVERED, 1);
	world_plug(world, UPLINK, UPLINK_NEAR);
	world_plug(world, AT(LEAF2, 1), AT(SPINE0, 3));
	world_pass(world, 30 * TG_SEC);
	assert_causes(AT(LEAF2, 1), CAUSE(TRAPS));
	world_pass(world, 14 * TG_MINUTE);
	assert_causes(UPLINK, CAUSE(FLAPPING));
	world_pass(world, TG_MINUTE);
	assert_alarm(OK);
}

TEST(a_damped_link_that_we_leave_in_init_is_not_down)
{
	watch(world);
	for (int i = 0; i < 5; i++)
		bounce(world, UPLINK);
	world_pass(world, 10 * TG_MINUTE);
	g_assert_false(world_port(world, UPLINK)->active);
	assert_causes(UPLINK, CAUSE(FLAPPING));
}

TEST(reboots_count_against_no_cable_until_they_are_a_loop)
{
	watch(world);
	for (int reboots = 1; reboots <= 10; reboots++) {
		assert_alarm(OK);
		world_power(world, HOST1, false);
		world_pass(world, 3 * TG_MINUTE);
		assert_alarm(OK);
		world_power(world, HOST1, true);
		world_pass(world, TG_SEC);
		g_assert_cmpuint(world_record(world, HOST_PORT).flaps, ==, 0);
	}
	assert_causes(HOST_PORT, CAUSE(REBOOTING));
	world_pass(world, TG_HOUR);
	assert_alarm(OK);
}

TEST(a_slow_cable_is_degraded_if_it_was_faster_or_its_like_are)
{
	world_port(world, UPLINK)->slow = true;
	world_sweep(world);
	world_pass(world, TG_SEC);
	assert_causes(UPLINK, CAUSE(DEGRADED));
	g_string_truncate(world->inventory_file, 0);
	restart(world);
	assert_causes(UPLINK, CAUSE(DEGRADED));
	order(world, TG_ORDER_ACCEPT, UPLINK);
	restart(world);
	assert_alarm(OK);
	each_port (at)
		world_port(world, at)->slow = at.guid == SPINE0 || at.guid == SPINE1;
	g_string_truncate(world->inventory_file, 0);
	restart(world);
	assert_alarm(OK);
}

TEST(a_link_that_gives_no_width_is_not_taken_for_sound)
{
	watch(world);
	world_port(world, UPLINK)->no_width = true;
	bounce(world, UPLINK);
	world_pass(world, TG_MINUTE);
	assert_alarm(WARNING);
	world_port(world, UPLINK)->no_width = false;
	world_sweep(world);
	world_pass(world, TG_SEC);
	assert_alarm(OK);
}

TEST(a_proof_outlasts_a_restart_and_its_failure_does_too)
{
	watch(world);
	order(world, TG_ORDER_DRAIN, UPLINK);
	world_order(world, (struct tg_order){ TG_ORDER_RELEASE, UPLINK, .duration = TG_HOUR });
	world_pass(world, 30 * TG_MINUTE);
	restart(world);
	world_pass(world, 50 * TG_MINUTE);
	assert_avoidance(UPLINK, DRAINED);
	world_count_errors(world, UPLINK_NEAR, TG_ERRORS_SYMBOL, 1);
	world_pass(world, TG_HOUR);
	restart(world);
	g_assert_cmpstr(world_record(world, UPLINK).failure, ==, "errors during its check: 1");
	assert_avoidance(UPLINK, DRAINED);
	world_order(world, (struct tg_order){ TG_ORDER_RELEASE, UPLINK, .duration = TG_HOUR });
	world_pass(world, TG_HOUR + TG_SEC);
	assert_avoidance(UPLINK, NONE);
	assert_events(CHECKED, 1);
}

TEST(an_inventory_that_is_cut_short_or_changed_is_refused)
{
	const GString *text = world->inventory_file;
	char why[TG_STATE_WHY_SIZE];

	for (size_t length = 0; length <= text->len; length++) {
		TG_INVENTORY_LIST(list);

		g_assert_cmpint(tg_inventory_parse(text->str, length, &list, why), ==,
				length == text->len ? TG_STATE_GOOD : TG_STATE_DAMAGED);
		g_assert_cmpuint(list.cables->len, ==, length == text->len ? 10 : 0);
	}
}

/* What the test itself knows of the cable that a switch's port should have. */
struct truth {
	struct tg_port_id peer; /* zero if none is expected */
	bool narrow_accepted;
	tg_time dirty_at; /* when a poll can last have seen it count errors */
};

struct trial {
	struct world world;
	GRand *random;
	struct truth truths[NODES][PORTS];
};

static struct truth *truth_of(struct trial *trial, struct tg_port_id at)
{
	return &trial->truths[at.guid][at.number];
}

static bool is_reached(struct world *world, struct tg_port_id at)
{
	return world_reach(world) >> at.guid & 1;
}

/* A link between two ports with no expected cable is learned. */
static void learn(struct trial *trial)
{
	each_port (at) {
		const struct hardware_port *port = world_port(&trial->world, at);

		if (port->active && is_reached(&trial->world, at) &&
		    !truth_of(trial, at)->peer.guid && !truth_of(trial, port->cable)->peer.guid) {
			*truth_of(trial, at) = (struct truth){ .peer = port->cable };
			*truth_of(trial, port->cable) = (struct truth){ .peer = at };
		}
	}
}

static bool is_excused(struct world *world, struct tg_port_id at)
{
	const struct tg_record record = world_record(world, at);

	return record.admin.drained || tg_record_is_muted(&record);
}

static bool is_well(struct trial *trial, struct tg_port_id at)
{
	struct world *world = &trial->world;
	const struct truth *truth = truth_of(trial, at);
	const struct hardware_port *port = world_port(world, at),
				   *other = world_port(world, truth->peer);

	if (is_excused(world, at) || is_excused(world, truth->peer))
		return true;
	/* A host with no link may be off. */
	if (!is_switch(truth->peer.guid) && !other->up && !port->up && is_reached(world, at))
		return true;
	return port->active && is_reached(world, at) && tg_same_port(port->cable, truth->peer) &&
	       (truth->narrow_accepted || !(port->narrow || other->narrow)) &&
	       (!truth->dirty_at || tg_since(world->now, truth->dirty_at) > 14 * TG_MINUTE);
}

static void accept_cable(struct trial *trial, struct tg_port_id at)
{
	struct world *world = &trial->world;
	struct truth *truth = truth_of(trial, at), *other = truth_of(trial, truth->peer);
	const struct tg_record record = world_record(world, at);

	if (!truth->peer.guid || !tg_same_port(record.peer.port.id, truth->peer) ||
	    record.expected.id.guid || !record.link || !order(world, TG_ORDER_ACCEPT, at))
		return;
	if (record.link != TG_STATUS_ACTIVE)
		*truth = *other = (struct truth){ 0 };
	else if (record.causes & CAUSE(DEGRADED))
		truth->narrow_accepted = other->narrow_accepted = true;
}

static void fail_over(struct world *world)
{
	const struct tg_backend *master = world->sm->backend;
	TG_SNAPSHOT(snapshot);
	struct tg_copy copy = { .time = tg_since(world->now, world->sm->lead),
				.parts = UINT64_MAX,
				.whole = true };

	sm_free(world->standby);
	world->standby = sm_new(world, world->sm->lead);
	world->standby->settings.state = TG_SM_STANDBY;
	master->snapshot(master->context, &snapshot);
	copy.snapshot = snapshot;
	world->standby->backend->merge(world->standby->core,
				       &(struct tg_merge){ &copy, world->now, .settled = true });
	world_give_inventory(world, world->standby);
	world_fail_over(world);
}

static void swap_or_plug(struct trial *trial, struct tg_port_id at, struct tg_port_id other)
{
	struct world *world = &trial->world;
	const struct tg_port_id peer =
		truth_of(trial, at)->peer.guid && tg_test_below(trial->random, 4) ?
			truth_of(trial, at)->peer :
			other;

	if (tg_same_port(at, peer) || at.guid == peer.guid)
		return;
	world_unplug(world, at);
	world_unplug(world, peer);
	world_plug(world, at, peer);
}

static void count_errors(struct trial *trial, struct tg_port_id at)
{
	struct world *world = &trial->world;
	const struct tg_port_id peer = world_port(world, at)->cable;

	if (!world_port(world, at)->active || !is_reached(world, at) ||
	    !tg_same_port(truth_of(trial, at)->peer, peer))
		return;
	world_count_errors(world, at, TG_ERRORS_SYMBOL, 1000);
	truth_of(trial, at)->dirty_at = truth_of(trial, peer)->dirty_at = world->now;
}

static void take_step(struct trial *trial)
{
	struct world *world = &trial->world;
	const struct tg_port_id at =
		AT(LEAF0 + tg_test_below(trial->random, 3), 1 + tg_test_below(trial->random, 3));
	const struct tg_port_id other =
		AT(SPINE0 + tg_test_below(trial->random, 2), 1 + tg_test_below(trial->random, 4));
	const enum node node = (enum node[]){
		LEAF1, LEAF2, SPINE0, SPINE1, HOST0, HOST1, HOST2
	}[tg_test_below(trial->random, 7)];
	const unsigned int choice = tg_test_below(trial->random, 16);

	if (choice == 0) {
		world_unplug(world, at);
	} else if (choice <= 3) {
		swap_or_plug(trial, at, other);
	} else if (choice <= 6) {
		world_power(world, node, choice > 4);
	} else if (choice == 7) {
		world_port(world, at)->narrow = !tg_test_below(trial->random, 2);
		swap_or_plug(trial, at,
			     world_port(world, at)->cable.guid ? world_port(world, at)->cable :
								 other);
	} else if (choice == 8) {
		count_errors(trial, at);
	} else if (choice == 9) {
		world_restart(world);
	} else if (choice == 10) {
		fail_over(world);
	} else if (choice <= 12) {
		accept_cable(trial, at);
	} else if (choice == 13) {
		order(world, tg_test_below(trial->random, 2) ? TG_ORDER_DRAIN : TG_ORDER_DISABLE,
		      at);
	} else {
		order(world, TG_ORDER_RELEASE, at);
		truth_of(trial, truth_of(trial, at)->peer)->dirty_at =
			truth_of(trial, at)->dirty_at = 0;
	}
}

static void mend(struct trial *trial)
{
	struct world *world = &trial->world;

	for (enum node node = LEAF1; node < NODES; node++)
		if (world->nodes[node].away)
			world_power(world, node, true);
	each_port (at) {
		const struct tg_port_id peer = truth_of(trial, at)->peer;

		world_port(world, at)->narrow = false;
		if (!tg_same_port(world_port(world, at)->cable, peer))
			world_unplug(world, at);
	}
	each_port (at)
		if (truth_of(trial, at)->peer.guid && !world_port(world, at)->cable.guid)
			world_plug(world, at, truth_of(trial, at)->peer);
	for (int round = 0; round < 2; round++) {
		world_sweep(world);
		world_pass(world, SETTLING);
		each_port (at)
			if (is_switch(at.guid) && world_record(world, at).wanted == TG_OFF)
				world_order(world, (struct tg_order){ TG_ORDER_RELEASE, at,
								      .force = true });
	}
	world_pass(world, 25 * TG_HOUR);
}

/* It goes both ways: once all is mended, the status has to be OK again. */
static void ok_means_that_every_cable_is_well(gconstpointer random)
{
	g_autofree struct trial *trial = g_new0(struct trial, 1);
	struct world *world = &trial->world;

	trial->random = (GRand *)random;
	world_init(world);
	world->rules.copies = true;
	watch(world);
	for (int step = 0; step < 12; step++) {
		learn(trial);
		take_step(trial);
		world_pass(world, SETTLING);
		learn(trial);
		each_port (at)
			if (is_switch(at.guid) && truth_of(trial, at)->peer.guid &&
			    !is_well(trial, at))
				g_assert_cmpint(alarm_of(world), !=, TG_ALARM_OK);
	}
	world->rules.poll_interval = TG_HOUR;
	tg_ledger_configure(world->ledger, &world->rules, world->now);
	mend(trial);
	assert_alarm(OK);
	world_clear(world);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD(a_cable_is_down_after_a_minute_and_stays_so_across_a_restart);
	ADD(nothing_recovers_while_it_is_down);
	ADD(a_damped_link_that_we_leave_in_init_is_not_down);
	ADD(reboots_count_against_no_cable_until_they_are_a_loop);
	ADD(a_slow_cable_is_degraded_if_it_was_faster_or_its_like_are);
	ADD(a_link_that_gives_no_width_is_not_taken_for_sound);
	ADD(a_proof_outlasts_a_restart_and_its_failure_does_too);
	ADD(an_inventory_that_is_cut_short_or_changed_is_refused);
	tg_test_add_seeded("/inventory/ok-means-that-every-cable-is-well",
			   ok_means_that_every_cable_is_well, 100);
	return g_test_run();
}
