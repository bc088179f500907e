// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A program sends and cancels, and a peer acknowledges and answers as it likes. */
#include "tests/fuzz/rmpp-driver.h"

/* The message has an allocation of its exact size, so that ASan sees any read past it. */
static void send_message(struct driver *driver, const struct exchange *exchange, uint32_t segments,
			 uint32_t rest, uint8_t bits)
{
	struct ibrmpp_send_options options = { driver, bits & 1 ? 1000 : 0, bits >> 2 & 3 };
	size_t header = header_of(exchange->class);
	size_t length = header + segments % 140 * (IBRMPP_MAD_SIZE - header) + rest % 256;
	uint8_t *message = malloc(length);

	require(message);
	memcpy(message, pattern, length);
	fill_headers(message, exchange);
	message[AT_FLAGS] = bits & 2 ? 0 : ACTIVE;
	if (!ibrmpp_send(driver->endpoint, &exchange->peer, message, length, &options, driver->now))
		driver->unfinished++;
	free(message);
}

static void move(struct driver *driver, uint8_t bits)
{
	struct exchange exchange = next_exchange(&driver->input);
	uint32_t number = next_number(&driver->input), amount = next_number(&driver->input);
	uint8_t headers[IBRMPP_MAD_SIZE], mad[IBRMPP_MAD_SIZE];

	fill_headers(headers, &exchange);
	switch (bits % 8) {
	case 0:
	case 1:
		send_message(driver, &exchange, number, amount, bits >> 3);
		break;
	case 2:
		ibrmpp_cancel(driver->endpoint, &exchange.peer, headers);
		break;
	case 3:
		exchange.method = RESPONSE;
		feed_data(driver, &exchange, number, bits >> 3,
			  number == 1 && bits & 64 ? 0 : 220 - amount);
		break;
	default:
		fill_reply(mad, headers, ACK, 0, number, amount);
		feed(driver, &exchange, mad);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return drive(data, size, move);
}
