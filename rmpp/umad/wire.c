// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Single MADs, to and from the port. The endpoint keeps all time-outs, but Linux has a say:
 *
 * - It delivers a response without the Active flag only while it holds a send of that TID. It
 *   holds a send for its time-out, or until anything with the response bit comes, an ACK too.
 * - It refuses a request without the Active flag while it holds one of that TID.
 * - It refuses a response without the flag until our ACK of its request has left the port.
 * - It hands a send back, with a status, when the time-out ends.
 */
#include <endian.h>
#include <errno.h>
#include <infiniband/umad_types.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "rmpp/umad/transport.h"

#define UMAD2SIM_DELIVERS 224
#define RMPP_TYPE_ACK 2
#define FIRST_PAUSE_US 50
#define LAST_PAUSE_US 51200 /* doubling up to this makes 0.1 s in all */

/* Room for libibumad's header, whose size is known only at run time, and one MAD. */
union buffer {
	ib_user_mad_t umad;
	uint64_t words[(sizeof(ib_user_mad_t) + IBRMPP_MAD_SIZE) / sizeof(uint64_t)];
};

static struct umad_rmpp_packet headers(const uint8_t mad[IBRMPP_MAD_SIZE])
{
	struct umad_rmpp_packet copy;

	memcpy(&copy, mad, sizeof(copy));
	return copy;
}

static uint32_t low_tid(const uint8_t mad[IBRMPP_MAD_SIZE])
{
	return be64toh(headers(mad).mad_hdr.tid);
}

static bool is_response(const uint8_t mad[IBRMPP_MAD_SIZE])
{
	return headers(mad).mad_hdr.method & UMAD_METHOD_RESP_MASK;
}

static void record(struct ibrmpp_umad *transport, const uint8_t mad[IBRMPP_MAD_SIZE],
		   const struct ibrmpp_address *peer, bool outgoing)
{
	struct ibrmpp_umad_path path;

	ibrmpp_umad_read_address(&path, peer);
	tg_capture_add(&transport->capture, mad, &path, outgoing);
}

static bool is_turnaround(const uint8_t mad[IBRMPP_MAD_SIZE])
{
	struct umad_rmpp_hdr rmpp = headers(mad).rmpp_hdr;

	return ibrmpp_is_active(mad, IBRMPP_MAD_SIZE) && rmpp.rmpp_type == RMPP_TYPE_ACK &&
	       !rmpp.seg_num;
}

/* The last ACK has used up the hold on the last segment, so the turnaround is held anew. */
static int hold_time(struct ibrmpp_umad *transport, const struct ibrmpp_packet *packet)
{
	uint32_t time = packet->response_time;

	if (time > transport->response_time)
		transport->response_time = time;
	else if (!time && is_turnaround(packet->mad))
		time = transport->response_time;
	return time > INT_MAX ? INT_MAX : (int)time;
}

static int write_packet(struct ibrmpp_umad *transport, const struct ibrmpp_packet *packet)
{
	union buffer buffer = { .words = { 0 } };

	tg_address_to_umad(&buffer.umad.addr, &packet->to);
	memcpy(umad_get_mad(&buffer), packet->mad, IBRMPP_MAD_SIZE);
	errno = 0;
	if (umad_send(transport->port_id, transport->agent_id, &buffer, IBRMPP_MAD_SIZE,
		      hold_time(transport, packet), 0) < 0)
		return errno ? -errno : -EIO;
	record(transport, packet->mad, &packet->to, true);
	return 0;
}

/* A try that was never let through was refused for another reason, such as its address. */
static void drop_stale(struct ibrmpp_umad *transport)
{
	for (struct tg_parked **link = &transport->parked, *parked; (parked = *link);) {
		if (parked->until > ibrmpp_umad_now()) {
			link = &parked->next;
			continue;
		}
		transport->transmit_error = -EINVAL;
		*link = parked->next;
		free(parked);
	}
}

static struct tg_parked *unpark(struct ibrmpp_umad *transport, const uint8_t mad[IBRMPP_MAD_SIZE])
{
	drop_stale(transport);
	for (struct tg_parked **link = &transport->parked, *parked; (parked = *link);
	     link = &parked->next) {
		if (low_tid(parked->packet.mad) == low_tid(mad)) {
			*link = parked->next;
			return parked;
		}
	}
	return NULL;
}

static bool park(struct ibrmpp_umad *transport, const struct ibrmpp_packet *packet)
{
	struct tg_parked *parked = malloc(sizeof(*parked));

	if (!parked)
		return false;
	*parked = (struct tg_parked){ transport->parked, *packet,
				      ibrmpp_umad_now() + packet->response_time };
	transport->parked = parked;
	return true;
}

void tg_wire_clear(struct ibrmpp_umad *transport)
{
	while (transport->parked) {
		struct tg_parked *parked = transport->parked;

		transport->parked = parked->next;
		free(parked);
	}
}

/* Nothing announces that the ACK has left, which takes microseconds. */
static int write_after_ack(struct ibrmpp_umad *transport, const struct ibrmpp_packet *packet)
{
	int error = -EINVAL;

	for (useconds_t time = FIRST_PAUSE_US; error == -EINVAL && time <= LAST_PAUSE_US;
	     time *= 2) {
		usleep(time);
		error = write_packet(transport, packet);
	}
	return error;
}

static void transmit(struct ibrmpp_umad *transport, const struct ibrmpp_packet *packet)
{
	bool plain = !ibrmpp_is_active(packet->mad, IBRMPP_MAD_SIZE);
	bool may_collide = plain && packet->response_time;
	int error = write_packet(transport, packet);

	if (error == -EINVAL && plain && is_response(packet->mad))
		error = write_after_ack(transport, packet);
	if (may_collide)
		free(unpark(transport, packet->mad));
	if (error && !(error == -EINVAL && may_collide && park(transport, packet)))
		transport->transmit_error = error;
}

void tg_wire_transmit(struct ibrmpp_umad *transport)
{
	struct ibrmpp_packet packet;

	while (ibrmpp_take_packet(transport->endpoint, &packet, ibrmpp_umad_now()) > 0)
		transmit(transport, &packet);
}

int ibrmpp_umad_transmit_error(struct ibrmpp_umad *transport)
{
	int error;

	drop_stale(transport);
	error = transport->transmit_error;
	transport->transmit_error = 0;
	return error;
}

static void take_back(struct ibrmpp_umad *transport, const uint8_t mad[IBRMPP_MAD_SIZE])
{
	struct tg_parked *parked = unpark(transport, mad);

	if (parked)
		transmit(transport, &parked->packet);
	free(parked);
}

int ibrmpp_umad_feed(struct ibrmpp_umad *transport, const void *umad, int length)
{
	const ib_user_mad_t *header = umad;
	uint8_t mad[IBRMPP_MAD_SIZE] = { 0 };
	struct ibrmpp_address from;
	int error;

	if (length < (int)sizeof(struct umad_hdr) || length > IBRMPP_MAD_SIZE)
		return -ENOMSG;
	if (transport->truncated && length > UMAD2SIM_DELIVERS)
		length = UMAD2SIM_DELIVERS;
	memcpy(mad, (const uint8_t *)umad + umad_size(), length);
	if (headers(mad).mad_hdr.mgmt_class != transport->mgmt_class)
		return -ENOMSG;
	if (header->status) {
		take_back(transport, mad);
		return 0;
	}
	if (is_response(mad))
		free(unpark(transport, mad));
	tg_address_from_umad(&from, &header->addr);
	record(transport, mad, &from, false);
	error = ibrmpp_feed(transport->endpoint, &from, mad, sizeof(mad), ibrmpp_umad_now());
	tg_wire_transmit(transport);
	return error;
}

/* A long message for another agent of the port would stay at the head of its queue for ever. */
static int discard(struct ibrmpp_umad *transport, int length)
{
	void *umad = malloc(umad_size() + length);

	if (!umad)
		return -ENOMEM;
	umad_recv(transport->port_id, umad, &length, 0);
	free(umad);
	return 1;
}

int tg_wire_receive(struct ibrmpp_umad *transport, int timeout)
{
	union buffer buffer = { .words = { 0 } };
	int length = IBRMPP_MAD_SIZE;
	int result;

	errno = 0;
	result = umad_poll(transport->port_id, timeout);
	if (result == -ETIMEDOUT)
		return 0;
	if (result < 0 && errno == EINTR)
		return -EINTR;
	errno = 0;
	if (umad_recv(transport->port_id, &buffer, &length, 0) >= 0) {
		ibrmpp_umad_feed(transport, &buffer, length); /* a peer's fault is not the port's */
		return 1;
	}
	if (errno == ENOSPC)
		return discard(transport, length);
	if (errno == EAGAIN || errno == ETIMEDOUT)
		return 0;
	return errno ? -errno : -EIO;
}
