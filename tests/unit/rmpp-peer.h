/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* One endpoint under test, and the moves of a peer that the test plays packet by packet. */
#ifndef TESTS_UNIT_RMPP_PEER_H
#define TESTS_UNIT_RMPP_PEER_H

#include <errno.h>
#include <glib.h>

#include "tests/unit/rmpp-wire.h"

struct message {
	size_t length;
	uint8_t bytes[];
};

extern struct ibrmpp_endpoint *endpoint;
extern struct ibrmpp_address peer;
extern uint64_t now;
/* The last that were taken. The event's message lasts until the next event is taken. */
extern struct ibrmpp_packet packet;
extern struct ibrmpp_event event;

/* Adds a test that gets a fresh endpoint, and has to leave no packet or event untaken. */
void add_test(const char *path, void (*test)(void));
void set_limit(enum ibrmpp_limit limit, uint64_t value);

/* An SA message whose last segment has 24 bytes. It is freed after the test. */
struct message *new_message(uint8_t method, uint32_t tid, uint32_t segments);
/* A single MAD without RMPP. */
struct message *new_plain(uint8_t method, uint32_t tid);

int try_send(const struct message *message, uint32_t response_time, uint32_t retries);
int feed(const uint8_t *mad);
int feed_segment(const struct message *message, uint32_t number);
int feed_reply(const struct message *to, uint8_t type, uint8_t status, uint32_t segment,
	       uint32_t window);
bool take_packet(void);
bool take_event(void);
/* Moves the clock, and expires only if the endpoint's deadline asks for it. */
void pass(uint64_t time);

/* These are macros so that a failure names the test's line. */
#define start(message, response_time, retries) \
	g_assert_cmpint(try_send(message, response_time, retries), ==, 0)

#define give(message, first, last)                      \
	for (uint32_t n_ = (first); n_ <= (last); n_++) \
	g_assert_cmpint(feed_segment(message, n_), >=, 0)

#define give_ack(message, segment, window) \
	g_assert_cmpint(feed_reply(message, ACK, 0, segment, window), >=, 0)

#define expect_quiet()                         \
	do {                                   \
		g_assert_false(take_packet()); \
		g_assert_false(take_event());  \
	} while (0)

#define expect_packet(type, status)                                  \
	do {                                                         \
		g_assert_true(take_packet());                        \
		g_assert_cmpuint(packet.mad[AT_VERSION], ==, 1);     \
		g_assert_cmpuint(packet.mad[AT_TYPE], ==, type);     \
		g_assert_true(packet.mad[AT_FLAGS] & ACTIVE);        \
		g_assert_cmpuint(packet.mad[AT_STATUS], ==, status); \
	} while (0)

#define expect_ack(segment, window)                                           \
	do {                                                                  \
		expect_packet(ACK, 0);                                        \
		g_assert_cmpuint(get32(packet.mad, AT_SEGMENT), ==, segment); \
		g_assert_cmpuint(get32(packet.mad, AT_WINDOW), ==, window);   \
	} while (0)

#define expect_segments(message, first, last)                                        \
	for (uint32_t n_ = (first); n_ <= (last); n_++) {                            \
		uint8_t mad_[IBRMPP_MAD_SIZE];                                       \
		ibrmpp_segment(mad_, (message)->bytes, (message)->length, n_);       \
		expect_packet(DATA, 0);                                              \
		g_assert_cmpuint(get32(packet.mad, AT_SEGMENT), ==, n_);             \
		g_assert_cmpmem(packet.mad, IBRMPP_MAD_SIZE, mad_, IBRMPP_MAD_SIZE); \
	}

#define expect_message(kind, expected)                                                       \
	do {                                                                                 \
		g_assert_true(take_event());                                                 \
		g_assert_cmpint(event.type, ==, IBRMPP_EVENT_##kind);                        \
		g_assert_cmpint(event.error, ==, 0);                                         \
		g_assert_cmpuint(event.length, ==, (expected)->length);                      \
		g_assert_true(same_message(event.message, (expected)->bytes, event.length)); \
	} while (0)

#define expect_failure(kind, code, why)                               \
	do {                                                          \
		g_assert_true(take_event());                          \
		g_assert_cmpint(event.type, ==, IBRMPP_EVENT_##kind); \
		g_assert_cmpint(event.error, ==, -(code));            \
		g_assert_cmpint(event.status, ==, why);               \
	} while (0)

#endif
