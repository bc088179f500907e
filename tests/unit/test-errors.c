// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Error counters as rates, and links that trained badly. */
#include "tests/unit/cases.h"

#define assert_errors(has) \
	g_assert_cmpuint(world_record(world, UPLINK).causes, ==, (has) << TG_CAUSE_ERRORS)
#define POLL (3 * TG_MINUTE)

/* Bytes of PortInfo. */
enum {
	WIDTH_ENABLED = 29,
	WIDTH = 31,
	SPEEDS = 35,
	EXTENDED = 62,
	EXTENDED_ENABLED
};

static struct tg_training trained(uint8_t width, uint8_t speeds, uint8_t extended)
{
	const struct tg_port_info info = { { [WIDTH_ENABLED] = 3,
					     [WIDTH] = width,
					     [SPEEDS] = speeds,
					     [EXTENDED] = extended,
					     [EXTENDED_ENABLED] = extended & 0x0f } };

	return tg_training_decode(&info, true);
}

#define QDR trained(2, 0x47, 0)
#define HDR trained(2, 0x47, 0x47)

static void start_polling(struct world *world, tg_time interval)
{
	world->hears_128 = true;
	world->rules.poll_interval = interval;
	tg_ledger_configure(world->ledger, &world->rules, world->now);
	world_pass(world, TG_SEC);
}

static void count_for_an_hour(struct world *world, enum tg_error_kind kind, unsigned int errors)
{
	for (unsigned int i = 0; i < errors; i++) {
		world_count_errors(world, UPLINK, kind, 1);
		world_pass(world, TG_HOUR / errors);
	}
}

TEST(symbol_errors_are_a_rate_for_the_speed_however_often_they_are_read)
{
	for (tg_time gap = 10 * TG_SEC; gap <= 10 * TG_MINUTE; gap *= 6) {
		start_polling(world, gap);
		count_for_an_hour(world, TG_ERRORS_SYMBOL, 110);
		assert_errors(false);
		count_for_an_hour(world, TG_ERRORS_SYMBOL, 140);
		assert_errors(true);
		world_pass(world, 2 * TG_HOUR);
		assert_errors(false);
	}
}

TEST(the_limit_goes_by_speed_and_fec)
{
	struct tg_training ndr = trained(2, 0x47, 0x8f);

	g_assert_nonnull(world);
	g_assert_cmpint((int)tg_errors_allowed(TG_ERRORS_SYMBOL, QDR, 0, TG_HOUR), ==, 115);
	g_assert_cmpint((int)(tg_errors_allowed(TG_ERRORS_SYMBOL, HDR, 0, TG_HOUR) + 0.5), ==, 720);
	g_assert_cmpint((int)tg_errors_allowed(TG_ERRORS_SYMBOL, ndr, 0, TG_HOUR), ==, 14);
	g_assert_cmpint((int)(tg_errors_allowed(TG_ERRORS_SYMBOL, ndr, 1e-12, TG_HOUR) + 0.5), ==,
			1440);
	g_assert_cmpint((int)(tg_errors_allowed(TG_ERRORS_UNCORRECTABLE, ndr, 0, TG_HOUR) + 0.5),
			==, 14400);
	ndr.fec = TG_FEC_KP4;
	g_assert_cmpint((int)tg_errors_allowed(TG_ERRORS_UNCORRECTABLE, ndr, 0, TG_HOUR), ==, 14);
}

TEST(recoveries_and_receive_errors_are_rates)
{
	start_polling(world, POLL);
	count_for_an_hour(world, TG_ERRORS_RECOVERY, 5);
	count_for_an_hour(world, TG_ERRORS_RECEIVE, 550);
	assert_errors(false);
	count_for_an_hour(world, TG_ERRORS_RECOVERY, 20);
	assert_errors(true);
	world_pass(world, TG_HOUR);
	count_for_an_hour(world, TG_ERRORS_RECEIVE, 700);
	assert_events(ERRORS, 2);
}

TEST(old_errors_strays_a_clear_and_a_training_raise_nothing)
{
	uint16_t *counter = &world_port(world, UPLINK)->errors[TG_ERRORS_SYMBOL];

	*counter = 50000;
	world_count_errors(world, UPLINK, TG_ERRORS_RECEIVE, 9000);
	start_polling(world, POLL);
	*counter += 1;
	world_pass(world, POLL);
	*counter = 3;
	world_pass(world, POLL);
	world_power(world, SPINE0, false);
	world_count_errors(world, UPLINK, TG_ERRORS_SYMBOL, 5000);
	world_count_errors(world, UPLINK_NEAR, TG_ERRORS_SYMBOL, 5000);
	world_power(world, SPINE0, true);
	world_pass(world, 3 * POLL);
	assert_events(ERRORS, 0);
	g_assert_cmpuint(world_record(world, UPLINK).end.errors[TG_ERRORS_SYMBOL], ==, 4);
}

TEST(what_a_cleared_counter_has_is_new)
{
	world_count_errors(world, UPLINK, TG_ERRORS_SYMBOL, 20000);
	start_polling(world, POLL);
	world_port(world, UPLINK)->errors[TG_ERRORS_SYMBOL] = 15000;
	world_pass(world, POLL);
	assert_errors(true);
}

TEST(an_error_that_two_readers_see_counts_once)
{
	static const struct {
		enum tg_reader reader;
		uint64_t value;
		bool cleared; /* by the SM, after this reading */
	} readings[] = { { 0, 5, false },  { 1, 5, false },    { 1, 25, false },
			 { 0, 30, false }, { 1, 50005, true }, { 1, 50000, true },
			 { 0, 7, false },  { 1, 10, false },   { 0, 10, false } };
	struct tg_tally tally = { 0 };
	struct tg_growth growth;

	for (size_t i = 0; i < G_N_ELEMENTS(readings); i++)
		tg_tally_add(&tally, readings[i].reader,
			     &(struct tg_counts){ world->now + i,
						  { readings[i].value },
						  .kinds = 1,
						  .to_be_cleared = readings[i].cleared,
						  .from_zero = true },
			     &growth);
	g_assert_cmpuint(tally.totals[TG_ERRORS_SYMBOL], ==, 50000 + 50000 + 10);
}

TEST(a_full_counter_is_listed_until_a_release_clears_that_one)
{
	const uint16_t *counters = world_port(world, UPLINK)->errors;

	world->rules.actions[TG_CAUSE_ERRORS] = TG_DISABLE;
	world_count_errors(world, UPLINK, TG_ERRORS_SYMBOL, UINT16_MAX);
	world_count_errors(world, UPLINK, TG_ERRORS_RECEIVE, 7);
	start_polling(world, POLL);
	world_pass(world, 24 * TG_HOUR);
	restart(world);
	assert_errors(true);
	assert_avoidance(UPLINK, NONE);
	assert_on(UPLINK_NEAR);
	order(world, TG_ORDER_RELEASE, UPLINK);
	g_assert_cmpuint(counters[TG_ERRORS_SYMBOL], ==, 0);
	g_assert_cmpuint(counters[TG_ERRORS_RECEIVE], ==, 7);
	world_pass(world, TG_HOUR);
	assert_errors(false);
}

TEST(errors_do_not_end_while_a_port_cannot_be_read)
{
	start_polling(world, POLL);
	count_for_an_hour(world, TG_ERRORS_SYMBOL, 200);
	world->nodes[LEAF1].no_counters = true;
	world_pass(world, 24 * TG_HOUR);
	assert_errors(true);
	world->nodes[LEAF1].no_counters = false;
	world_pass(world, TG_HOUR);
	assert_errors(false);
}

static void retrain(struct world *world, bool narrow)
{
	world_port(world, UPLINK)->narrow = narrow;
	world_sweep(world);
	world_pass(world, TG_SEC);
}

TEST(each_action_includes_the_one_before)
{
	for (enum tg_action action = TG_REPORT; action <= TG_DISABLE; action++) {
		retrain(world, false);
		assert_avoidance(UPLINK, NONE);
		world->ledger->rules.actions[TG_CAUSE_DEGRADED] = action;
		retrain(world, true);
		assert_events(DEGRADED, action + 1);
		g_assert_cmpint(avoidance_of(world, UPLINK) != TG_AVOID_NONE, ==,
				action >= TG_AVOID);
		g_assert_cmpint(world_port(world, UPLINK_NEAR)->disabled, ==, action == TG_DISABLE);
	}
}

TEST(every_speed_is_named)
{
	static const char *const names[] = { "SDR", "DDR", "QDR", "FDR", "EDR", "HDR", "NDR" };
	struct tg_training link = QDR;

	g_assert_nonnull(world);
	for (unsigned int i = 0; i < G_N_ELEMENTS(names); i++) {
		const struct tg_training each =
			trained(2, 0x10 << MIN(i, 2) | 7, (i < 3 ? 0 : 0x10 << (i - 3)) | 0x0f);

		g_assert_cmpstr(tg_speed_name(each.speed), ==, names[i]);
		g_assert_cmpint(tg_training_is_slow(each), ==, i + 1 < G_N_ELEMENTS(names));
	}
	tg_training_add_fdr10(&link, (const uint8_t[64]){ [11] = 1, [15] = 1 });
	g_assert_cmpstr(tg_speed_name(link.speed), ==, "FDR10");
	g_assert_false(tg_training_is_slow(link));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD(symbol_errors_are_a_rate_for_the_speed_however_often_they_are_read);
	ADD(the_limit_goes_by_speed_and_fec);
	ADD(recoveries_and_receive_errors_are_rates);
	ADD(old_errors_strays_a_clear_and_a_training_raise_nothing);
	ADD(what_a_cleared_counter_has_is_new);
	ADD(an_error_that_two_readers_see_counts_once);
	ADD(a_full_counter_is_listed_until_a_release_clears_that_one);
	ADD(errors_do_not_end_while_a_port_cannot_be_read);
	ADD(each_action_includes_the_one_before);
	ADD(every_speed_is_named);
	return g_test_run();
}
