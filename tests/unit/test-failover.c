// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Two SMs, whose clocks on the wall are years apart, take turns at being master. */
#include "service/inband/copy.h"
#include "tests/unit/cases.h"
#include "tests/unit/seeded.h"

#define YEAR (365 * 24 * TG_HOUR)

static void copy_between(struct world *world, const struct sm *from, struct sm *to, bool settled)
{
	static uint8_t bytes[16 * TG_COPY_LEAST_ROOM];
	struct tg_copy copy = { .snapshot = tg_snapshot_empty() };
	struct tg_merge merge = { &copy, world->now, .settled = settled };
	struct tg_digests digests = { 0 };
	TG_SNAPSHOT(snapshot);
	size_t length;

	from->backend->snapshot(from->core, &snapshot);
	length = tg_copy_write(bytes, sizeof(bytes), &snapshot, world->now - from->lead, &digests);
	g_assert_true(tg_copy_read(bytes, length, &copy, &digests) && copy.whole);
	to->backend->merge(to->core, &merge);
	world_count_events(world);
	tg_snapshot_clear(&copy.snapshot);
}

static void copy(struct world *world)
{
	copy_between(world, world->sm, world->standby, false);
}

/* The old master keeps its records, as its file would. */
static void fail_over(struct world *world)
{
	world_fail_over(world);
	world_pass(world, 5 * TG_SEC);
}

static const struct tg_admin *admin_at(const struct sm *sm, struct tg_port_id at)
{
	static const struct tg_admin none;
	const struct tg_cable *cable = tg_ledger_find_cable(sm->ledger, at);

	return cable && cable->admin ? cable->admin : &none;
}

TEST(all_is_copied)
{
	struct tg_record before, after;

	babble(world, HOST_PORT, 251);
	babble(world, UPLINK, 11);
	order(world, TG_ORDER_DRAIN, AT(LEAF2, 1));
	order(world, TG_ORDER_MUTE, AT(LEAF2, 3));
	before = world_record(world, AT(LEAF2, 3));
	copy(world);
	copy(world);
	assert_events(COPIED, 2);
	fail_over(world);
	assert_off(HOST_PORT);
	assert_sets(HOST_PORT, 1);
	assert_avoidance(UPLINK, NOISY);
	assert_avoidance(AT(LEAF2, 1), DRAINED);
	g_assert_cmpuint(world_record(world, HOST_PORT).end.traps[0], ==, 251);
	g_assert_cmpuint(tg_budget_left(&world->ledger->budget, 10, world->now), ==, 9);
	after = world_record(world, AT(LEAF2, 3));
	g_assert_cmpuint(after.admin.muted_until, ==, before.admin.muted_until);
}

TEST(a_release_reaches_the_returning_master)
{
	order(world, TG_ORDER_DISABLE, HOST_PORT);
	order(world, TG_ORDER_DRAIN, UPLINK);
	copy(world);
	fail_over(world);
	order(world, TG_ORDER_RELEASE, HOST_PORT);
	order(world, TG_ORDER_RELEASE, UPLINK);
	copy(world);
	g_assert_cmpint(tg_admin_wanted(admin_at(world->standby, HOST_PORT)), ==, TG_IN_USE);
	fail_over(world);
	assert_on(HOST_PORT);
	assert_avoidance(UPLINK, NONE);
}

TEST(an_old_record_disables_nothing)
{
	order(world, TG_ORDER_DISABLE, HOST_PORT);
	copy(world);
	fail_over(world);
	order(world, TG_ORDER_RELEASE, HOST_PORT);
	world_power(world, LEAF1, false);
	world_power(world, LEAF1, true);
	fail_over(world);
	world_pass(world, TG_MINUTE);
	assert_on(HOST_PORT);
	assert_sets(HOST_PORT, 2);
}

TEST(a_port_that_was_seen_off_is_kept_off)
{
	order(world, TG_ORDER_DISABLE, HOST_PORT);
	copy(world);
	fail_over(world);
	power_cycle(world, LEAF1);
	assert_off(HOST_PORT);
}

TEST(a_stale_copy_does_not_undo_a_release)
{
	order(world, TG_ORDER_DRAIN, UPLINK);
	copy(world);
	fail_over(world);
	order(world, TG_ORDER_RELEASE, UPLINK);
	world_pass(world, 10 * TG_MINUTE);
	copy_between(world, world->standby, world->sm, false);
	assert_avoidance(UPLINK, NONE);
}

TEST(of_two_records_the_later_stands)
{
	order(world, TG_ORDER_DRAIN, UPLINK);
	copy(world);
	fail_over(world);
	order(world, TG_ORDER_MUTE, UPLINK);
	fail_over(world);
	g_assert_false(admin_at(world->sm, UPLINK)->stored.muted_until);

	copy(world);
	g_assert_true(admin_at(world->standby, UPLINK)->stored.muted_until);
	copy_between(world, world->standby, world->sm, false);
	g_assert_true(admin_at(world->sm, UPLINK)->stored.muted_until);
	assert_avoidance(UPLINK, DRAINED);
}

TEST(what_the_master_never_had_is_kept)
{
	order(world, TG_ORDER_DRAIN, UPLINK);
	order(world, TG_ORDER_DISABLE, HOST_PORT);
	fail_over(world);
	copy(world);
	g_assert_cmpint(tg_admin_wanted(admin_at(world->standby, HOST_PORT)), ==, TG_OFF);
	copy_between(world, world->sm, world->standby, true);
	g_assert_cmpint(tg_admin_wanted(admin_at(world->standby, HOST_PORT)), ==, TG_IN_USE);
	g_assert_true(admin_at(world->standby, UPLINK)->stored.drained);
}

static void set_up_pair(struct world *world, G_GNUC_UNUSED gconstpointer data)
{
	world_init(world);
	world->rules.copies = world->ledger->rules.copies = true;
	world->disk_time = TG_SEC / 2;
	world->standby = sm_new(world, world->sm->lead + 7 * YEAR);
	world->standby->settings.state = TG_SM_STANDBY;
}

/* However seldom they copy, a port is off only if the last order for it says so. */
static void orders_stand(gconstpointer generator)
{
	static const struct tg_port_id ports[] = { { LEAF0, 3 }, { LEAF1, 3 }, { LEAF2, 3 } };
	bool off[G_N_ELEMENTS(ports)] = { 0 };
	struct world storage, *world = &storage;

	set_up_pair(world, NULL);
	for (int step = 0; step < 60; step++) {
		const unsigned int i = tg_test_below(generator, G_N_ELEMENTS(ports));
		const unsigned int choice = tg_test_below(generator, 8);

		if (choice < 3) {
			off[i] = !off[i];
			g_assert_true(order(world, off[i] ? TG_ORDER_DISABLE : TG_ORDER_RELEASE,
					    ports[i]));
		} else if (choice < 6) {
			copy_between(world, world->sm, world->standby, choice == 5);
		} else {
			fail_over(world);
			if (choice == 7)
				copy_between(world, world->standby, world->sm, false);
		}
		world_pass(world, 10 * TG_SEC);
		for (unsigned int k = 0; k < G_N_ELEMENTS(ports); k++) {
			g_assert_cmpint(world_port(world, ports[k])->disabled, ==, off[k]);
			g_assert_true(off[k] || !world_lists_off(world, ports[k]));
		}
	}
	world_clear(world);
}

static void versions_make_room(void)
{
	struct tg_version_vector versions = { 0 };
	const struct tg_version first = tg_versions_next(&versions, 1);

	for (uint64_t run = 2; run <= TG_MOST_RUNS + 1; run++)
		g_assert_cmpuint(tg_versions_next(&versions, run).number, ==, run);
	g_assert_false(tg_versions_have(&versions, first));
	g_assert_true(tg_versions_cover(&versions, first));
	g_assert_false(tg_versions_cover(&versions, (struct tg_version){ 99, 2 }));
}

#define ADD_PAIR(test) \
	g_test_add("/failover/" #test, struct world, NULL, set_up_pair, test, tear_down)

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD_PAIR(all_is_copied);
	ADD_PAIR(a_release_reaches_the_returning_master);
	ADD_PAIR(an_old_record_disables_nothing);
	ADD_PAIR(a_port_that_was_seen_off_is_kept_off);
	ADD_PAIR(a_stale_copy_does_not_undo_a_release);
	ADD_PAIR(of_two_records_the_later_stands);
	ADD_PAIR(what_the_master_never_had_is_kept);
	g_test_add_func("/failover/stamps_make_room", versions_make_room);
	tg_test_add_seeded("/failover/orders_stand", orders_stand, 20);
	return g_test_run();
}
