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

static void observe(struct world *world, struct tg_training link, struct tg_growth growth)
{
	tg_ledger_observe_link(tg_core_enter(world->sm->core),
			       &(struct tg_link_reading){ UPLINK, link, growth }, world->now);
	tg_core_leave(world->sm->core);
}

static void poll_after(struct world *world, tg_time gap, struct tg_training link,
		       struct tg_counts *last, struct tg_counts next)
{
	struct tg_growth growth;

	world_pass(world, gap);
	next.when = world->now;
	if (tg_errors_between(last, &next, &growth))
		observe(world, link, growth);
	*last = next;
	world_pass(world, 0);
}

static void count_for_an_hour(struct world *world, tg_time gap, struct tg_training link,
			      enum tg_error_kind kind, unsigned int errors)
{
	struct tg_counts last = { .when = world->now }, next = last;

	for (tg_time time = gap; time <= TG_HOUR; time += gap) {
		next.errors[kind] = errors * time / TG_HOUR;
		poll_after(world, gap, link, &last, next);
	}
}

TEST(symbol_errors_are_a_rate_for_the_speed_however_often_they_are_read)
{
	for (tg_time gap = 10 * TG_SEC; gap <= 10 * TG_MINUTE; gap *= 6) {
		count_for_an_hour(world, gap, QDR, TG_ERRORS_SYMBOL, 110);
		count_for_an_hour(world, gap, HDR, TG_ERRORS_SYMBOL, 700);
		assert_errors(false);
		count_for_an_hour(world, gap, QDR, TG_ERRORS_SYMBOL, 140);
		assert_errors(true);
		world_pass(world, 24 * TG_HOUR);
		assert_errors(false);
	}
}

TEST(recoveries_and_receive_errors_are_rates)
{
	count_for_an_hour(world, POLL, HDR, TG_ERRORS_RECOVERY, 5);
	count_for_an_hour(world, POLL, HDR, TG_ERRORS_RECEIVE, 550);
	assert_errors(false);
	count_for_an_hour(world, POLL, HDR, TG_ERRORS_RECOVERY, 20);
	assert_errors(true);
	world_pass(world, TG_HOUR);
	count_for_an_hour(world, POLL, HDR, TG_ERRORS_RECEIVE, 700);
	assert_events(ERRORS, 2);
}

TEST(strays_and_counters_that_were_cleared_wrapped_or_stuck_raise_nothing)
{
	static const uint16_t readings[][2] = { { 0, 1 },	  { 50000, 50000 }, { 50000, 0 },
						{ 50000, 3 },	  { 20000, 15000 }, { 65530, 2 },
						{ 65535, 65535 }, { 65535, 0 } };

	for (size_t i = 0; i < G_N_ELEMENTS(readings); i++)
		poll_after(world, TG_SEC, QDR,
			   &(struct tg_counts){ world->now, { readings[i][0], 0, 9000 }, 0 },
			   (struct tg_counts){ .errors = { readings[i][1], 0, 9000 } });
	poll_after(world, TG_SEC, QDR, &(struct tg_counts){ .when = world->now },
		   (struct tg_counts){ .errors = { 5000 }, .link_downed = 1 });
	assert_events(ERRORS, 0);
}

TEST(a_counter_that_has_run_up_to_its_maximum_is_no_recovery)
{
	struct tg_counts last = { .when = world->now };

	for (int i = 0; i < 20; i++)
		poll_after(world, POLL, QDR, &last, (struct tg_counts){ .errors = { 65535 } });
	assert_errors(true);
}

TEST(each_action_includes_the_one_before)
{
	for (enum tg_action action = TG_REPORT; action <= TG_DISABLE; action++) {
		observe(world, QDR, (struct tg_growth){ 0 });
		world_pass(world, TG_SEC);
		assert_avoidance(UPLINK, NONE);
		world->ledger->rules.actions[TG_CAUSE_DEGRADED] = action;
		observe(world, trained(1, 0x47, 0), (struct tg_growth){ 0 });
		world_pass(world, TG_SEC);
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
	ADD(recoveries_and_receive_errors_are_rates);
	ADD(strays_and_counters_that_were_cleared_wrapped_or_stuck_raise_nothing);
	ADD(a_counter_that_has_run_up_to_its_maximum_is_no_recovery);
	ADD(each_action_includes_the_one_before);
	ADD(every_speed_is_named);
	return g_test_run();
}
