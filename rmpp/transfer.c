// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The life of a transfer, from its place in the table to its event. */
#include "rmpp/transfer.h"

#include <stdlib.h>

static struct link *bucket_of(struct ibrmpp_endpoint *endpoint, const uint8_t *mad)
{
	return &endpoint->buckets[(get32(mad + AT_TID_LOW) * 0x9e3779b1u >> 16) % BUCKETS];
}

/* A finished transfer gives way to a new one. */
static bool make_room(struct ibrmpp_endpoint *endpoint)
{
	struct link *oldest = endpoint->lingering.next;

	while (endpoint->transfers >= endpoint->limits[IBRMPP_LIMIT_TRANSFERS]) {
		struct transfer *transfer = TRANSFER_OF(oldest, in_phase);

		/* Events are taken in this same order, so if the oldest is kept, all are. */
		if (oldest == &endpoint->lingering || !is_alone(&transfer->in_events))
			return false;
		oldest = oldest->next;
		rmpp_close(endpoint, transfer);
	}
	return true;
}

struct transfer *rmpp_open(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *peer,
			   const uint8_t *mad, enum phase phase)
{
	struct transfer *transfer = make_room(endpoint) ? calloc(1, sizeof(*transfer)) : NULL;

	if (!transfer)
		return NULL;
	endpoint->transfers++;
	memcpy(transfer->header, mad, MAD_HEADER_SIZE);
	transfer->peer = *peer;
	transfer->phase = phase;
	transfer->deadline = transfer->give_up = IBRMPP_NEVER;
	link_init(&transfer->in_bucket);
	link_init(&transfer->in_phase);
	link_init(&transfer->in_turns);
	link_init(&transfer->in_events);
	link_append(bucket_of(endpoint, mad), &transfer->in_bucket);
	link_append(&endpoint->moving, &transfer->in_phase);
	return transfer;
}

static bool same_exchange(const struct transfer *transfer, const uint8_t *mad)
{
	return transfer->header[AT_CLASS] == mad[AT_CLASS] &&
	       get32(transfer->header + AT_TID_LOW) == get32(mad + AT_TID_LOW);
}

static bool is_our_request(const struct transfer *transfer)
{
	return transfer->phase & (SENDING | AWAITING) && !is_response(transfer->header);
}

struct transfer *rmpp_find(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *peer,
			   const uint8_t *mad, uint8_t method, unsigned int phases)
{
	struct link *bucket = bucket_of(endpoint, mad);

	for (struct link *link = bucket->next; link != bucket; link = link->next) {
		struct transfer *transfer = TRANSFER_OF(link, in_bucket);
		/* The upper half of our own requests' TIDs is the kernel's. */
		const bool ours =
			is_our_request(transfer) || transfer->event == IBRMPP_EVENT_RESPONSE;

		if (transfer->phase & phases && same_exchange(transfer, mad) &&
		    transfer->header[AT_METHOD] == method &&
		    transfer->header[AT_CLASS_VERSION] == mad[AT_CLASS_VERSION] &&
		    transfer->peer.lid == peer->lid && transfer->peer.qpn == peer->qpn &&
		    (ours || get32(transfer->header + AT_TID) == get32(mad + AT_TID)))
			return transfer;
	}
	return NULL;
}

struct transfer *rmpp_find_request(struct ibrmpp_endpoint *endpoint,
				   const struct ibrmpp_address *peer, const uint8_t *response)
{
	/* An SMP may be routed by its path, and come back with any LID. */
	const bool smp = response[AT_CLASS] == CLASS_SM || response[AT_CLASS] == CLASS_SM_DIRECTED;
	struct link *bucket = bucket_of(endpoint, response);

	if (!is_response(response))
		return NULL;
	for (struct link *link = bucket->next; link != bucket; link = link->next) {
		struct transfer *transfer = TRANSFER_OF(link, in_bucket);

		if (is_our_request(transfer) && transfer->out.options.response_time &&
		    same_exchange(transfer, response) && (smp || transfer->peer.lid == peer->lid))
			return transfer;
	}
	return NULL;
}

struct transfer *rmpp_find_answered(struct ibrmpp_endpoint *endpoint,
				    const struct ibrmpp_address *peer, const uint8_t *request)
{
	struct link *bucket = bucket_of(endpoint, request);

	for (struct link *link = bucket->next; link != bucket; link = link->next) {
		struct transfer *transfer = TRANSFER_OF(link, in_bucket);
		const uint8_t *sent = transfer->out.buffer.bytes;

		if (transfer->phase == RECEIVING && sent && sent[AT_METHOD] == request[AT_METHOD] &&
		    same_exchange(transfer, request) && transfer->peer.lid == peer->lid)
			return transfer;
	}
	return NULL;
}

void rmpp_set_deadline(struct ibrmpp_endpoint *endpoint, struct transfer *transfer,
		       uint64_t deadline)
{
	transfer->deadline = least(deadline, transfer->give_up);
	endpoint->deadline = least(endpoint->deadline, transfer->deadline);
}

void rmpp_begin_message(struct ibrmpp_endpoint *endpoint, struct transfer *transfer, uint64_t now)
{
	transfer->give_up = after(now, endpoint->limits[IBRMPP_LIMIT_TOTAL_TIME]);
	rmpp_set_deadline(endpoint, transfer, IBRMPP_NEVER);
}

bool rmpp_resize(struct ibrmpp_endpoint *endpoint, struct buffer *buffer, size_t capacity)
{
	const uint64_t memory = endpoint->memory - buffer->capacity + capacity;
	uint8_t *bytes;

	if (memory > endpoint->limits[IBRMPP_LIMIT_MEMORY])
		return false;
	bytes = realloc(buffer->bytes, capacity);
	if (!bytes)
		return false;
	buffer->bytes = bytes;
	buffer->capacity = capacity;
	endpoint->memory = memory;
	return true;
}

void rmpp_release(struct ibrmpp_endpoint *endpoint, struct buffer *buffer)
{
	endpoint->memory -= buffer->capacity;
	free(buffer->bytes);
	buffer->bytes = NULL;
	buffer->capacity = 0;
}

static void collect(struct ibrmpp_endpoint *endpoint, struct transfer *transfer)
{
	if (transfer->phase != OVER || !is_alone(&transfer->in_events))
		return;
	rmpp_release(endpoint, &transfer->out.buffer);
	rmpp_release(endpoint, &transfer->in.buffer);
	endpoint->transfers--;
	free(transfer);
}

static void stop_moving(struct ibrmpp_endpoint *endpoint, struct transfer *transfer,
			enum phase phase)
{
	if (endpoint->recent == transfer)
		endpoint->recent = NULL;
	transfer->phase = phase;
	transfer->give_up = IBRMPP_NEVER;
	link_remove(&transfer->in_turns);
	link_remove(&transfer->in_phase);
	if (is_alone(&endpoint->moving) && is_alone(&endpoint->lingering))
		endpoint->deadline = IBRMPP_NEVER;
}

void rmpp_linger(struct ibrmpp_endpoint *endpoint, struct transfer *transfer, uint64_t now)
{
	stop_moving(endpoint, transfer, LINGERING);
	link_append(&endpoint->lingering, &transfer->in_phase);
	rmpp_set_deadline(endpoint, transfer,
			  after(now, endpoint->limits[IBRMPP_LIMIT_LINGER_TIME]));
}

void rmpp_close(struct ibrmpp_endpoint *endpoint, struct transfer *transfer)
{
	stop_moving(endpoint, transfer, OVER);
	link_remove(&transfer->in_bucket);
	collect(endpoint, transfer);
}

void rmpp_announce(struct ibrmpp_endpoint *endpoint, struct transfer *transfer,
		   enum ibrmpp_event_type event)
{
	transfer->event = event;
	link_append(&endpoint->events, &transfer->in_events);
}

int rmpp_fail(struct ibrmpp_endpoint *endpoint, struct transfer *transfer, int error,
	      enum ibrmpp_status status)
{
	transfer->error = error;
	transfer->status = status;
	rmpp_release(endpoint, &transfer->in.buffer);
	rmpp_announce(endpoint, transfer,
		      transfer->out.buffer.bytes ? IBRMPP_EVENT_FAILED :
						   IBRMPP_EVENT_RECEIVE_FAILED);
	rmpp_close(endpoint, transfer);
	return error;
}

int ibrmpp_take_event(struct ibrmpp_endpoint *endpoint, struct ibrmpp_event *event)
{
	struct transfer *transfer;
	struct buffer *buffer;

	if (is_alone(&endpoint->events))
		return 0;
	transfer = TRANSFER_OF(endpoint->events.next, in_events);
	buffer = transfer->in.buffer.bytes ? &transfer->in.buffer : &transfer->out.buffer;
	*event = (struct ibrmpp_event){
		.type = transfer->event,
		.error = transfer->error,
		.status = transfer->status,
		.peer = transfer->peer,
		.user = transfer->out.options.user,
		.message = buffer->bytes,
		.length = buffer->length,
	};
	buffer->bytes = NULL;
	rmpp_release(endpoint, buffer);
	link_remove(&transfer->in_events);
	collect(endpoint, transfer);
	return 1;
}
