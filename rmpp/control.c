// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* ACK, STOP and ABORT, and the queue in which they wait. */
#include <errno.h>

#include "rmpp/transfer.h"

static void enqueue(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *to,
		    const uint8_t *mad, uint8_t flip, const uint32_t rmpp_header[3])
{
	struct control *control;

	if (endpoint->control_count == CONTROL_QUEUE)
		return;
	control = &endpoint->controls[(endpoint->control_head + endpoint->control_count++) %
				      CONTROL_QUEUE];
	*control = (struct control){ .to = *to };
	memcpy(control->header, mad, header_size(mad[AT_CLASS]));
	control->header[AT_METHOD] ^= flip;
	put32(control->header + AT_VERSION, rmpp_header[0]);
	put32(control->header + AT_SEGMENT, rmpp_header[1]);
	put32(control->header + AT_WINDOW, rmpp_header[2]);
}

void rmpp_ack(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *to, const uint8_t *mad,
	      uint32_t segment, uint32_t window)
{
	const uint32_t header[] = { rmpp_word(TYPE_ACK, FLAG_ACTIVE, 0), segment, window };

	enqueue(endpoint, to, mad, METHOD_RESPONSE, header);
}

void rmpp_refuse(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *to,
		 const uint8_t *mad, enum ibrmpp_status status)
{
	const uint32_t type = status == IBRMPP_STATUS_RESOURCES ? TYPE_STOP : TYPE_ABORT;
	const uint32_t header[] = { rmpp_word(type, FLAG_ACTIVE, status), 0, 0 };

	enqueue(endpoint, to, mad, METHOD_RESPONSE, header);
}

void rmpp_abandon(struct ibrmpp_endpoint *endpoint, const struct transfer *transfer,
		  enum ibrmpp_status status)
{
	const uint32_t header[] = { rmpp_word(TYPE_ABORT, FLAG_ACTIVE, status), 0, 0 };

	enqueue(endpoint, &transfer->peer, transfer->header,
		transfer->phase == RECEIVING ? METHOD_RESPONSE : 0, header);
}

int rmpp_reject(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *from,
		const uint8_t *mad, struct transfer *transfer, enum ibrmpp_status status)
{
	rmpp_refuse(endpoint, from, mad, status);
	if (transfer && transfer->phase != LINGERING)
		rmpp_fail(endpoint, transfer, -EPROTO, status);
	return -EPROTO;
}

bool rmpp_take_control(struct ibrmpp_endpoint *endpoint, struct ibrmpp_packet *packet)
{
	const struct control *control = &endpoint->controls[endpoint->control_head];

	if (!endpoint->control_count)
		return false;
	memcpy(packet->mad, control->header, sizeof(control->header));
	memset(packet->mad + sizeof(control->header), 0, IBRMPP_MAD_SIZE - sizeof(control->header));
	packet->to = control->to;
	endpoint->control_head = (endpoint->control_head + 1) % CONTROL_QUEUE;
	endpoint->control_count--;
	return true;
}
