// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * A client fetches a table from a server with libibrmpp, over a wire that loses packets. Both are
 * in this process, so it needs no fabric.
 *
 *	cc rmpp-pair.c $(pkg-config --cflags --libs libibrmpp)
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <ibrmpp.h>

#define SA_HEADER 56
#define TABLE_SIZE 50000
#define LOSE_EVERY 50

/* Places in a MAD. */
#define METHOD 3
#define RMPP_FLAGS 26

struct node {
	struct ibrmpp_endpoint *endpoint;
	struct ibrmpp_address address;
};

static struct node client = { .address = { .qpn = 1, .lid = 2 } };
static struct node server = { .address = { .qpn = 1, .lid = 1 } };
static uint8_t table[TABLE_SIZE];
static uint64_t now; /* a real program reads CLOCK_MONOTONIC, in milliseconds */
static unsigned int packets;

static void check(int error, const char *what)
{
	if (error < 0) {
		fprintf(stderr, "%s: %s\n", what, strerror(-error));
		exit(EXIT_FAILURE);
	}
}

/* Where a real program calls umad_send() at one end and umad_recv() at the other. */
static int carry(struct node *from, struct node *to)
{
	struct ibrmpp_packet packet;
	int count = 0;

	for (; ibrmpp_take_packet(from->endpoint, &packet, now); count++)
		if (++packets % LOSE_EVERY)
			ibrmpp_feed(to->endpoint, &from->address, packet.mad, IBRMPP_MAD_SIZE, now);
	return count;
}

static void ask(void)
{
	/* Base version, the SA's class and version, and GetTable. It fits one MAD, so no RMPP. */
	uint8_t request[SA_HEADER] = { 1, 0x03, 2, 0x12 };
	struct ibrmpp_send_options options = { .response_time = 1000, .retries = 3 };

	check(ibrmpp_send(client.endpoint, &server.address, request, sizeof(request), &options,
			  now),
	      "request");
}

static void serve(void)
{
	static uint8_t response[SA_HEADER + TABLE_SIZE];
	struct ibrmpp_event event;

	while (ibrmpp_take_event(server.endpoint, &event)) {
		if (event.type == IBRMPP_EVENT_RECEIVED) {
			memcpy(response, event.message, SA_HEADER);
			response[METHOD] |= 0x80;
			response[RMPP_FLAGS] = 1; /* Active; the library fills in the rest */
			memcpy(response + SA_HEADER, table, TABLE_SIZE);
			check(ibrmpp_send(server.endpoint, &event.peer, response, sizeof(response),
					  NULL, now),
			      "response");
		}
		free(event.message);
	}
}

/* Where a real program calls poll(), with the deadline as its time-out. */
static void wait_for_deadline(void)
{
	uint64_t first = ibrmpp_deadline(client.endpoint),
		 second = ibrmpp_deadline(server.endpoint);

	now = first < second ? first : second;
	ibrmpp_expire(client.endpoint, now);
	ibrmpp_expire(server.endpoint, now);
}

int main(void)
{
	struct ibrmpp_event event;
	int intact;

	for (size_t i = 0; i < TABLE_SIZE; i++)
		table[i] = i % 251;
	check(ibrmpp_endpoint_new(&client.endpoint), "client");
	check(ibrmpp_endpoint_new(&server.endpoint), "server");

	ask();
	while (!ibrmpp_take_event(client.endpoint, &event)) {
		int carried = carry(&client, &server);

		serve();
		if (!(carried + carry(&server, &client)))
			wait_for_deadline();
	}
	check(event.error, "table");

	intact = event.length == SA_HEADER + TABLE_SIZE &&
		 !memcmp((uint8_t *)event.message + SA_HEADER, table, TABLE_SIZE);
	printf("%zu bytes in %d segments, %s; %u of %u packets lost\n", event.length - SA_HEADER,
	       ibrmpp_segment_count(event.message, event.length), intact ? "intact" : "damaged",
	       packets / LOSE_EVERY, packets);
	free(event.message);
	ibrmpp_endpoint_free(client.endpoint);
	ibrmpp_endpoint_free(server.endpoint);
	return intact ? EXIT_SUCCESS : EXIT_FAILURE;
}
