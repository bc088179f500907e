// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Sends messages: windows, ACKs, resends, and the wait for a response. */
#include <errno.h>

#include "rmpp/transfer.h"

static int check_message(const struct ibrmpp_endpoint *endpoint, const uint8_t *message,
			 size_t length)
{
	if (length < MAD_HEADER_SIZE)
		return -EINVAL;
	if (length > endpoint->limits[IBRMPP_LIMIT_MESSAGE_SIZE])
		return -EMSGSIZE;
	if (ibrmpp_is_active(message, length))
		return ibrmpp_segment_count(message, length);
	return length > IBRMPP_MAD_SIZE ? -EMSGSIZE : 0;
}

/* A requester that sent its request by RMPP has told us how much of the response it will take. */
static uint32_t first_window(struct ibrmpp_endpoint *endpoint, const struct transfer *transfer)
{
	const struct transfer *request =
		rmpp_find(endpoint, &transfer->peer, transfer->header,
			  transfer->header[AT_METHOD] ^ METHOD_RESPONSE, LINGERING);

	return request && request->in.reply_window ? request->in.reply_window : 1;
}

int ibrmpp_send(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *to,
		const void *message, size_t length, const struct ibrmpp_send_options *options,
		uint64_t now)
{
	const uint8_t *bytes = message;
	const int count = check_message(endpoint, bytes, length);
	struct transfer *transfer;
	struct outgoing *out;

	if (count < 0)
		return count;
	/* Plain responses await nothing, and a requester that tries again may get two. */
	if ((count || !is_response(bytes)) &&
	    rmpp_find(endpoint, to, bytes, bytes[AT_METHOD], SENDING | AWAITING))
		return -EEXIST;
	transfer = rmpp_open(endpoint, to, bytes, SENDING);
	if (!transfer)
		return -ENOBUFS;
	out = &transfer->out;
	if (!rmpp_resize(endpoint, &out->buffer,
			 length < IBRMPP_MAD_SIZE ? IBRMPP_MAD_SIZE : length)) {
		rmpp_close(endpoint, transfer);
		return -ENOBUFS;
	}

	memcpy(out->buffer.bytes, bytes, length);
	memset(out->buffer.bytes + length, 0, out->buffer.capacity - length);
	memcpy(transfer->header, out->buffer.bytes, sizeof(transfer->header));
	out->buffer.length = length;
	if (options)
		out->options = *options;
	if (is_response(bytes))
		out->options.response_time = 0;
	out->count = count;
	out->next = 1;
	out->window = is_response(bytes) ? first_window(endpoint, transfer) : 1;
	rmpp_begin_message(endpoint, transfer, now);
	link_append(&endpoint->turns, &transfer->in_turns);
	return 0;
}

int ibrmpp_cancel(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *to,
		  const void *message)
{
	const uint8_t *mad = message;
	struct transfer *transfer =
		rmpp_find(endpoint, to, mad, mad[AT_METHOD], SENDING | AWAITING);

	if (!transfer)
		transfer = rmpp_find_answered(endpoint, to, mad);
	if (!transfer)
		return -ENOENT;
	rmpp_fail(endpoint, transfer, -ECANCELED, IBRMPP_STATUS_NONE);
	return 0;
}

static void schedule(struct ibrmpp_endpoint *endpoint, struct transfer *transfer)
{
	const struct outgoing *out = &transfer->out;

	if (out->next <= least(out->window, out->count))
		link_append(&endpoint->turns, &transfer->in_turns);
	else
		link_remove(&transfer->in_turns);
}

static void await_ack(struct ibrmpp_endpoint *endpoint, struct transfer *transfer, uint64_t now)
{
	rmpp_set_deadline(endpoint, transfer, after(now, endpoint->limits[IBRMPP_LIMIT_ACK_TIME]));
	schedule(endpoint, transfer);
}

static void delivered(struct ibrmpp_endpoint *endpoint, struct transfer *transfer, uint64_t now)
{
	if (!transfer->out.options.response_time) {
		rmpp_announce(endpoint, transfer, IBRMPP_EVENT_SENT);
		rmpp_close(endpoint, transfer);
		return;
	}
	transfer->phase = AWAITING;
	transfer->give_up = IBRMPP_NEVER;
	link_remove(&transfer->in_turns);
	rmpp_set_deadline(endpoint, transfer, after(now, transfer->out.options.response_time));
}

int ibrmpp_take_packet(struct ibrmpp_endpoint *endpoint, struct ibrmpp_packet *packet, uint64_t now)
{
	struct transfer *transfer;
	struct outgoing *out;

	packet->response_time = packet->reserved = 0;
	if (rmpp_take_control(endpoint, packet))
		return 1;
	if (is_alone(&endpoint->turns))
		return 0;

	transfer = TRANSFER_OF(endpoint->turns.next, in_turns);
	out = &transfer->out;
	packet->to = transfer->peer;
	if (out->next >= out->count)
		packet->response_time = out->options.response_time;
	if (out->count) {
		ibrmpp_segment(packet->mad, out->buffer.bytes, out->buffer.length, out->next++);
		await_ack(endpoint, transfer, now);
	} else {
		memcpy(packet->mad, out->buffer.bytes, IBRMPP_MAD_SIZE);
		delivered(endpoint, transfer, now);
	}
	return 1;
}

static enum ibrmpp_status check_ack(const uint8_t *mad, const struct transfer *transfer)
{
	const uint32_t segment = get32(mad + AT_SEGMENT);

	if (mad[AT_STATUS])
		return IBRMPP_STATUS_BAD_STATUS;
	if (get32(mad + AT_WINDOW) < segment)
		return IBRMPP_STATUS_WINDOW_TOO_SMALL;
	if (transfer && segment > least(transfer->out.count, transfer->out.window))
		return IBRMPP_STATUS_SEGMENT_TOO_BIG;
	return IBRMPP_STATUS_NONE;
}

static void note_turn_round(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *from,
			    const uint8_t *mad)
{
	struct transfer *request = rmpp_find(endpoint, from, mad, mad[AT_METHOD], LINGERING);

	if (request && !get32(mad + AT_SEGMENT))
		request->in.reply_window = get32(mad + AT_WINDOW);
}

int rmpp_feed_ack(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *from,
		  const uint8_t *mad, uint64_t now)
{
	struct transfer *transfer = rmpp_find(endpoint, from, mad, mad[AT_METHOD] ^ METHOD_RESPONSE,
					      SENDING | AWAITING);
	const uint32_t segment = get32(mad + AT_SEGMENT), window = get32(mad + AT_WINDOW);
	enum ibrmpp_status fault;
	struct outgoing *out;

	if (transfer && !transfer->out.count)
		transfer = NULL; /* a plain MAD has no ACKs */
	fault = check_ack(mad, transfer);
	if (fault)
		return rmpp_reject(endpoint, from, mad, transfer, fault);
	if (!transfer) {
		note_turn_round(endpoint, from, mad);
		return 0;
	}

	out = &transfer->out;
	if (segment == out->count) {
		/* Again for a repeated ACK, by which the responder says that it missed this. */
		if (out->options.response_time)
			rmpp_ack(endpoint, from, mad, 0, 1);
		if (transfer->phase == SENDING)
			delivered(endpoint, transfer, now);
		return 0;
	}
	if (transfer->phase != SENDING || segment < out->acknowledged || window < out->window ||
	    (segment == out->acknowledged && window == out->window))
		return 0;

	if (segment > out->acknowledged)
		out->resends = 0;
	out->acknowledged = segment;
	out->window = window;
	if (out->next <= segment)
		out->next = segment + 1;
	await_ack(endpoint, transfer, now);
	return 0;
}

static void try_again(struct ibrmpp_endpoint *endpoint, struct transfer *transfer, uint64_t now)
{
	if (!transfer->out.options.retries) {
		rmpp_fail(endpoint, transfer, -ETIMEDOUT, IBRMPP_STATUS_NONE);
		return;
	}
	transfer->out.options.retries--;
	if (transfer->out.count) {
		delivered(endpoint, transfer, now); /* it was acknowledged, so only wait again */
		return;
	}
	transfer->phase = SENDING;
	rmpp_begin_message(endpoint, transfer, now);
	link_append(&endpoint->turns, &transfer->in_turns);
}

void rmpp_expire_send(struct ibrmpp_endpoint *endpoint, struct transfer *transfer, uint64_t now)
{
	struct outgoing *out = &transfer->out;

	if (transfer->phase == AWAITING) {
		try_again(endpoint, transfer, now);
	} else if (out->resends++ >= endpoint->limits[IBRMPP_LIMIT_RETRIES]) {
		rmpp_abandon(endpoint, transfer, IBRMPP_STATUS_RETRIES);
		rmpp_fail(endpoint, transfer, -ETIMEDOUT, IBRMPP_STATUS_RETRIES);
	} else {
		out->next = out->acknowledged + 1;
		await_ack(endpoint, transfer, now);
	}
}
