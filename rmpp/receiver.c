// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Reassembles messages. Memory grows with what has arrived, never with what is declared. */
#include <errno.h>

#include "rmpp/transfer.h"

#define GROWTH 4

/* Where a message ends, as far as one segment says. */
struct extent {
	uint32_t last; /* 0 if it does not say */
	uint64_t length;
};

static uint64_t end_of(unsigned int header, uint64_t segments)
{
	return header + segments * (IBRMPP_MAD_SIZE - header);
}

static bool read_extent(const uint8_t *mad, struct extent *extent)
{
	const unsigned int header = header_size(mad[AT_CLASS]);
	const uint64_t payload = get32(mad + AT_LENGTH);
	uint64_t segments; /* those that PayloadLength covers */

	*extent = (struct extent){ 0 };
	if (mad[AT_FLAGS] & FLAG_LAST) {
		segments = 1;
		extent->last = get32(mad + AT_SEGMENT);
	} else if (mad[AT_FLAGS] & FLAG_FIRST && payload) {
		segments = (payload + PAYLOAD_SIZE - 1) / PAYLOAD_SIZE;
		extent->last = segments;
		if (segments < 2)
			return false;
	} else {
		return true;
	}
	if (payload > segments * PAYLOAD_SIZE ||
	    segments * PAYLOAD_SIZE - payload > IBRMPP_MAD_SIZE - header)
		return false;
	extent->length = end_of(header, extent->last) - (segments * PAYLOAD_SIZE - payload);
	return true;
}

static enum ibrmpp_status check_data(const uint8_t *mad, struct extent *extent)
{
	const uint32_t number = get32(mad + AT_SEGMENT);

	if (mad[AT_STATUS])
		return IBRMPP_STATUS_BAD_STATUS;
	if (!number || (number == 1) != !!(mad[AT_FLAGS] & FLAG_FIRST))
		return IBRMPP_STATUS_BAD_SEGMENT;
	return read_extent(mad, extent) ? IBRMPP_STATUS_NONE : IBRMPP_STATUS_BAD_LENGTH;
}

/* Whether a new segment agrees with those before it on where the message ends. */
static bool fits(const struct incoming *in, const uint8_t *mad, const struct extent *extent)
{
	const uint32_t number = get32(mad + AT_SEGMENT);

	if (!(mad[AT_FLAGS] & FLAG_LAST))
		return !in->last || number < in->last;
	if (in->last)
		return number == in->last && extent->length == in->buffer.length;
	return !(in->early >> (number - in->have - 1));
}

static int reserve(struct ibrmpp_endpoint *endpoint, struct incoming *in, uint64_t needed)
{
	const uint64_t limit = endpoint->limits[IBRMPP_LIMIT_MESSAGE_SIZE];
	const uint64_t most = in->last ? in->buffer.length : limit;
	uint64_t spare = least((uint64_t)in->buffer.capacity * GROWTH, most);

	if (needed > limit || most > limit)
		return -EMSGSIZE;
	if (needed <= in->buffer.capacity)
		return 0;
	/* Near the limit on memory, ask for less and less. */
	for (spare = spare > needed ? spare - needed : 0;; spare /= 2) {
		if (rmpp_resize(endpoint, &in->buffer, needed + spare))
			return 0;
		if (!spare)
			return -ENOBUFS;
	}
}

static int store(struct ibrmpp_endpoint *endpoint, struct incoming *in, const uint8_t *mad)
{
	const unsigned int header = header_size(mad[AT_CLASS]);
	const uint32_t number = get32(mad + AT_SEGMENT);
	const uint64_t start = end_of(header, number - 1);
	const uint64_t end = number == in->last ? in->buffer.length : end_of(header, number);
	const int error = reserve(endpoint, in, end);

	if (error)
		return error;
	if (number == 1)
		memcpy(in->buffer.bytes, mad, header);
	memcpy(in->buffer.bytes + start, mad + header, end - start);
	for (in->early |= 1ull << (number - in->have - 1); in->early & 1; in->early >>= 1)
		in->have++;
	return 0;
}

static void acknowledge(struct ibrmpp_endpoint *endpoint, const struct transfer *transfer)
{
	rmpp_ack(endpoint, &transfer->peer, transfer->header, transfer->in.have,
		 transfer->in.window);
}

static void advance(struct ibrmpp_endpoint *endpoint, struct transfer *transfer, uint64_t now)
{
	const unsigned int header = header_size(transfer->header[AT_CLASS]);
	struct incoming *in = &transfer->in;

	if (in->have == in->last) {
		acknowledge(endpoint, transfer);
		rmpp_release(endpoint, &transfer->out.buffer);
		rmpp_announce(endpoint, transfer, transfer->event);
		rmpp_linger(endpoint, transfer, now);
		return;
	}
	if (in->have == in->window) {
		in->window += endpoint->limits[IBRMPP_LIMIT_WINDOW];
		acknowledge(endpoint, transfer);
	}
	in->routine_until = least(least(in->window, in->last ? in->last : UINT32_MAX),
				  (in->buffer.capacity - header) / (IBRMPP_MAD_SIZE - header) + 1);
	if (in->early)
		in->routine_until = 0;
	endpoint->recent = transfer;
}

/* A response carries on in its request's transfer, so the limit on transfers never refuses it. */
static struct transfer *begin(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *from,
			      const uint8_t *mad, struct transfer *request, uint64_t now)
{
	struct transfer *transfer = request ? request : rmpp_open(endpoint, from, mad, RECEIVING);

	if (!transfer)
		return NULL;
	memcpy(transfer->header, mad, sizeof(transfer->header));
	transfer->peer = *from;
	transfer->phase = RECEIVING;
	transfer->event = request ? IBRMPP_EVENT_RESPONSE : IBRMPP_EVENT_RECEIVED;
	transfer->in.window = 1;
	link_remove(&transfer->in_turns);
	rmpp_begin_message(endpoint, transfer, now);
	return transfer;
}

static int accept_segment(struct ibrmpp_endpoint *endpoint, struct transfer *transfer,
			  const uint8_t *mad, const struct extent *extent, uint64_t now)
{
	const uint32_t number = get32(mad + AT_SEGMENT);
	struct incoming *in = &transfer->in;
	int error = 0;

	if (number <= in->have)
		acknowledge(endpoint, transfer);
	if (number <= in->have || number > in->window || transfer->phase == LINGERING ||
	    in->early >> (number - in->have - 1) & 1)
		return 0;
	if (!fits(in, mad, extent))
		return rmpp_reject(endpoint, &transfer->peer, mad, transfer,
				   IBRMPP_STATUS_BAD_LENGTH);

	if (extent->length > endpoint->limits[IBRMPP_LIMIT_MESSAGE_SIZE]) {
		error = -EMSGSIZE;
	} else if (extent->last) {
		in->last = extent->last;
		in->buffer.length = extent->length;
	}
	if (error || (error = store(endpoint, in, mad))) {
		rmpp_refuse(endpoint, &transfer->peer, mad, IBRMPP_STATUS_RESOURCES);
		return rmpp_fail(endpoint, transfer, error, IBRMPP_STATUS_RESOURCES);
	}
	advance(endpoint, transfer, now);
	return 0;
}

int rmpp_feed_data(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *from,
		   const uint8_t *mad, uint64_t now)
{
	struct transfer *transfer =
		rmpp_find(endpoint, from, mad, mad[AT_METHOD], RECEIVING | LINGERING);
	const bool first = get32(mad + AT_SEGMENT) == 1;
	struct transfer *request = first ? rmpp_find_request(endpoint, from, mad) : NULL;
	struct extent extent;
	const enum ibrmpp_status fault = check_data(mad, &extent);

	/* A new request has the TID of one that was answered. */
	if (request && transfer && transfer->phase == LINGERING) {
		rmpp_close(endpoint, transfer);
		transfer = NULL;
	}
	if (fault)
		return rmpp_reject(endpoint, from, mad, transfer ? transfer : request, fault);
	if (!transfer && !first)
		return 0;
	if (!transfer && !(transfer = begin(endpoint, from, mad, request, now))) {
		rmpp_refuse(endpoint, from, mad, IBRMPP_STATUS_RESOURCES);
		return -ENOBUFS;
	}
	return accept_segment(endpoint, transfer, mad, &extent, now);
}

int rmpp_feed_plain(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *from,
		    const uint8_t *mad)
{
	struct transfer *request = rmpp_find_request(endpoint, from, mad);
	struct transfer *transfer = request ? request : rmpp_open(endpoint, from, mad, RECEIVING);
	struct buffer *buffer;

	if (!transfer)
		return -ENOBUFS;
	/* A request's buffer is never smaller than a MAD, so no limit can refuse its response. */
	buffer = request ? &request->out.buffer : &transfer->in.buffer;
	if (!request && !rmpp_resize(endpoint, buffer, IBRMPP_MAD_SIZE)) {
		rmpp_close(endpoint, transfer);
		return -ENOBUFS;
	}
	memcpy(buffer->bytes, mad, IBRMPP_MAD_SIZE);
	buffer->length = IBRMPP_MAD_SIZE;
	transfer->peer = *from;
	rmpp_announce(endpoint, transfer, request ? IBRMPP_EVENT_RESPONSE : IBRMPP_EVENT_RECEIVED);
	rmpp_close(endpoint, transfer);
	return 0;
}
