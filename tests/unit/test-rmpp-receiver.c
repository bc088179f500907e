// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tests/unit/rmpp-peer.h"

static struct message *begin(uint32_t tid, uint32_t segments)
{
	struct message *message = new_message(REQUEST, tid, segments);

	give(message, 1, 1);
	expect_ack(1, 65);
	return message;
}

static void acks_as_linux_does(void)
{
	struct message *message = begin(1, 150);

	g_assert_cmpuint(packet.mad[AT_METHOD], ==, RESPONSE);
	g_assert_cmpmem(packet.mad + 4, 20, message->bytes + 4, 20);
	g_assert_cmpmem(&packet.to, sizeof(peer), &peer, sizeof(peer));
	for (size_t i = 56; i < IBRMPP_MAD_SIZE; i++)
		g_assert_cmpuint(packet.mad[i], ==, 0);
	for (uint32_t number = 2; number < 150; number++) {
		give(message, number, number);
		if (number == 65 || number == 129)
			expect_ack(number, number + 64);
		expect_quiet();
	}
	give(message, 150, 150);
	expect_ack(150, 193);
	expect_message(RECEIVED, message);
	g_assert_cmpmem(&event.peer, sizeof(peer), &peer, sizeof(peer));
}

static void every_length_is_reassembled(void)
{
	static const uint8_t classes[] = { SA, DEVICE, VENDOR };
	g_autofree struct message *message = g_malloc(sizeof(*message) + 1024);
	uint32_t tid = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(classes); i++) {
		for (message->length = header_of(classes[i]); message->length <= 1024;
		     message->length++) {
			uint32_t count;

			fill_message(message->bytes, message->length, classes[i], REQUEST, ++tid);
			count = ibrmpp_segment_count(message->bytes, message->length);
			give(message, 1, count);
			while (take_packet())
				g_assert_cmpuint(packet.mad[AT_TYPE], ==, ACK);
			expect_message(RECEIVED, message);
		}
	}
}

static void a_duplicate_is_acked(void)
{
	struct message *message = begin(1, 10);

	give(message, 1, 1);
	expect_ack(1, 65);
	give(message, 2, 5);
	give(message, 1, 1);
	expect_ack(5, 65);
	give(message, 3, 3);
	expect_ack(5, 65);
}

static void a_window_in_reverse(void)
{
	struct message *message = begin(1, 65);

	for (uint32_t number = 65; number > 2; number--) {
		give(message, number, number);
		while (take_packet())
			g_assert_cmpuint(get32(packet.mad, AT_SEGMENT), ==, 1);
		expect_quiet();
	}
	give(message, 2, 2);
	expect_packet(ACK, 0);
	g_assert_cmpuint(get32(packet.mad, AT_SEGMENT), ==, 65);
	expect_message(RECEIVED, message);
}

static void a_segment_beyond_the_window_is_not_kept(void)
{
	struct message *message = begin(1, 66);

	feed_segment(message, 66);
	expect_quiet();
	give(message, 2, 65);
	expect_ack(65, 129);
	expect_quiet();
	give(message, 66, 66);
	expect_ack(66, 129);
	expect_message(RECEIVED, message);
}

static void only_a_first_segment_starts_a_transfer(void)
{
	feed_segment(new_message(REQUEST, 1, 3), 3);
	expect_quiet();
	g_assert_cmpuint(ibrmpp_deadline(endpoint), ==, IBRMPP_NEVER);
}

static void a_finished_message_lingers(void)
{
	struct message *message = begin(1, 2);

	give(message, 2, 2);
	expect_ack(2, 65);
	expect_message(RECEIVED, message);
	pass(9999);
	for (uint32_t number = 1; number <= 2; number++) {
		give(message, number, number);
		expect_ack(2, 65);
		expect_quiet();
	}
	pass(10000);
	give(message, 1, 1);
	expect_ack(1, 65);
}

static void a_trickle_is_aborted(void)
{
	struct message *message = begin(1, 10);

	pass(39999);
	give(message, 2, 2);
	expect_quiet();
	pass(1);
	expect_packet(ABORT, 118);
	expect_failure(RECEIVE_FAILED, ETIMEDOUT, 118);
	g_assert_null(event.message);
}

/* The other transfer sends just the segment that the more recent one expects next. */
static void each_part_of_the_key_tells_transfers_apart(void)
{
	static const int places[] = { AT_CLASS_VERSION, AT_METHOD, AT_TID_HIGH, AT_TID };
	const struct ibrmpp_address home = peer;

	for (unsigned int i = 0; i < 6; i++) {
		struct message *messages[] = { new_message(REQUEST, i, 12),
					       new_message(REQUEST, i, 12) };
		struct ibrmpp_address peers[] = { home, home };

		memset(messages[0]->bytes + 56, 0x77, messages[0]->length - 56);
		if (i < 4)
			messages[0]->bytes[places[i]] ^= 1;
		peers[0].lid += i == 4;
		peers[0].qpn += i == 5;
		for (int side = 0; side < 2; side++) {
			peer = peers[side];
			give(messages[side], 1, 6);
			expect_ack(1, 65);
		}
		for (int side = 0; side < 2; side++) {
			peer = peers[side];
			give(messages[side], 7, 12);
			expect_ack(12, 65);
			expect_message(RECEIVED, messages[side]);
		}
	}
}

/* Or else two versions would abort each other's ABORTs for ever. */
static void an_abort_of_another_version_is_not_answered(void)
{
	uint8_t mad[IBRMPP_MAD_SIZE];

	begin(1, 3);
	fill_reply(mad, packet.mad, ABORT, 125, 0, 0);
	mad[AT_VERSION] = 2;
	g_assert_cmpint(feed(mad), ==, -EPROTO);
	expect_failure(RECEIVE_FAILED, EPROTO, 125);
}

static const struct fault {
	uint32_t segment;
	uint8_t at, value, status;
} faults[] = {
	{ 2, AT_VERSION, 0, 125 },
	{ 2, AT_VERSION, 2, 125 },
	{ 2, AT_TYPE, 0, 121 },
	{ 2, AT_TYPE, 5, 121 },
	{ 2, AT_STATUS, 1, 124 },
	{ 1, AT_FLAGS, ACTIVE, 120 },
	{ 2, AT_FLAGS, ACTIVE | FIRST, 120 },
	{ 3, AT_LENGTH + 3, 221, 119 },
	{ 3, AT_LENGTH + 3, 19, 119 },
	{ 3, AT_LENGTH + 3, 45, 119 },
	{ 3, AT_FLAGS, ACTIVE, 119 },
	{ 2, AT_FLAGS, ACTIVE | LAST, 119 },
};

static void each_fault_gets_its_abort(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
		const struct fault *fault = &faults[i];
		struct message *message = new_message(REQUEST, i, 3);
		uint8_t mad[IBRMPP_MAD_SIZE];

		g_test_message("byte %u of segment %u is %u", fault->at, fault->segment,
			       fault->value);
		give(message, 1, fault->segment - 1);
		if (fault->segment > 1)
			expect_ack(1, 65);
		ibrmpp_segment(mad, message->bytes, message->length, fault->segment);
		mad[fault->at] = fault->value;
		g_assert_cmpint(feed(mad), ==, -EPROTO);
		expect_packet(ABORT, fault->status);
		g_assert_cmpuint(packet.mad[AT_METHOD], ==, RESPONSE);
		if (fault->segment > 1)
			expect_failure(RECEIVE_FAILED, EPROTO, fault->status);
		while (take_event())
			g_assert_cmpint(event.type, ==, IBRMPP_EVENT_RECEIVE_FAILED);
		expect_quiet();
	}
}

static void the_sender_may_abort(void)
{
	for (uint8_t status = 118; status <= 127; status++) {
		struct message *message = begin(status, 3);
		uint8_t mad[IBRMPP_MAD_SIZE];

		fill_reply(mad, packet.mad, ABORT, status, 0, 0);
		feed(mad);
		expect_failure(RECEIVE_FAILED, ECONNABORTED, status);
		feed_segment(message, 2);
		feed_segment(message, 3);
		expect_quiet();
	}
}

/* The specification lets a sender leave the first PayloadLength at 0. */
static void the_length_may_be_unknown(void)
{
	struct message *message = new_message(REQUEST, 1, 3);
	uint8_t mad[IBRMPP_MAD_SIZE];

	ibrmpp_segment(mad, message->bytes, message->length, 1);
	put32(mad, AT_LENGTH, 0);
	feed(mad);
	expect_ack(1, 65);
	give(message, 2, 3);
	expect_ack(3, 65);
	expect_message(RECEIVED, message);
}

static void plain_mads_pass_through(void)
{
	struct message *message = new_plain(REQUEST, 1);

	g_assert_cmpint(ibrmpp_feed(endpoint, &peer, message->bytes, 255, now), ==, -EINVAL);
	g_assert_cmpint(ibrmpp_feed(endpoint, &peer, message->bytes, 0, now), ==, -EINVAL);
	feed(message->bytes);
	expect_message(RECEIVED, message);
	/* In a class without RMPP, the place of the flags holds data. */
	message->bytes[AT_CLASS] = 0x04;
	message->bytes[AT_FLAGS] = 0xff;
	feed(message->bytes);
	expect_message(RECEIVED, message);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	add_test("/receiver/ack-points", acks_as_linux_does);
	add_test("/receiver/every-length", every_length_is_reassembled);
	add_test("/receiver/duplicate", a_duplicate_is_acked);
	add_test("/receiver/reverse", a_window_in_reverse);
	add_test("/receiver/beyond-window", a_segment_beyond_the_window_is_not_kept);
	add_test("/receiver/stray", only_a_first_segment_starts_a_transfer);
	add_test("/receiver/linger", a_finished_message_lingers);
	add_test("/receiver/total-time", a_trickle_is_aborted);
	add_test("/receiver/key", each_part_of_the_key_tells_transfers_apart);
	add_test("/receiver/faults", each_fault_gets_its_abort);
	add_test("/receiver/aborted", the_sender_may_abort);
	add_test("/receiver/other-version", an_abort_of_another_version_is_not_answered);
	add_test("/receiver/unknown-length", the_length_may_be_unknown);
	add_test("/receiver/plain", plain_mads_pass_through);
	return g_test_run();
}
