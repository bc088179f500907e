// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tests/unit/rmpp-peer.h"

static struct message *begin(uint32_t tid, uint32_t segments)
{
	struct message *message = new_message(RESPONSE, tid, segments);

	start(message, 0, 0);
	expect_segments(message, 1, 1);
	expect_quiet();
	return message;
}

static void keeps_to_the_window(void)
{
	struct message *message = begin(1, 100);

	give_ack(message, 1, 65);
	expect_segments(message, 2, 65);
	g_assert_cmpmem(&packet.to, sizeof(peer), &peer, sizeof(peer));
	expect_quiet();
	give_ack(message, 65, 67);
	expect_segments(message, 66, 67);
	expect_quiet();
	give_ack(message, 67, UINT32_MAX);
	expect_segments(message, 68, 100);
	expect_quiet();
	give_ack(message, 100, UINT32_MAX);
	expect_message(SENT, message);
	g_assert_true(event.user == message);
}

static void resends_from_the_last_ack(void)
{
	struct message *message = begin(1, 10);

	give_ack(message, 1, 65);
	expect_segments(message, 2, 10);
	give_ack(message, 4, 65);
	while (take_packet())
		g_assert_cmpuint(get32(packet.mad, AT_SEGMENT), >, 4);
	pass(2000);
	expect_segments(message, 5, 5);
	while (take_packet())
		g_assert_cmpuint(get32(packet.mad, AT_SEGMENT), >, 5);
	give_ack(message, 10, 65);
	expect_message(SENT, message);
}

static void expect_resends(const struct message *message, uint32_t segment, int count)
{
	for (int i = 0; i < count; i++) {
		pass(1999);
		expect_quiet();
		pass(1);
		expect_segments(message, segment, segment);
	}
}

static void progress_restores_the_retries(void)
{
	struct message *message = begin(1, 3);

	expect_resends(message, 1, 7);
	give_ack(message, 1, 2);
	expect_segments(message, 2, 2);
	expect_resends(message, 2, 7);
	pass(2000);
	expect_packet(ABORT, 126);
	g_assert_cmpuint(packet.mad[AT_METHOD], ==, RESPONSE);
	expect_failure(FAILED, ETIMEDOUT, 126);
	g_assert_cmpmem(event.message, event.length, message->bytes, message->length);
}

static void an_old_ack_changes_nothing(void)
{
	struct message *message = begin(1, 10);

	give_ack(message, 1, 3);
	expect_segments(message, 2, 3);
	give_ack(message, 3, 5);
	expect_segments(message, 4, 5);
	give_ack(message, 1, 3);
	expect_quiet();
}

static void a_slow_receiver_is_aborted(void)
{
	struct message *message = begin(1, 100);

	for (uint32_t number = 1; number < 40; number++) {
		pass(1000);
		give_ack(message, number, number + 1);
		expect_segments(message, number + 1, number + 1);
	}
	pass(1000);
	expect_packet(ABORT, 118);
	expect_failure(FAILED, ETIMEDOUT, 118);
}

static const struct fault {
	uint8_t type, status;
	uint32_t segment, window;
	uint8_t answer;
} faults[] = {
	{ ACK, 0, 1, 0, 122 },	 { ACK, 0, 2, 65, 123 },    { ACK, 0, 11, 65, 123 },
	{ ACK, 1, 1, 65, 124 },	 { STOP, 0, 0, 0, 124 },    { STOP, 127, 0, 0, 124 },
	{ ABORT, 1, 0, 0, 124 }, { ABORT, 117, 0, 0, 124 }, { ABORT, 128, 0, 0, 124 },
	{ 5, 0, 0, 0, 121 },
};

static void each_fault_gets_its_abort(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
		const struct fault *f = &faults[i];
		struct message *message = begin(i, 10);

		g_test_message("type %u, status %u, segment %u", f->type, f->status, f->segment);
		g_assert_cmpint(feed_reply(message, f->type, f->status, f->segment, f->window), ==,
				-EPROTO);
		expect_packet(ABORT, f->answer);
		expect_failure(FAILED, EPROTO, f->answer);
		expect_quiet();
	}
}

static void the_receiver_may_stop_or_abort(void)
{
	feed_reply(begin(1, 10), STOP, 1, 0, 0);
	expect_failure(FAILED, ECONNABORTED, 1);
	for (uint8_t status = 118; status <= 127; status++) {
		struct message *message = begin(status, 10);

		/* The segments that this allows are never sent. */
		give_ack(message, 1, 65);
		feed_reply(message, ABORT, status, 0, 0);
		expect_failure(FAILED, ECONNABORTED, status);
		expect_quiet();
		g_assert_cmpstr(ibrmpp_status_text(status), !=, ibrmpp_status_text(status - 1));
	}
}

static void only_its_peer_can_ack(void)
{
	struct message *message = begin(1, 1);

	peer.lid++;
	feed_reply(message, ACK, 0, 1, 1);
	feed_reply(message, ABORT, 127, 0, 0);
	peer.lid--;
	feed_reply(new_message(RESPONSE, 2, 1), ACK, 0, 1, 1);
	expect_quiet();
	give_ack(message, 1, 1);
	expect_message(SENT, message);
}

static void transfers_take_turns(void)
{
	struct message *messages[] = { begin(1, 20), begin(2, 20), begin(3, 20) };

	for (int i = 0; i < 3; i++)
		give_ack(messages[i], 1, 65);
	for (uint32_t number = 2; number <= 20; number++)
		for (int i = 0; i < 3; i++)
			expect_segments(messages[i], number, number);
}

static void cancel(void)
{
	struct message *message = begin(1, 10);

	g_assert_cmpint(try_send(message, 0, 0), ==, -EEXIST);
	give_ack(message, 1, 65);
	g_assert_cmpint(ibrmpp_cancel(endpoint, &peer, message->bytes), ==, 0);
	g_assert_cmpint(ibrmpp_cancel(endpoint, &peer, message->bytes), ==, -ENOENT);
	g_assert_true(take_event());
	g_assert_cmpint(event.type, ==, IBRMPP_EVENT_FAILED);
	g_assert_cmpint(event.error, ==, -ECANCELED);
	while (take_packet())
		g_assert_cmpuint(packet.mad[AT_TYPE], ==, ABORT);
	pass(60000);
	expect_quiet();
	begin(1, 10);
}

static void the_clock_may_start_at_zero(void)
{
	now = 0;
	expect_resends(begin(1, 2), 1, 2);
}

static void the_end_of_the_clock_does_not_wrap(void)
{
	struct message *message;

	now = UINT64_MAX - 1000;
	message = begin(1, 1);
	g_assert_cmpuint(ibrmpp_deadline(endpoint), >, now);
	pass(500);
	expect_quiet();
	give_ack(message, 1, 1);
	expect_message(SENT, message);
}

static void a_leap_of_the_clock_ends_a_send_once(void)
{
	begin(1, 2);
	pass(UINT64_MAX - now);
	expect_packet(ABORT, 118);
	expect_failure(FAILED, ETIMEDOUT, 118);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	add_test("/sender/window", keeps_to_the_window);
	add_test("/sender/resend", resends_from_the_last_ack);
	add_test("/sender/retries", progress_restores_the_retries);
	add_test("/sender/old-ack", an_old_ack_changes_nothing);
	add_test("/sender/total-time", a_slow_receiver_is_aborted);
	add_test("/sender/faults", each_fault_gets_its_abort);
	add_test("/sender/aborted", the_receiver_may_stop_or_abort);
	add_test("/sender/stranger", only_its_peer_can_ack);
	add_test("/sender/turns", transfers_take_turns);
	add_test("/sender/cancel", cancel);
	add_test("/sender/clock/zero", the_clock_may_start_at_zero);
	add_test("/sender/clock/end", the_end_of_the_clock_does_not_wrap);
	add_test("/sender/clock/leap", a_leap_of_the_clock_ends_a_send_once);
	return g_test_run();
}
