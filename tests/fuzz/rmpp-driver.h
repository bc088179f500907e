/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Drives an endpoint from a fuzzer's input, and checks what must hold whatever the peer does. */
#ifndef TESTS_FUZZ_RMPP_DRIVER_H
#define TESTS_FUZZ_RMPP_DRIVER_H

#include "tests/fuzz/input.h"
#include "tests/unit/rmpp-wire.h"

#define LONGEST (32 * 1024)

/*
 * Data depends only on its place in the message and is never 0, so a hole, a misplaced segment or
 * stale memory shows in any message that is delivered, and in any segment that is sent.
 */
static uint8_t pattern[2 * LONGEST];

struct driver {
	struct input input;
	struct ibrmpp_endpoint *endpoint;
	uint64_t now;
	int unfinished; /* sends that have had no event */
};

/* One of a few exchanges, and mostly the same, so that packets often meet a transfer. */
struct exchange {
	struct ibrmpp_address peer;
	uint8_t class, method;
	uint32_t tid;
};

static inline struct exchange next_exchange(struct input *input)
{
	static const uint8_t classes[] = { SA, SA, DEVICE, VENDOR };
	uint8_t bits = next_byte(input);

	if (~bits & 0x60)
		bits = 0;
	return (struct exchange){
		.peer = { .qpn = 1, .lid = 1 + (bits >> 7) },
		.class = classes[bits & 3],
		.method = bits & 4 ? RESPONSE : REQUEST,
		.tid = bits >> 3 & 3,
	};
}

static inline void fill_headers(uint8_t *mad, const struct exchange *exchange)
{
	fill_message(mad, header_of(exchange->class), exchange->class, exchange->method,
		     exchange->tid);
}

static inline void feed(struct driver *driver, const struct exchange *exchange, const uint8_t *mad)
{
	ibrmpp_feed(driver->endpoint, &exchange->peer, mad, IBRMPP_MAD_SIZE, driver->now);
}

static inline void feed_data(struct driver *driver, const struct exchange *exchange,
			     uint32_t number, uint8_t flags, uint32_t payload_length)
{
	size_t header = header_of(exchange->class), room = IBRMPP_MAD_SIZE - header;
	uint64_t offset = header + (number - 1ull) * room;
	uint8_t mad[IBRMPP_MAD_SIZE];

	fill_headers(mad, exchange);
	memcpy(mad + header, pattern + (offset < LONGEST ? offset : 0), room);
	put32(mad, AT_VERSION, 1 << 24 | DATA << 16 | flags << 8);
	put32(mad, AT_SEGMENT, number);
	put32(mad, AT_LENGTH, payload_length);
	feed(driver, exchange, mad);
}

/* Any RMPP header at all, but for good data, which feed_data() makes. */
static inline void feed_noise(struct driver *driver)
{
	struct exchange exchange = next_exchange(&driver->input);
	uint8_t mad[IBRMPP_MAD_SIZE] = { 0 };

	fill_headers(mad, &exchange);
	for (int at = AT_VERSION; at < AT_SEGMENT; at++)
		mad[at] ^= next_byte(&driver->input);
	mad[AT_VERSION] ^= 1;
	put32(mad, AT_SEGMENT, next_number(&driver->input));
	put32(mad, AT_LENGTH, next_number(&driver->input));
	if (mad[AT_VERSION] != 1 || mad[AT_TYPE] != DATA || mad[AT_STATUS])
		feed(driver, &exchange, mad);
}

static inline void check_packet(const uint8_t *mad)
{
	size_t header = header_of(mad[AT_CLASS]), room = IBRMPP_MAD_SIZE - header, data = 0;

	if (!(mad[AT_FLAGS] & ACTIVE))
		return;
	require(mad[AT_VERSION] == 1 && mad[AT_TYPE] >= DATA && mad[AT_TYPE] <= ABORT);
	if (mad[AT_TYPE] == DATA) {
		uint64_t offset = header + (get32(mad, AT_SEGMENT) - 1ull) * room;

		data = mad[AT_FLAGS] & LAST ? get32(mad, AT_LENGTH) + RMPP_END - header : room;
		require(data <= room && offset + data <= LONGEST);
		require(!memcmp(mad + header, pattern + offset, data));
	}
	for (size_t at = header + data; at < IBRMPP_MAD_SIZE; at++)
		require(!mad[at]);
}

static inline void check_event(struct driver *driver, const struct ibrmpp_event *event)
{
	const uint8_t *message = event->message;
	bool failed = event->type == IBRMPP_EVENT_RECEIVE_FAILED;
	bool ours = !failed && event->type != IBRMPP_EVENT_RECEIVED;

	require(event->user == (ours ? driver : NULL));
	require((event->error < 0) == (failed || event->type == IBRMPP_EVENT_FAILED));
	require(!message == failed);
	driver->unfinished -= ours;
	require(driver->unfinished >= 0);
	if (message && message[AT_FLAGS] & ACTIVE) {
		size_t header = header_of(message[AT_CLASS]);

		require(event->length >= header && event->length <= LONGEST);
		require(!memcmp(message + header, pattern + header, event->length - header));
	}
}

static inline void take(struct driver *driver, unsigned int packets, unsigned int events)
{
	struct ibrmpp_packet packet;
	struct ibrmpp_event event;

	while (packets-- && ibrmpp_take_packet(driver->endpoint, &packet, driver->now))
		check_packet(packet.mad);
	while (events-- && ibrmpp_take_event(driver->endpoint, &event)) {
		check_event(driver, &event);
		free(event.message);
	}
}

static inline void change_limit(struct driver *driver)
{
	enum ibrmpp_limit limit = next_byte(&driver->input) % 9;
	uint64_t value = next_byte(&driver->input);

	if (limit == IBRMPP_LIMIT_MESSAGE_SIZE || limit >= IBRMPP_LIMIT_ACK_TIME ||
	    limit == IBRMPP_LIMIT_MEMORY)
		value *= LONGEST / 256;
	ibrmpp_set_limit(driver->endpoint, limit, value);
}

static inline void common_move(struct driver *driver, uint8_t move)
{
	switch (move % 4) {
	case 0:
		feed_noise(driver);
		break;
	case 1:
		take(driver, next_byte(&driver->input), move >> 2);
		break;
	case 2:
		driver->now += next_byte(&driver->input) * 200;
		ibrmpp_expire(driver->endpoint, driver->now);
		break;
	default:
		change_limit(driver);
	}
}

/* Left alone, every transfer ends, and gives back its place and its memory. */
static inline void finish(struct driver *driver)
{
	static uint8_t whole[LONGEST];
	const struct exchange exchange = { .class = SA, .method = REQUEST };
	struct ibrmpp_endpoint *endpoint = driver->endpoint;

	take(driver, -1, -1);
	for (int rounds = 0; ibrmpp_deadline(endpoint) != IBRMPP_NEVER; rounds++) {
		require(rounds < 100000);
		if (driver->now < ibrmpp_deadline(endpoint))
			driver->now = ibrmpp_deadline(endpoint);
		ibrmpp_expire(endpoint, driver->now);
		take(driver, -1, -1);
	}
	require(!driver->unfinished);
	ibrmpp_set_limit(endpoint, IBRMPP_LIMIT_MESSAGE_SIZE, LONGEST);
	ibrmpp_set_limit(endpoint, IBRMPP_LIMIT_MEMORY, LONGEST);
	ibrmpp_set_limit(endpoint, IBRMPP_LIMIT_TRANSFERS, 1);
	fill_headers(whole, &exchange);
	require(!ibrmpp_send(endpoint, &exchange.peer, whole, LONGEST, NULL, driver->now));
}

static inline int drive(const uint8_t *data, size_t size,
			void (*own_move)(struct driver *, uint8_t))
{
	struct driver driver = { .input = { data, size } };

	if (!pattern[0])
		for (size_t i = 0; i < sizeof(pattern); i++)
			pattern[i] = 1 + (i + i / 251) % 255;
	require(!ibrmpp_endpoint_new(&driver.endpoint));
	ibrmpp_set_limit(driver.endpoint, IBRMPP_LIMIT_MESSAGE_SIZE, LONGEST);
	while (driver.input.size) {
		uint8_t move = next_byte(&driver.input);

		(move & 1 ? common_move : own_move)(&driver, move >> 1);
	}
	/* The other half of the inputs free an endpoint that is busy. */
	if (size % 2)
		finish(&driver);
	take(&driver, 0, size % 8);
	ibrmpp_endpoint_free(driver.endpoint);
	return 0;
}

#endif
