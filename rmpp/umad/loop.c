// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Drives the endpoint: its clock, its sends and its events. */
#include <errno.h>
#include <infiniband/umad_types.h>
#include <stdlib.h>
#include <time.h>

#include "rmpp/umad/transport.h"

#define LONGEST_POLL 60000 /* umad2sim counts microseconds in 32 bits */
#define READS_AT_ONCE 256 /* so that a flood does not put time-outs off */

uint64_t ibrmpp_umad_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int ibrmpp_umad_send(struct ibrmpp_umad *transport, const struct ibrmpp_address *to,
		     const void *message, size_t length, const struct ibrmpp_send_options *options)
{
	const uint8_t *bytes = message;
	int error;

	if (length < sizeof(struct umad_hdr) ||
	    bytes[offsetof(struct umad_hdr, mgmt_class)] != transport->mgmt_class)
		return -EINVAL;
	error = ibrmpp_send(transport->endpoint, to, message, length, options, ibrmpp_umad_now());
	if (error < 0)
		return error;
	transport->sends++;
	tg_wire_transmit(transport);
	return 0;
}

static int take_event(struct ibrmpp_umad *transport, struct ibrmpp_event *event)
{
	tg_wire_transmit(transport);
	if (ibrmpp_take_event(transport->endpoint, event) <= 0)
		return 0;
	if (transport->sends && event->type != IBRMPP_EVENT_RECEIVED &&
	    event->type != IBRMPP_EVENT_RECEIVE_FAILED)
		transport->sends--;
	return 1;
}

int ibrmpp_umad_take_event(struct ibrmpp_umad *transport, struct ibrmpp_event *event)
{
	uint64_t now = ibrmpp_umad_now();

	if (ibrmpp_deadline(transport->endpoint) <= now)
		ibrmpp_expire(transport->endpoint, now);
	return take_event(transport, event);
}

static int poll_time(const struct ibrmpp_umad *transport, uint64_t end)
{
	uint64_t deadline = ibrmpp_deadline(transport->endpoint);
	uint64_t now = ibrmpp_umad_now();

	if (deadline > end)
		deadline = end;
	if (deadline <= now)
		return 0;
	return deadline - now > LONGEST_POLL ? LONGEST_POLL : (int)(deadline - now);
}

/* What has arrived is read before time-outs are judged, as the caller may have been away. */
static int wait_until(struct ibrmpp_umad *transport, struct ibrmpp_event *event, uint64_t end)
{
	while (!take_event(transport, event)) {
		int received = tg_wire_receive(transport, poll_time(transport, end));

		if (received < 0)
			return received;
		if (received && ++transport->reads % READS_AT_ONCE)
			continue;
		if (ibrmpp_umad_take_event(transport, event))
			break;
		if (ibrmpp_umad_now() >= end)
			return 0;
	}
	return 1;
}

static uint64_t end_of(int timeout)
{
	return timeout < 0 ? IBRMPP_NEVER : ibrmpp_umad_now() + timeout;
}

int ibrmpp_umad_wait(struct ibrmpp_umad *transport, struct ibrmpp_event *event, int timeout)
{
	return wait_until(transport, event, end_of(timeout));
}

int ibrmpp_umad_flush(struct ibrmpp_umad *transport, int timeout)
{
	uint64_t end = end_of(timeout);
	int error = 0;

	tg_wire_transmit(transport);
	while (transport->sends) {
		struct ibrmpp_event event;
		int result = wait_until(transport, &event, end);

		if (result <= 0)
			return result ? result : -ETIMEDOUT;
		free(event.message);
		if (event.type == IBRMPP_EVENT_FAILED && !error)
			error = event.error;
		if (event.type == IBRMPP_EVENT_RECEIVED && transport->sends &&
		    ibrmpp_umad_now() > end)
			return -ETIMEDOUT;
	}
	return error;
}
