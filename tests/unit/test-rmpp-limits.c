// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

#include "tests/unit/heap.h"
#include "tests/unit/rmpp-peer.h"

#define MIB (1024 * 1024)

static void defaults_and_ranges(void)
{
	static const uint64_t stated[] = { 64 * MIB, 1024, 256 * MIB, 64, 7, 2000, 40000, 10000 };

	for (size_t i = 0; i < G_N_ELEMENTS(stated); i++)
		g_assert_cmpuint(ibrmpp_get_limit(endpoint, i), ==, stated[i]);
	g_assert_cmpint(ibrmpp_set_limit(endpoint, G_N_ELEMENTS(stated), 1), ==, -EINVAL);
	g_assert_cmpint(ibrmpp_set_limit(endpoint, -1, 1), ==, -EINVAL);
	g_assert_cmpint(ibrmpp_set_limit(endpoint, IBRMPP_LIMIT_WINDOW, 0), ==, -ERANGE);
	g_assert_cmpint(ibrmpp_set_limit(endpoint, IBRMPP_LIMIT_WINDOW, 65), ==, -ERANGE);
	g_assert_cmpuint(ibrmpp_get_limit(endpoint, IBRMPP_LIMIT_WINDOW), ==, 64);
}

static void expect_stop(void)
{
	expect_packet(STOP, 1);
	while (take_event())
		g_assert_cmpint(event.type, ==, IBRMPP_EVENT_RECEIVE_FAILED);
}

static int feed_declaring(const struct message *message, uint32_t payload_length)
{
	uint8_t mad[IBRMPP_MAD_SIZE];

	ibrmpp_segment(mad, message->bytes, message->length, 1);
	put32(mad, AT_LENGTH, payload_length);
	return feed(mad);
}

static void receive(uint32_t tid, uint32_t segments)
{
	struct message *message = new_message(REQUEST, tid, segments);

	give(message, 1, segments);
	while (take_packet())
		g_assert_cmpuint(packet.mad[AT_TYPE], ==, ACK);
	expect_message(RECEIVED, message);
}

static void message_size_is_exact(void)
{
	struct message *message = new_message(REQUEST, 1, 3);

	set_limit(IBRMPP_LIMIT_MESSAGE_SIZE, message->length - 1);
	g_assert_cmpint(try_send(message, 0, 0), ==, -EMSGSIZE);
	g_assert_cmpint(feed_segment(message, 1), ==, -EMSGSIZE);
	expect_stop();
	g_assert_cmpint(feed_declaring(new_message(REQUEST, 2, 3), UINT32_MAX), ==, -EMSGSIZE);
	expect_stop();
	set_limit(IBRMPP_LIMIT_MESSAGE_SIZE, message->length);
	receive(3, 3);
}

static void an_undeclared_length_is_bounded_too(void)
{
	struct message *message = new_message(REQUEST, 1, 20);

	set_limit(IBRMPP_LIMIT_MESSAGE_SIZE, 56 + 5 * 200);
	feed_declaring(message, 0);
	expect_ack(1, 65);
	give(message, 2, 5);
	g_assert_cmpint(feed_segment(message, 6), ==, -EMSGSIZE);
	expect_packet(STOP, 1);
	expect_failure(RECEIVE_FAILED, EMSGSIZE, 1);
}

static void a_declared_length_reserves_nothing(void)
{
	size_t before = heap_in_use();

	for (uint32_t tid = 0; tid < 1000; tid++) {
		g_assert_cmpint(feed_declaring(new_message(REQUEST, tid, 2), 220 * 300000), >=, 0);
		expect_ack(1, 65);
	}
	/* They declared 60 GB, and a window each is 13 MB. */
	g_assert_cmpuint(heap_in_use(), <, before + 20 * MIB);
	receive(1000, 5000);
}

static void transfers(void)
{
	struct message *first = new_message(REQUEST, 0, 2);

	for (uint32_t tid = 0; tid < 1024; tid++) {
		g_assert_cmpint(feed_segment(new_message(REQUEST, tid, 2), 1), >=, 0);
		expect_ack(1, 65);
	}
	g_assert_cmpint(feed_segment(new_message(REQUEST, 1024, 2), 1), ==, -ENOBUFS);
	expect_stop();
	g_assert_cmpint(try_send(first, 0, 0), ==, -ENOBUFS);
	give(first, 2, 2);
	expect_ack(2, 65);
	g_assert_cmpint(try_send(first, 0, 0), ==, -ENOBUFS);
	expect_message(RECEIVED, first);
	receive(1025, 2);
}

static void memory(void)
{
	struct message *large = new_message(REQUEST, 1, 1000);
	uint32_t number = 1;
	int result;

	set_limit(IBRMPP_LIMIT_MEMORY, 100000);
	g_assert_cmpint(try_send(large, 0, 0), ==, -ENOBUFS);
	while ((result = feed_segment(large, number++)) >= 0)
		while (take_packet())
			g_assert_cmpuint(packet.mad[AT_TYPE], ==, ACK);
	g_assert_cmpint(result, ==, -ENOBUFS);
	g_assert_cmpuint(number, <=, 502);
	expect_stop();
	/* Each fills the limit, so each has given everything back. */
	for (uint32_t tid = 2; tid < 5; tid++)
		receive(tid, 500);
}

static void floods_leave_little_behind(void)
{
	struct message *message = new_message(REQUEST, 0, 1);
	size_t before = heap_in_use();
	unsigned int packets = 0;

	for (uint32_t tid = 0; tid < 200000; tid++) {
		put32(message->bytes, AT_TID, tid);
		give(message, 1, 1);
		expect_message(RECEIVED, message);
		feed_reply(message, 9, 0, 0, 0);
	}
	g_assert_cmpuint(heap_in_use(), <, before + 8 * MIB);
	while (take_packet())
		packets++;
	g_assert_cmpuint(packets, <, 20000);
}

static void window(void)
{
	struct message *message = new_message(REQUEST, 1, 10);

	set_limit(IBRMPP_LIMIT_WINDOW, 2);
	give(message, 1, 1);
	expect_ack(1, 3);
	give(message, 2, 3);
	expect_ack(3, 5);
}

static void times_and_retries(void)
{
	struct message *message = new_message(RESPONSE, 1, 2);

	set_limit(IBRMPP_LIMIT_RETRIES, 0);
	set_limit(IBRMPP_LIMIT_ACK_TIME, 5);
	set_limit(IBRMPP_LIMIT_TOTAL_TIME, 50);
	set_limit(IBRMPP_LIMIT_LINGER_TIME, 20);
	start(message, 0, 0);
	expect_segments(message, 1, 1);
	pass(5);
	expect_packet(ABORT, 126);
	expect_failure(FAILED, ETIMEDOUT, 126);
	receive(2, 1);
	pass(20);
	receive(2, 1);
	give(message, 1, 1);
	expect_ack(1, 65);
	pass(50);
	expect_packet(ABORT, 118);
	expect_failure(RECEIVE_FAILED, ETIMEDOUT, 118);
}

static void a_limit_may_fall_below_what_is_in_use(void)
{
	struct message *message = new_message(RESPONSE, 1, 100);

	start(message, 0, 0);
	expect_segments(message, 1, 1);
	set_limit(IBRMPP_LIMIT_MEMORY, 1000);
	g_assert_cmpint(try_send(new_message(RESPONSE, 2, 2), 0, 0), ==, -ENOBUFS);
	g_assert_cmpint(feed_segment(new_message(REQUEST, 3, 2), 1), ==, -ENOBUFS);
	expect_stop();
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	add_test("/limits/defaults", defaults_and_ranges);
	add_test("/limits/message-size", message_size_is_exact);
	add_test("/limits/undeclared-length", an_undeclared_length_is_bounded_too);
	add_test("/limits/declared-length", a_declared_length_reserves_nothing);
	add_test("/limits/transfers", transfers);
	add_test("/limits/memory", memory);
	add_test("/limits/floods", floods_leave_little_behind);
	add_test("/limits/window", window);
	add_test("/limits/times", times_and_retries);
	add_test("/limits/lowered", a_limit_may_fall_below_what_is_in_use);
	return g_test_run();
}
