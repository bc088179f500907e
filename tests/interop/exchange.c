// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Runs in the guest: every kind of transfer between libibrmpp and Linux, until one goes wrong. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/interop/rig.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define NONE (-2) /* as a response's length: there is none */
#define WINDOW 64
#define PROMPT_ANSWERS 300 /* it is a race, and seldom lost */

static uint32_t next_tid = 1;
static unsigned long exchanges;

static void ours_send(struct rig *rig, const struct ibrmpp_address *to,
		      const struct message *message, uint32_t response_time, uint32_t retries)
{
	struct ibrmpp_send_options options = { .response_time = response_time, .retries = retries };

	REQUIRE(ibrmpp_umad_send(rig->ours, to, message->bytes, message->length, &options) == 0);
	REQUIRE(ibrmpp_umad_transmit_error(rig->ours) == 0);
}

static void linux_answers(struct rig *rig, const struct message *request, int length)
{
	struct message response = message_new(rig, METHOD_TO_LINUX | METHOD_RESPONSE,
					      message_tid(request->bytes), length);

	linux_send(rig, &response, 0);
	ours_expect(rig, IBRMPP_EVENT_RESPONSE, &response);
	free(response.bytes);
}

/* Lets our side deal with what Linux has sent, from which no event may come. */
static void settle(struct rig *rig, int time)
{
	struct ibrmpp_event event;

	REQUIRE(ibrmpp_umad_wait(rig->ours, &event, time) == 0);
}

static void we_begin(struct rig *rig, int request_length, int response_length)
{
	struct message request = message_new(rig, METHOD_TO_LINUX, next_tid++, request_length);

	ours_send(rig, &rig->self, &request, response_length == NONE ? 0 : PATIENCE, 0);
	linux_expect(rig, &request);
	if (response_length == PLAIN)
		settle(rig, 50); /* see CAVEATS in ibrmpp-umad(3) */
	if (response_length != NONE)
		linux_answers(rig, &request, response_length);
	REQUIRE(ibrmpp_umad_flush(rig->ours, PATIENCE) == 0);
	free(request.bytes);
}

static void linux_begins(struct rig *rig, int request_length, int response_length)
{
	struct message request = message_new(rig, METHOD_TO_US, next_tid++, request_length);
	struct ibrmpp_address peer;

	linux_send(rig, &request, response_length == NONE ? 0 : PATIENCE);
	peer = ours_expect(rig, IBRMPP_EVENT_RECEIVED, &request);
	if (response_length != NONE) {
		struct message response = message_new(rig, METHOD_TO_US | METHOD_RESPONSE,
						      message_tid(request.bytes), response_length);

		ours_send(rig, &peer, &response, 0, 0);
		linux_expect(rig, &response);
		REQUIRE(ibrmpp_umad_flush(rig->ours, PATIENCE) == 0);
		free(response.bytes);
	}
	free(request.bytes);
}

static void both_ways(struct rig *rig, int request_length, int response_length)
{
	printf("case: class %#x, request %d, response %d\n", rig->mgmt_class, request_length,
	       response_length);
	we_begin(rig, request_length, response_length);
	linux_begins(rig, request_length, response_length);
	exchanges += 2;
}

/* Linux refuses a plain request's next try while it still holds the one before. */
static void retry(struct rig *rig)
{
	struct message request = message_new(rig, METHOD_TO_LINUX, next_tid++, PLAIN);

	printf("case: class %#x, retries\n", rig->mgmt_class);
	ours_send(rig, &rig->self, &request, 1000, 3);
	for (int try = 0; try < 4; try++)
		linux_expect(rig, &request);
	linux_answers(rig, &request, PLAIN);
	free(request.bytes);
	exchanges++;
}

/* Linux refuses a plain response while our ACK of the request has not quite left. */
static void prompt_answers(struct rig *rig)
{
	printf("case: class %#x, prompt answers\n", rig->mgmt_class);
	for (int i = 0; i < PROMPT_ANSWERS; i++, exchanges++)
		linux_begins(rig, 1, PLAIN);
}

/* Linux must stop at our STOP, and have nothing more to say. */
static void refusal(struct rig *rig)
{
	struct ibrmpp_endpoint *endpoint = ibrmpp_umad_endpoint(rig->ours);
	struct message request = message_new(rig, METHOD_TO_US, next_tid++, 8192);
	struct ibrmpp_event event;

	printf("case: class %#x, beyond the size limit\n", rig->mgmt_class);
	REQUIRE(ibrmpp_set_limit(endpoint, IBRMPP_LIMIT_MESSAGE_SIZE, 4096) == 0);
	linux_send(rig, &request, 0);
	REQUIRE(ibrmpp_umad_wait(rig->ours, &event, PATIENCE) == 1);
	REQUIRE(event.type == IBRMPP_EVENT_RECEIVE_FAILED && event.error == -EMSGSIZE);
	/* Linux would refuse this TID if it were still sending. */
	free(request.bytes);
	request = message_new(rig, METHOD_TO_US, next_tid - 1, PLAIN);
	settle(rig, 200);
	linux_send(rig, &request, 0);
	ours_expect(rig, IBRMPP_EVENT_RECEIVED, &request);
	free(request.bytes);
	exchanges++;
}

static unsigned long run_class(uint8_t mgmt_class)
{
	const int header = ibrmpp_header_size(mgmt_class);
	const int one = IBRMPP_MAD_SIZE - header;
	const int window = WINDOW * one;
	const int lengths[] = {
		0,	 1,	  one - 1, one,		 one + 1,	   0x118 - header, 0x118,
		2 * one, 3 * one, window,  window + one, window + one + 1, 5 * window + 7
	};
	struct rig rig;

	rig_open(&rig, mgmt_class);
	prompt_answers(&rig);
	for (size_t i = 0; i < COUNT(lengths); i++) {
		both_ways(&rig, lengths[i], NONE);
		both_ways(&rig, PLAIN, lengths[i]);
		both_ways(&rig, lengths[i], lengths[i]);
		both_ways(&rig, lengths[i], lengths[COUNT(lengths) - 1 - i]);
		both_ways(&rig, lengths[i], PLAIN);
	}
	both_ways(&rig, PLAIN, PLAIN);
	retry(&rig);
	refusal(&rig);
	rig_close(&rig);
	return rig.segments;
}

int main(void)
{
	/* SA, DevMgt, DevAdm, BIS, and both ends of the vendor range */
	const uint8_t classes[] = { 0x03, 0x06, 0x10, 0x12, 0x30, 0x4f };
	unsigned long segments = 0;

	setvbuf(stdout, NULL, _IOLBF, 0);
	for (size_t i = 0; i < COUNT(classes); i++)
		segments += run_class(classes[i]);
	printf("PASS: %lu exchanges, %lu segments from Linux equal to ours\n", exchanges, segments);
	return EXIT_SUCCESS;
}
