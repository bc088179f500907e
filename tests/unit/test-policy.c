// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The policy, on a simulated clock. */
#include <string.h>

#include "cable/guards.h"
#include "cable/detect/traps.h"
#include "tests/unit/seeded.h"

#define PORTS 8
#define CHANGES 16

struct counts {
	unsigned int reports[TG_SIGNALS];
	tg_time reported_at[TG_SIGNALS];
	unsigned int changes[CHANGES];
};

struct world {
	struct tg_ledger *ledger;
	tg_time now;
	enum tg_hold guard;
	unsigned int holds;
	struct counts ports[PORTS];
};

static void set_up(struct world *world, gconstpointer babbling)
{
	*world = (struct world){ .ledger = tg_ledger_new(PORTS, 1, NULL, NULL), .now = TG_HOUR };
	world->ledger->rules.report_interval = 10 * TG_SEC;
	world->ledger->sm.babbling_port_policy = babbling;
}

static void tear_down(struct world *world, G_GNUC_UNUSED gconstpointer babbling)
{
	tg_ledger_free(world->ledger);
}

static void drain(struct world *world)
{
	struct tg_meter *meter;
	struct tg_work work;

	for (int turns = 0; (meter = tg_meters_take(world->ledger, world->now));) {
		struct counts *counts = &world->ports[meter->id.number];
		const unsigned int changes =
			tg_policy_serve(world->ledger, meter, world->now, &work);

		g_assert_cmpint(++turns, <, 100);
		for (unsigned int kind = 0; kind < TG_SIGNALS; kind++) {
			counts->reports[kind] += work.reports[kind];
			if (work.reports[kind])
				counts->reported_at[kind] = world->now;
		}
		if (changes & TG_OVER_LIMIT && world->guard)
			world->holds += tg_policy_hold(world->ledger, meter, world->guard);
		for (unsigned int bit = 0; bit < CHANGES; bit++)
			counts->changes[bit] += changes >> bit & 1;
	}
}

/* Wakes exactly when the ledger asks to be woken, as the worker does. */
static void pass(struct world *world, tg_time span)
{
	const tg_time end = tg_after(world->now, span);

	while (tg_is_due(tg_meters_deadline(world->ledger), end)) {
		world->now = tg_later(world->now, tg_meters_deadline(world->ledger));
		drain(world);
	}
	world->now = end;
}

static enum tg_trap_outcome trap_unserved(struct world *world, uint8_t port, unsigned int kind)
{
	const struct tg_observation observation = { .at = { 1, port },
						    .signal = kind,
						    .when = world->now };

	return tg_ledger_observe_trap(world->ledger, &observation, TG_REPORTED);
}

static void flood(struct world *world, unsigned int count, tg_time gap)
{
	for (unsigned int i = 0; i < count; i++) {
		pass(world, i ? gap : 0);
		trap_unserved(world, 0, 0);
		drain(world);
	}
}

static struct tg_meter *port0(struct world *world)
{
	return tg_ledger_find_meter(world->ledger, (struct tg_port_id){ 1, 0 });
}

static unsigned int changes(struct world *world, enum tg_change change)
{
	return world->ports[0].changes[__builtin_ctz(change)];
}

#define TEST(name) static void name(struct world *world, G_GNUC_UNUSED gconstpointer babbling)
#define assert_reports(count) g_assert_cmpuint(world->ports[0].reports[0], ==, count)
#define assert_state(expected) g_assert_cmpint(port0(world)->state, ==, expected)

TEST(ten_are_reported_and_the_eleventh_is_noisy)
{
	flood(world, 10, TG_MSEC);
	assert_reports(10);
	assert_state(TG_ACTIVE);
	flood(world, 1, 0);
	assert_reports(10);
	assert_state(TG_NOISY);
	g_assert_cmpuint(changes(world, TG_BECAME_NOISY), ==, 1);
	g_assert_cmpuint(changes(world, TG_EARLY_TRAP), ==, 10);
}

TEST(the_three_traps_count_together)
{
	for (unsigned int i = 0; i < 11; i++)
		g_assert_cmpint(trap_unserved(world, 0, i % 3), ==,
				i < 10 ? TG_REPORTED : TG_HELD_BACK);
	assert_state(TG_NOISY);
}

TEST(a_run_ends_after_five_seconds)
{
	flood(world, 30, 5 * TG_SEC);
	assert_reports(30);
	g_assert_cmpuint(changes(world, TG_STARTED), ==, 30);
	flood(world, 10, 5 * TG_SEC - 1);
	assert_state(TG_NOISY);
}

TEST(a_noisy_port_recovers_after_sixty_seconds)
{
	flood(world, 11, 0);
	flood(world, 3, 60 * TG_SEC - 1);
	pass(world, 60 * TG_SEC - 1);
	assert_state(TG_NOISY);
	pass(world, 1);
	assert_state(TG_QUIET);
	g_assert_cmpuint(changes(world, TG_RECOVERED), ==, 1);
	g_assert_cmpuint(tg_meters_deadline(world->ledger), ==, TG_NEVER);
	g_assert_cmpint(trap_unserved(world, 0, 0), ==, TG_REPORTED);
}

TEST(a_late_worker_loses_no_change)
{
	for (int i = 0; i < 11; i++)
		trap_unserved(world, 0, 0);
	world->now += 2 * TG_MINUTE;
	drain(world);
	g_assert_cmpuint(changes(world, TG_BECAME_NOISY), ==, 1);
	g_assert_cmpuint(changes(world, TG_RECOVERED), ==, 1);
	assert_reports(11);
}

TEST(the_first_of_each_number_is_reported)
{
	flood(world, 300, 0);
	g_assert_cmpint(trap_unserved(world, 0, 2), ==, TG_REPORTED);
	g_assert_cmpint(trap_unserved(world, 0, 2), ==, TG_HELD_BACK);
	g_assert_cmpint(trap_unserved(world, 1, 0), ==, TG_REPORTED);
}

TEST(reminders_come_once_an_interval_and_once_more)
{
	flood(world, 10, 0);
	flood(world, 3500, 10 * TG_MSEC);
	assert_reports(13);
	assert_state(TG_NOISY);
	pass(world, TG_HOUR);
	assert_reports(14);
	g_assert_cmpuint(world->ports[0].reported_at[0], ==, TG_HOUR + 40 * TG_SEC);
	g_assert_cmpuint(changes(world, TG_OVER_LIMIT), ==, 0);
	g_assert_cmpuint(changes(world, TG_SUMMARY), ==, 2);
}

TEST(the_last_reminder_comes_by_the_end_of_the_run)
{
	world->ledger->rules.report_interval = TG_HOUR;
	flood(world, 11, 0);
	pass(world, TG_MINUTE);
	assert_reports(11);
}

TEST(trap_251_is_over_the_limit_once)
{
	flood(world, 250, TG_SEC);
	g_assert_cmpuint(changes(world, TG_OVER_LIMIT), ==, 0);
	flood(world, 1, 0);
	g_assert_cmpuint(changes(world, TG_OVER_LIMIT), ==, 1);
	flood(world, 1000, TG_MSEC);
	tg_policy_freeze(world->ledger, port0(world));
	flood(world, 1000, TG_SEC);
	pass(world, TG_HOUR);
	g_assert_cmpuint(changes(world, TG_OVER_LIMIT), ==, 1);
	assert_state(TG_DISABLED);
	assert_reports(10);
	g_assert_cmpuint(port0(world)->counts[0], ==, 2251);

	tg_policy_reset(world->ledger, port0(world));
	flood(world, 10, 0);
	assert_reports(20);
}

TEST(a_held_port_is_reminded_of_and_asked_about_again)
{
	world->guard = TG_HOLD_BUDGET;
	flood(world, 251, 0);
	assert_state(TG_HELD);
	flood(world, 26, TG_SEC);
	assert_reports(12);
	g_assert_cmpuint(changes(world, TG_OVER_LIMIT), ==, 3);
	g_assert_cmpuint(world->holds, ==, 1);

	world->guard = TG_HOLD_PROTECTED;
	flood(world, 6, TG_SEC);
	g_assert_cmpuint(world->holds, ==, 2);
}

TEST(a_held_port_is_merely_noisy_once_the_policy_is_off)
{
	world->guard = TG_HOLD_PROTECTED;
	flood(world, 300, 0);
	world->ledger->sm.babbling_port_policy = false;
	flood(world, 1, 0);
	assert_state(TG_NOISY);
}

TEST(a_muted_port_is_counted_and_not_reported)
{
	flood(world, 1, 0);
	tg_ledger_get_admin(world->ledger, tg_meter_cable(world->ledger, port0(world)), 0, 1)
		->stored.muted_until = world->now + TG_MINUTE;
	flood(world, 60, TG_SEC);
	assert_reports(1);
	assert_state(TG_NOISY);
	g_assert_cmpuint(port0(world)->counts[0], ==, 61);
	flood(world, 11, TG_SEC);
	assert_reports(2);
}

TEST(a_trickle_is_chronic_and_a_flood_is_not)
{
	flood(world, 250, 59 * TG_SEC);
	g_assert_false(tg_meter_is_chronic(port0(world), world->now));
	flood(world, 50, 6 * TG_SEC);
	g_assert_true(tg_meter_is_chronic(port0(world), world->now));
	g_assert_cmpuint(changes(world, TG_BECAME_NOISY), ==, 0);
	pass(world, TG_MINUTE);
	g_assert_false(tg_meter_is_chronic(port0(world), world->now));
	flood(world, 300, TG_SEC);
	g_assert_cmpuint(changes(world, TG_BECAME_CHRONIC), ==, 1);
}

TEST(the_rate_follows_the_traps_and_dies_away)
{
	flood(world, 3000, 10 * TG_MSEC);
	g_assert_cmpfloat(
		ABS(tg_rate_read(port0(world)->level, port0(world)->last, world->now) - 100), <, 2);
	g_assert_cmpfloat(
		tg_rate_read(port0(world)->level, port0(world)->last, world->now + TG_MINUTE), <,
		0.01);
}

static void the_budget_is_a_sliding_hour(void)
{
	static struct tg_budget budget;

	tg_budget_spend(&budget, TG_MINUTE);
	tg_budget_spend(&budget, 0);
	g_assert_cmpuint(tg_budget_left(&budget, 2, TG_HOUR - 1), ==, 0);
	g_assert_cmpuint(tg_budget_left(&budget, 2, TG_HOUR), ==, 1);
	g_assert_cmpuint(tg_budget_left(&budget, 0, 2 * TG_HOUR), ==, 0);
	for (int i = 0; i < 3 * TG_BUDGET_MOST; i++)
		tg_budget_spend(&budget, 2 * TG_HOUR);
	g_assert_cmpuint(tg_budget_left(&budget, TG_BUDGET_MOST, 2 * TG_HOUR), ==, 0);
}

TEST(the_policy_can_change_in_a_flood)
{
	flood(world, 1000, 0);
	world->ledger->sm.babbling_port_policy = true;
	pass(world, 20 * TG_SEC);
	assert_reports(10);
	flood(world, 1, 0);
	g_assert_cmpuint(changes(world, TG_OVER_LIMIT), ==, 1);

	world->ledger->sm.babbling_port_policy = false;
	pass(world, 3 * TG_SEC);
	assert_state(TG_NOISY);
	flood(world, 1, 0);
	assert_reports(11);
	g_assert_cmpuint(changes(world, TG_OVER_LIMIT), ==, 1);
}

TEST(the_clock_may_start_at_zero_go_back_or_run_out)
{
	static const tg_time starts[] = { 0, 1, UINT32_MAX, INT64_MAX, TG_NEVER - 10, TG_NEVER };

	for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
		tear_down(world, babbling);
		set_up(world, babbling);
		world->now = starts[i];
		flood(world, 6, 1);
		world->now = tg_since(world->now, TG_SEC);
		flood(world, 245, 1);
		assert_reports(10);
		assert_state(TG_NOISY);
		g_assert_cmpuint(changes(world, TG_OVER_LIMIT), ==, !!babbling);
	}
}

TEST(the_length_of_a_run_saturates)
{
	flood(world, 11, 0);
	port0(world)->run = UINT32_MAX - 1;
	flood(world, 20, 0);
	g_assert_cmpuint(port0(world)->run, ==, UINT32_MAX);
	assert_reports(10);
}

/* The table of the manual, written out plainly for one port. */
struct model {
	tg_time last;
	tg_time last_of[TG_SIGNALS];
	unsigned int run;
	uint64_t traps[TG_SIGNALS];
	bool seen[TG_SIGNALS];
};

static enum tg_trap_outcome model_trap(struct model *model, unsigned int kind, tg_time now)
{
	bool first;

	if (now - model->last >= (model->run > 10 ? 60 : 5) * TG_SEC) {
		model->run = 0;
		memset(model->seen, 0, sizeof(model->seen));
	}
	first = !model->seen[kind];
	model->seen[kind] = true;
	model->last = model->last_of[kind] = now;
	model->traps[kind]++;
	return ++model->run <= 10 || first ? TG_REPORTED : TG_HELD_BACK;
}

static void random_traps_follow_the_table(gconstpointer generator)
{
	static const tg_time gaps[] = { TG_SEC, 5 * TG_SEC - 1, 5 * TG_SEC, 59 * TG_SEC,
					TG_MINUTE };
	struct model models[PORTS] = { 0 };
	struct world world;

	set_up(&world, NULL);
	for (int step = 0; step < 50000; step++) {
		const unsigned int port = tg_test_below(generator, PORTS);
		const unsigned int kind = tg_test_below(generator, TG_SIGNALS);

		if (!tg_test_below(generator, 40))
			pass(&world, gaps[tg_test_below(generator, G_N_ELEMENTS(gaps))]);
		g_assert_cmpint(trap_unserved(&world, port, kind), ==,
				model_trap(&models[port], kind, world.now));
		g_assert_cmpint(
			tg_ledger_find_meter(world.ledger, (struct tg_port_id){ 1, port })->state,
			==, models[port].run > 10 ? TG_NOISY : TG_ACTIVE);
	}

	pass(&world, TG_MINUTE);
	for (unsigned int i = 0; i < PORTS * TG_SIGNALS; i++) {
		const unsigned int port = i / TG_SIGNALS, kind = i % TG_SIGNALS;
		const struct tg_meter *entry =
			tg_ledger_find_meter(world.ledger, (struct tg_port_id){ 1, port });

		g_assert_cmpint(entry->state, ==, TG_QUIET);
		g_assert_cmpuint(entry->counts[kind], ==, models[port].traps[kind]);
		/* No trap goes untold, and none is invented. */
		g_assert_cmpuint(world.ports[port].reported_at[kind], >=,
				 models[port].last_of[kind]);
		g_assert_cmpuint(world.ports[port].reports[kind], <=, entry->counts[kind]);
	}
	tear_down(&world, NULL);
}

#define ADD(test, policy, babbling) \
	g_test_add("/policy/" policy "/" #test, struct world, babbling, set_up, test, tear_down)
#define ADD_OFF(test) ADD(test, "FALSE", NULL)
#define ADD_ON(test) ADD(test, "TRUE", "")
#define ADD_BOTH(test) \
	ADD_OFF(test); \
	ADD_ON(test)

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD_BOTH(ten_are_reported_and_the_eleventh_is_noisy);
	ADD_BOTH(the_three_traps_count_together);
	ADD_BOTH(a_run_ends_after_five_seconds);
	ADD_BOTH(a_noisy_port_recovers_after_sixty_seconds);
	ADD_BOTH(the_first_of_each_number_is_reported);
	ADD_BOTH(the_clock_may_start_at_zero_go_back_or_run_out);
	ADD_OFF(a_late_worker_loses_no_change);
	ADD_OFF(reminders_come_once_an_interval_and_once_more);
	ADD_OFF(the_last_reminder_comes_by_the_end_of_the_run);
	ADD_OFF(the_policy_can_change_in_a_flood);
	ADD_OFF(the_length_of_a_run_saturates);
	ADD_OFF(a_muted_port_is_counted_and_not_reported);
	ADD_OFF(a_trickle_is_chronic_and_a_flood_is_not);
	ADD_OFF(the_rate_follows_the_traps_and_dies_away);
	ADD_ON(a_held_port_is_reminded_of_and_asked_about_again);
	ADD_ON(a_held_port_is_merely_noisy_once_the_policy_is_off);
	g_test_add_func("/guards/budget", the_budget_is_a_sliding_hour);
	ADD_ON(trap_251_is_over_the_limit_once);
	tg_test_add_seeded("/policy/random", random_traps_follow_the_table, 4);
	return g_test_run();
}
