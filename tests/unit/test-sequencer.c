// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The sequencer's windows, retries and read-modify-write. */
#include <glib.h>

#include "mad/sequencer.h"

#define TIMEOUT (100 * TG_MSEC)
#define AT_STATUS 4
#define AT_DATA 64

static struct tg_sequencer sequencer;

static void begin(struct tg_mad mad)
{
	sequencer = (struct tg_sequencer){ TIMEOUT, .retries = 2 };
	tg_sequencer_submit(&sequencer, &mad);
}

static const struct tg_mad *answer(uint32_t tid, uint8_t status, uint8_t first_byte)
{
	const uint8_t response[TG_MAD_SIZE] = { [AT_STATUS + 1] = status, [AT_DATA] = first_byte };

	return tg_sequencer_feed(&sequencer, tid, response);
}

static bool add_one(void *wanted, struct tg_mad *mad)
{
	mad->data[0]++;
	return wanted;
}

static struct tg_mad take(bool set_wanted)
{
	struct tg_mad mad;

	g_assert_true(tg_sequencer_take(&sequencer, TG_PORT_QUEUE, add_one,
					set_wanted ? &mad : NULL, &mad));
	return mad;
}

static void each_queue_has_its_own_window(void)
{
	begin((struct tg_mad){ .queue = TG_UNICAST_QUEUE });
	for (int i = 0; i < TG_PORT_WINDOW; i++) {
		g_assert_true(tg_sequencer_has_room(&sequencer, TG_PORT_QUEUE));
		tg_sequencer_submit(&sequencer, &(struct tg_mad){ .unroutable = true });
	}
	g_assert_false(tg_sequencer_has_room(&sequencer, TG_PORT_QUEUE));
	g_assert_cmpint(take(false).result, ==, TG_MAD_FAILED);
	g_assert_true(tg_sequencer_has_room(&sequencer, TG_PORT_QUEUE));
	g_assert_true(tg_sequencer_has_room(&sequencer, TG_UNICAST_QUEUE));
	tg_sequencer_set_window(&sequencer, TG_UNICAST_QUEUE, 1);
	g_assert_false(tg_sequencer_has_room(&sequencer, TG_UNICAST_QUEUE));
}

static unsigned int count_tries(enum tg_mad_method method)
{
	unsigned int tries = 0;

	begin((struct tg_mad){ .method = method });
	for (tg_time now = 0; tg_sequencer_next(&sequencer, ++tries, now); now += TIMEOUT) {
		g_assert_cmpuint(tg_sequencer_expire(&sequencer, now + TIMEOUT - 1), ==,
				 now + TIMEOUT);
		tg_sequencer_expire(&sequencer, now + TIMEOUT);
		g_assert_null(answer(tries, 0, 0));
	}
	g_assert_cmpint(take(true).result, ==, TG_MAD_FAILED);
	return tries - 1;
}

static void a_lost_query_is_repeated_and_a_lost_set_is_not(void)
{
	g_assert_cmpuint(count_tries(TG_GET), ==, 3);
	g_assert_cmpuint(count_tries(TG_MODIFY), ==, 3);
	g_assert_cmpuint(count_tries(TG_SET), ==, 1);
}

static void a_refusal_is_final(void)
{
	begin((struct tg_mad){ .method = TG_GET });
	tg_sequencer_next(&sequencer, 7, 0);
	g_assert_nonnull(answer(7, 0x1c, 0));
	g_assert_false(tg_sequencer_has_next(&sequencer));
	g_assert_cmpint(take(true).result, ==, TG_MAD_REFUSED);
}

static void a_modify_sets_what_it_has_read_unless_that_is_no_longer_wanted(void)
{
	const struct tg_mad *set;
	struct tg_mad mad;

	begin((struct tg_mad){ .method = TG_MODIFY });
	tg_sequencer_next(&sequencer, 1, 0);
	answer(1, 0, 41);
	g_assert_false(tg_sequencer_take(&sequencer, TG_PORT_QUEUE, add_one, &mad, &mad));
	set = tg_sequencer_next(&sequencer, 2, 0);
	g_assert_true(set && set->method == TG_SET && set->data[0] == 42);
	answer(2, 0, 42);
	g_assert_cmpint(take(true).result, ==, TG_MAD_ANSWERED);

	begin((struct tg_mad){ .method = TG_MODIFY });
	tg_sequencer_next(&sequencer, 1, 0);
	answer(1, 0, 41);
	g_assert_cmpint(take(false).result, ==, TG_MAD_CANCELLED);
	g_assert_false(tg_sequencer_has_next(&sequencer));
}

static void a_performance_mad_has_no_m_key_and_no_route(void)
{
	static const uint8_t expected[TG_MAD_SIZE] = {
		1, 0x04, 1, 0x01, [15] = 9, [17] = 0x12, [65] = 3, [255] = 5
	};
	const struct tg_mad mad = { .mad_class = TG_PERFORMANCE_MAD,
				    .route = { 1, { 1 } },
				    .m_key = 77,
				    .attribute = 0x12,
				    .data = { [1] = 3, [191] = 5 } };
	uint8_t bytes[TG_MAD_SIZE];

	tg_mad_encode(&mad, 9, bytes);
	g_assert_cmpmem(bytes, sizeof(bytes), expected, sizeof(expected));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/sequencer/windows", each_queue_has_its_own_window);
	g_test_add_func("/sequencer/retries", a_lost_query_is_repeated_and_a_lost_set_is_not);
	g_test_add_func("/sequencer/refusal", a_refusal_is_final);
	g_test_add_func("/sequencer/modify",
			a_modify_sets_what_it_has_read_unless_that_is_no_longer_wanted);
	g_test_add_func("/sequencer/lid-routed", a_performance_mad_has_no_m_key_and_no_route);
	return g_test_run();
}
