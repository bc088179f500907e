// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tests/unit/rmpp-peer.h"

#define expect_plain(message)                                                        \
	do {                                                                         \
		g_assert_true(take_packet());                                        \
		g_assert_cmpmem(packet.mad, IBRMPP_MAD_SIZE, (message)->bytes, 256); \
	} while (0)

/* As the kernel does to a request on its way out, and so to all that answers it. */
static struct message *rewritten(struct message *message)
{
	put32(message->bytes, AT_TID_HIGH, 0xfeed0001);
	return message;
}

static struct message *ask(uint32_t tid, uint32_t retries)
{
	struct message *request = new_plain(REQUEST, tid);

	start(request, 100, retries);
	expect_plain(request);
	g_assert_cmpuint(packet.response_time, ==, 100);
	expect_quiet();
	return request;
}

static void a_short_mad_is_padded(void)
{
	struct message *message = new_plain(RESPONSE, 1);

	g_assert_cmpint(ibrmpp_send(endpoint, &peer, message->bytes, 23, NULL, now), ==, -EINVAL);
	message->length = 60;
	g_assert_cmpint(ibrmpp_send(endpoint, &peer, message->bytes, 60, NULL, now), ==, 0);
	memset(message->bytes + 60, 0, IBRMPP_MAD_SIZE - 60);
	expect_plain(message);
	g_assert_cmpuint(packet.response_time, ==, 0);
	expect_message(SENT, message);
}

static void a_long_message_needs_the_active_flag(void)
{
	struct message *message = new_message(RESPONSE, 1, 2);

	message->bytes[AT_FLAGS] = 0;
	g_assert_cmpint(try_send(message, 0, 0), ==, -EMSGSIZE);
}

static void a_request_is_tried_again_and_then_fails(void)
{
	struct message *request = ask(1, 2);

	for (int i = 0; i < 2; i++) {
		pass(99);
		expect_quiet();
		pass(1);
		expect_plain(request);
	}
	pass(100);
	expect_failure(FAILED, ETIMEDOUT, 0);
	g_assert_true(event.user == request);
}

static void a_response_is_matched_by_the_lower_tid(void)
{
	struct message *request = ask(1, 2), *response = rewritten(new_plain(RESPONSE, 1));
	struct message *other = new_plain(RESPONSE, 2), *peers_own = new_plain(REQUEST, 1);

	feed(other->bytes);
	expect_message(RECEIVED, other);
	feed(peers_own->bytes);
	expect_message(RECEIVED, peers_own);
	feed(response->bytes);
	expect_message(RESPONSE, response);
	g_assert_true(event.user == request);
	pass(1000);
}

static void a_long_response_outlasts_the_response_time(void)
{
	struct message *request = ask(1, 0), *response = rewritten(new_message(RESPONSE, 1, 3));

	give(response, 1, 1);
	expect_ack(1, 65);
	g_assert_cmpuint(packet.mad[AT_METHOD], ==, REQUEST);
	pass(1500);
	expect_quiet();
	give(response, 2, 3);
	expect_ack(3, 65);
	expect_message(RESPONSE, response);
	g_assert_true(event.user == request);
}

static void a_stalled_response_fails_its_request(void)
{
	struct message *request = ask(1, 0), *response = new_message(RESPONSE, 1, 3);

	give(response, 1, 1);
	expect_ack(1, 65);
	pass(40000);
	expect_packet(ABORT, 118);
	expect_failure(FAILED, ETIMEDOUT, 118);
	g_assert_true(event.user == request);
}

static void cancel_while_the_response_arrives(void)
{
	struct message *request = ask(1, 0), *response = new_message(RESPONSE, 1, 3);

	/* A response need not have its request's method: GetResp answers Set. */
	response->bytes[AT_METHOD] = 0x81;
	give(response, 1, 1);
	expect_ack(1, 65);
	g_assert_cmpint(ibrmpp_cancel(endpoint, &peer, request->bytes), ==, 0);
	g_assert_true(take_event());
	g_assert_cmpint(event.error, ==, -ECANCELED);
	feed_segment(response, 2);
	feed_segment(response, 3);
	while (take_packet())
		;
	while (take_event())
		g_assert_null(event.user);
}

/* Programs reuse TIDs, and what is remembered of the last answer must not swallow the next. */
static void a_tid_can_be_used_again_at_once(void)
{
	for (uint32_t segments = 2; segments <= 4; segments++) {
		struct message *response = new_message(RESPONSE, 1, segments);

		ask(1, 0);
		give(response, 1, 1);
		expect_ack(1, 65);
		give(response, 2, segments);
		expect_ack(segments, 65);
		expect_message(RESPONSE, response);
	}
}

static void double_sided_requester(void)
{
	struct message *request = new_message(REQUEST, 1, 3);
	struct message *seen = rewritten(new_message(REQUEST, 1, 3));
	struct message *response = rewritten(new_message(RESPONSE, 1, 2));

	start(request, 5000, 0);
	expect_segments(request, 1, 1);
	give_ack(seen, 1, 65);
	expect_segments(request, 2, 3);
	g_assert_cmpuint(packet.response_time, ==, 5000);
	give_ack(seen, 3, 65);
	expect_packet(ACK, 0);
	g_assert_cmpuint(get32(packet.mad, AT_SEGMENT), ==, 0);
	g_assert_cmpuint(get32(packet.mad, AT_WINDOW), >=, 1);
	g_assert_cmpuint(packet.mad[AT_METHOD], ==, REQUEST);
	pass(4999);
	expect_quiet();
	give(response, 1, 1);
	expect_packet(ACK, 0);
	give(response, 2, 2);
	expect_packet(ACK, 0);
	expect_message(RESPONSE, response);
	g_assert_true(event.user == request);
}

static void a_response_stands_for_a_lost_last_ack(void)
{
	struct message *request = new_message(REQUEST, 1, 1), *response = new_plain(RESPONSE, 1);

	start(request, 5000, 0);
	expect_segments(request, 1, 1);
	feed(response->bytes);
	expect_message(RESPONSE, response);
	pass(60000);
}

static void double_sided_responder(void)
{
	struct message *request = new_message(REQUEST, 1, 1);
	struct message *response = new_message(RESPONSE, 1, 10);

	give(request, 1, 1);
	expect_packet(ACK, 0);
	expect_message(RECEIVED, request);
	give_ack(response, 0, 4);
	start(response, 0, 0);
	expect_segments(response, 1, 4);
	expect_quiet();
	give_ack(response, 4, 10);
	expect_segments(response, 5, 10);
	give_ack(response, 10, 10);
	expect_message(SENT, response);
}

/* Two programs on one node differ only in the upper half. */
static void responses_are_told_apart_by_the_whole_tid(void)
{
	struct message *one = new_message(RESPONSE, 1, 1);
	struct message *two = rewritten(new_message(RESPONSE, 1, 1));

	start(one, 0, 0);
	start(two, 0, 0);
	expect_segments(one, 1, 1);
	expect_segments(two, 1, 1);
	give_ack(two, 1, 1);
	expect_message(SENT, two);
	g_assert_true(event.user == two);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	add_test("/requests/short", a_short_mad_is_padded);
	add_test("/requests/long", a_long_message_needs_the_active_flag);
	add_test("/requests/retries", a_request_is_tried_again_and_then_fails);
	add_test("/requests/lower-tid", a_response_is_matched_by_the_lower_tid);
	add_test("/requests/long-response", a_long_response_outlasts_the_response_time);
	add_test("/requests/stalled-response", a_stalled_response_fails_its_request);
	add_test("/requests/cancel", cancel_while_the_response_arrives);
	add_test("/requests/reused-tid", a_tid_can_be_used_again_at_once);
	add_test("/requests/whole-tid", responses_are_told_apart_by_the_whole_tid);
	add_test("/double-sided/requester", double_sided_requester);
	add_test("/double-sided/lost-ack", a_response_stands_for_a_lost_last_ack);
	add_test("/double-sided/responder", double_sided_responder);
	return g_test_run();
}
