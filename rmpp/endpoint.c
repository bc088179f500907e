// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* An endpoint's limits and clock, and the sorting of what arrives. */
#include <errno.h>
#include <stdlib.h>

#include "rmpp/transfer.h"

#define MIB (1ull << 20)

static const struct {
	uint64_t preset, least, most;
} limits[LIMITS] = {
	[IBRMPP_LIMIT_MESSAGE_SIZE] = { 64 * MIB, IBRMPP_MAD_SIZE, INT32_MAX },
	[IBRMPP_LIMIT_TRANSFERS] = { 1024, 1, 1 << 20 },
	[IBRMPP_LIMIT_MEMORY] = { 256 * MIB, IBRMPP_MAD_SIZE, SIZE_MAX / 2 },
	[IBRMPP_LIMIT_WINDOW] = { MAX_WINDOW, 1, MAX_WINDOW },
	[IBRMPP_LIMIT_RETRIES] = { 7, 0, INT32_MAX },
	[IBRMPP_LIMIT_ACK_TIME] = { 2000, 1, UINT32_MAX },
	[IBRMPP_LIMIT_TOTAL_TIME] = { 40000, 1, UINT32_MAX },
	[IBRMPP_LIMIT_LINGER_TIME] = { 10000, 0, UINT32_MAX },
};

int ibrmpp_endpoint_new(struct ibrmpp_endpoint **endpoint)
{
	struct ibrmpp_endpoint *fresh = calloc(1, sizeof(*fresh));

	if (!fresh)
		return -ENOMEM;
	for (unsigned int i = 0; i < LIMITS; i++)
		fresh->limits[i] = limits[i].preset;
	for (unsigned int i = 0; i < BUCKETS; i++)
		link_init(&fresh->buckets[i]);
	link_init(&fresh->moving);
	link_init(&fresh->lingering);
	link_init(&fresh->turns);
	link_init(&fresh->events);
	fresh->deadline = IBRMPP_NEVER;
	*endpoint = fresh;
	return 0;
}

void ibrmpp_endpoint_free(struct ibrmpp_endpoint *endpoint)
{
	struct ibrmpp_event event;

	if (!endpoint)
		return;
	while (!is_alone(&endpoint->moving))
		rmpp_close(endpoint, TRANSFER_OF(endpoint->moving.next, in_phase));
	while (!is_alone(&endpoint->lingering))
		rmpp_close(endpoint, TRANSFER_OF(endpoint->lingering.next, in_phase));
	while (ibrmpp_take_event(endpoint, &event))
		free(event.message);
	free(endpoint);
}

int ibrmpp_set_limit(struct ibrmpp_endpoint *endpoint, enum ibrmpp_limit limit, uint64_t value)
{
	if ((unsigned int)limit >= LIMITS)
		return -EINVAL;
	if (value < limits[limit].least || value > limits[limit].most)
		return -ERANGE;
	endpoint->limits[limit] = value;
	return 0;
}

uint64_t ibrmpp_get_limit(const struct ibrmpp_endpoint *endpoint, enum ibrmpp_limit limit)
{
	return (unsigned int)limit < LIMITS ? endpoint->limits[limit] : 0;
}

/* The transfer that a packet of an unknown kind, or a STOP or an ABORT, is about. */
static struct transfer *find_either(struct ibrmpp_endpoint *endpoint,
				    const struct ibrmpp_address *from, const uint8_t *mad)
{
	struct transfer *transfer = rmpp_find(endpoint, from, mad, mad[AT_METHOD], RECEIVING);

	return transfer ? transfer :
			  rmpp_find(endpoint, from, mad, mad[AT_METHOD] ^ METHOD_RESPONSE,
				    SENDING | AWAITING);
}

static int feed_refusal(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *from,
			const uint8_t *mad)
{
	struct transfer *transfer = find_either(endpoint, from, mad);
	const uint8_t status = mad[AT_STATUS];

	if (mad[AT_TYPE] == TYPE_STOP ?
		    status != IBRMPP_STATUS_RESOURCES :
		    status < IBRMPP_STATUS_TOTAL_TIME || status > IBRMPP_STATUS_OTHER)
		return rmpp_reject(endpoint, from, mad, transfer, IBRMPP_STATUS_BAD_STATUS);
	if (transfer)
		rmpp_fail(endpoint, transfer, -ECONNABORTED, status);
	return 0;
}

static int feed_other_version(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *from,
			      const uint8_t *mad)
{
	struct transfer *transfer = find_either(endpoint, from, mad);

	if (mad[AT_TYPE] != TYPE_ABORT)
		return rmpp_reject(endpoint, from, mad, transfer, IBRMPP_STATUS_BAD_VERSION);
	/* Two versions would otherwise abort each other's ABORTs for ever. */
	return transfer ? rmpp_fail(endpoint, transfer, -EPROTO, IBRMPP_STATUS_BAD_VERSION) :
			  -EPROTO;
}

__attribute__((noinline)) static int feed_any(struct ibrmpp_endpoint *endpoint,
					      const struct ibrmpp_address *from, const uint8_t *mad,
					      uint64_t now)
{
	if (!ibrmpp_is_active(mad, IBRMPP_MAD_SIZE))
		return rmpp_feed_plain(endpoint, from, mad);
	if (mad[AT_VERSION] != RMPP_VERSION)
		return feed_other_version(endpoint, from, mad);

	switch (mad[AT_TYPE]) {
	case TYPE_DATA:
		return rmpp_feed_data(endpoint, from, mad, now);
	case TYPE_ACK:
		return rmpp_feed_ack(endpoint, from, mad, now);
	case TYPE_STOP:
	case TYPE_ABORT:
		return feed_refusal(endpoint, from, mad);
	default:
		return rmpp_reject(endpoint, from, mad, find_either(endpoint, from, mad),
				   IBRMPP_STATUS_BAD_TYPE);
	}
}

/* Nearly every segment is the next of the same message, and needs no ACK and no more memory. */
static inline bool is_routine(const struct transfer *transfer, const struct ibrmpp_address *from,
			      const uint8_t *mad)
{
	const uint32_t number = transfer->in.have + 1;

	return number < transfer->in.routine_until && get32(mad + AT_SEGMENT) == number &&
	       (get32(mad + AT_VERSION) & ~((0xffu & ~FLAG_MASK) << 8)) ==
		       rmpp_word(TYPE_DATA, FLAG_ACTIVE, 0) &&
	       !memcmp(mad, transfer->header, AT_TID + sizeof(uint64_t)) &&
	       from->lid == transfer->peer.lid && from->qpn == transfer->peer.qpn;
}

__attribute__((always_inline)) static inline void append(struct incoming *in, const uint8_t *mad,
							 const size_t header)
{
	const size_t room = IBRMPP_MAD_SIZE - header;

	memcpy(in->buffer.bytes + header + in->have++ * room, mad + header, room);
}

int ibrmpp_feed(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *from,
		const void *mad, size_t length, uint64_t now)
{
	struct transfer *recent = endpoint->recent;

	if (length != IBRMPP_MAD_SIZE)
		return -EINVAL;
	if (!recent || !is_routine(recent, from, mad))
		return feed_any(endpoint, from, mad, now);

	/* Spelled out, so that each copy has a constant size. */
	if (header_size(recent->header[AT_CLASS]) == SA_HEADER_SIZE)
		append(&recent->in, mad, SA_HEADER_SIZE);
	else if (header_size(recent->header[AT_CLASS]) == VENDOR_HEADER_SIZE)
		append(&recent->in, mad, VENDOR_HEADER_SIZE);
	else
		append(&recent->in, mad, DEVICE_HEADER_SIZE);
	return 0;
}

uint64_t ibrmpp_deadline(const struct ibrmpp_endpoint *endpoint)
{
	return endpoint->deadline;
}

static void expire(struct ibrmpp_endpoint *endpoint, struct transfer *transfer, uint64_t now)
{
	if (transfer->deadline > now) {
		rmpp_set_deadline(endpoint, transfer, transfer->deadline);
	} else if (transfer->phase == LINGERING) {
		rmpp_close(endpoint, transfer);
	} else if (transfer->phase != AWAITING && transfer->give_up <= now) {
		if (transfer->phase == RECEIVING || transfer->out.count)
			rmpp_abandon(endpoint, transfer, IBRMPP_STATUS_TOTAL_TIME);
		rmpp_fail(endpoint, transfer, -ETIMEDOUT, IBRMPP_STATUS_TOTAL_TIME);
	} else {
		rmpp_expire_send(endpoint, transfer, now);
	}
}

void ibrmpp_expire(struct ibrmpp_endpoint *endpoint, uint64_t now)
{
	struct link *lists[] = { &endpoint->moving, &endpoint->lingering };

	if (now < endpoint->deadline)
		return;
	endpoint->deadline = IBRMPP_NEVER;
	for (unsigned int i = 0; i < sizeof(lists) / sizeof(struct link *); i++) {
		for (struct link *link = lists[i]->next, *next; link != lists[i]; link = next) {
			next = link->next;
			expire(endpoint, TRANSFER_OF(link, in_phase), now);
		}
	}
}
