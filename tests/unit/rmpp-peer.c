// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tests/unit/rmpp-peer.h"

struct ibrmpp_endpoint *endpoint;
struct ibrmpp_address peer;
uint64_t now;
struct ibrmpp_packet packet;
struct ibrmpp_event event;

static void run(gconstpointer test)
{
	g_assert_cmpint(ibrmpp_endpoint_new(&endpoint), ==, 0);
	peer = (struct ibrmpp_address){ .qpn = 1, .lid = 7, .route = "the way back" };
	now = 1000;
	((void (*)(void))test)();
	expect_quiet();
	ibrmpp_endpoint_free(endpoint);
}

void add_test(const char *path, void (*test)(void))
{
	g_test_add_data_func(path, (gconstpointer)test, run);
}

void set_limit(enum ibrmpp_limit limit, uint64_t value)
{
	g_assert_cmpint(ibrmpp_set_limit(endpoint, limit, value), ==, 0);
	g_assert_cmpuint(ibrmpp_get_limit(endpoint, limit), ==, value);
}

static struct message *allocate(uint8_t method, uint32_t tid, size_t length)
{
	struct message *message = g_malloc(sizeof(*message) + length);

	message->length = length;
	fill_message(message->bytes, length, SA, method, tid);
	g_test_queue_free(message);
	return message;
}

struct message *new_message(uint8_t method, uint32_t tid, uint32_t segments)
{
	return allocate(method, tid, 56 + (segments - 1) * 200 + 24);
}

struct message *new_plain(uint8_t method, uint32_t tid)
{
	struct message *message = allocate(method, tid, IBRMPP_MAD_SIZE);

	message->bytes[AT_FLAGS] = 0;
	return message;
}

int try_send(const struct message *message, uint32_t response_time, uint32_t retries)
{
	struct ibrmpp_send_options options = { (void *)message, response_time, retries };

	return ibrmpp_send(endpoint, &peer, message->bytes, message->length, &options, now);
}

int feed(const uint8_t *mad)
{
	return ibrmpp_feed(endpoint, &peer, mad, IBRMPP_MAD_SIZE, now);
}

int feed_segment(const struct message *message, uint32_t number)
{
	uint8_t mad[IBRMPP_MAD_SIZE];

	g_assert_cmpint(ibrmpp_segment(mad, message->bytes, message->length, number), >=, 0);
	return feed(mad);
}

int feed_reply(const struct message *to, uint8_t type, uint8_t status, uint32_t segment,
	       uint32_t window)
{
	uint8_t mad[IBRMPP_MAD_SIZE];

	fill_reply(mad, to->bytes, type, status, segment, window);
	return feed(mad);
}

bool take_packet(void)
{
	memset(&packet, 0xa5, sizeof(packet));
	return ibrmpp_take_packet(endpoint, &packet, now);
}

bool take_event(void)
{
	free(event.message);
	event.message = NULL;
	return ibrmpp_take_event(endpoint, &event);
}

void pass(uint64_t time)
{
	now += time;
	if (ibrmpp_deadline(endpoint) <= now)
		ibrmpp_expire(endpoint, now);
}
