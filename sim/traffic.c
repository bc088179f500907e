// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "sim/traffic.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "sim/pkeys.h"
#include "sim/unserved.h"
#include "sim/wire.h"

#define RMPP_HEADER_END 36

/*
 * A raw agent's endpoint only times its requests, so it must take a segment for a plain MAD. It
 * gets them without the Active flag, and this byte of the route says to put the flag back.
 */
#define WAS_ACTIVE 0

static uint8_t *rmpp_flags(void *mad)
{
	return &((struct umad_rmpp_packet *)mad)->rmpp_hdr.rmpp_rtime_flags;
}

/* False if the agent had nothing to send. */
static bool send_one(struct tg_agent *agent, uint64_t now)
{
	struct ibrmpp_packet packet;

	if (ibrmpp_take_packet(agent->endpoint, &packet, now) <= 0)
		return false;
	if (packet.to.route[WAS_ACTIVE])
		*rmpp_flags(packet.mad) |= UMAD_RMPP_FLAG_ACTIVE;
	tg_wire_send(&packet.to, packet.mad, now);
	return true;
}

static void deliver(struct tg_agent *agent, struct ibrmpp_event *event)
{
	bool unasked = event->type == IBRMPP_EVENT_RECEIVED;

	if (event->type == IBRMPP_EVENT_RESPONSE || (unasked && !tg_is_response(event->message)))
		tg_inbox_put(agent->inbox, agent->id, 0, &event->peer, event->message,
			     event->length);
	else if (event->type == IBRMPP_EVENT_FAILED && event->error == -ETIMEDOUT)
		/* Of a send that timed out, the kernel returns just the common header. */
		tg_inbox_put(agent->inbox, agent->id, ETIMEDOUT, &event->peer, event->message,
			     sizeof(struct umad_hdr));
	else
		free(event->message);
}

/* Packets go first, so that a program that exits on seeing a message has acknowledged it. */
static void serve(struct tg_agent *agent, uint64_t now)
{
	struct ibrmpp_event event;

	while (!tg_wire_is_busy() && send_one(agent, now))
		continue;
	while (ibrmpp_take_event(agent->endpoint, &event) > 0)
		deliver(agent, &event);
}

static int send_segmented(struct tg_agent *agent, const struct ibrmpp_address *to,
			  const void *message, size_t length,
			  const struct ibrmpp_send_options *options, uint64_t now)
{
	void *copy;
	int error;

	if (tg_is_response(message))
		return ibrmpp_send(agent->endpoint, to, message, length, options, now);
	if (length > ibrmpp_get_limit(agent->endpoint, IBRMPP_LIMIT_MESSAGE_SIZE))
		return -EMSGSIZE;
	copy = malloc(length);
	if (!copy)
		return -ENOMEM;
	tg_agent_set_tid(agent, memcpy(copy, message, length));
	error = ibrmpp_send(agent->endpoint, to, copy, length, options, now);
	free(copy);
	return error;
}

static int send_single(struct tg_agent *agent, struct ibrmpp_address *to, const void *message,
		       size_t length, const struct ibrmpp_send_options *options, uint64_t now)
{
	union tg_sim_mad mad = { .bytes = { 0 } };

	if (length > sizeof(mad))
		return -EINVAL;
	memcpy(&mad, message, length);
	if (!tg_is_response(&mad.header))
		tg_agent_set_tid(agent, &mad.header);
	else if (!ibrmpp_is_active(&mad, sizeof(mad)) &&
		 !tg_response_begin(agent, &mad.header, to->lid, now))
		return -EINVAL;

	if (options->response_time) {
		bool segment = ibrmpp_is_active(&mad, sizeof(mad));
		int error;

		to->route[WAS_ACTIVE] = segment;
		if (segment)
			*rmpp_flags(&mad) &= ~UMAD_RMPP_FLAG_ACTIVE;
		error = ibrmpp_send(agent->endpoint, to, &mad, sizeof(mad), options, now);
		/* The segments of one message share a TID, and one timer does for them all. */
		if (!segment || error != -EEXIST)
			return error;
		*rmpp_flags(&mad) |= UMAD_RMPP_FLAG_ACTIVE;
	}
	tg_wire_send(to, &mad, now);
	return 0;
}

int tg_traffic_send(struct tg_agent *agent, const struct ib_user_mad *umad, size_t length,
		    uint64_t now)
{
	struct ibrmpp_address to = { .qpn = be32toh(umad->addr.qpn),
				     .lid = be16toh(umad->addr.lid) };
	struct ibrmpp_send_options options = { .response_time = umad->timeout_ms,
					       .retries = umad->retries };
	int error;

	if (length < RMPP_HEADER_END)
		return -EINVAL;
	tg_address_set_pkey(&to, tg_pkey_at(umad->addr.pkey_index));
	if (!agent->raw && ibrmpp_is_active(umad->data, length))
		error = send_segmented(agent, &to, umad->data, length, &options, now);
	else
		error = send_single(agent, &to, umad->data, length, &options, now);
	serve(agent, now);
	return error == -EEXIST ? -EINVAL : error;
}

static void refuse(const struct ibrmpp_address *from, union tg_sim_mad mad, uint64_t now)
{
	if (tg_unserved_refuse(&mad))
		tg_wire_send(from, &mad, now);
}

/* A raw agent gets every segment. One that answers a request also ends the wait for it. */
static void receive_raw(struct tg_agent *agent, const struct ibrmpp_address *from,
			union tg_sim_mad mad, uint64_t now)
{
	void *copy = malloc(sizeof(mad));
	struct ibrmpp_event event;

	if (!copy)
		return;
	tg_inbox_put(agent->inbox, agent->id, 0, from, memcpy(copy, &mad, sizeof(mad)),
		     sizeof(mad));
	if (!tg_is_response(&mad.header))
		return;
	*rmpp_flags(&mad) &= ~UMAD_RMPP_FLAG_ACTIVE;
	ibrmpp_feed(agent->endpoint, from, &mad, sizeof(mad), now);
	while (ibrmpp_take_event(agent->endpoint, &event) > 0)
		free(event.message);
}

/* ibsim's own agents answer with the key of the request, and are full members. */
static uint16_t pkey_of(const struct tg_datagram *datagram)
{
	if ((datagram->pkey ^ datagram->pkey_complement) != UINT16_MAX)
		return TG_DEFAULT_PKEY;
	return be16toh(datagram->pkey) |
	       (tg_is_response(&datagram->mad.header) ? TG_FULL_MEMBER : 0);
}

/* A request is judged by umad_recv(), which may wait for a fresh table. */
static bool is_foreign_response(const struct tg_datagram *datagram)
{
	const struct umad_hdr *header = &datagram->mad.header;

	return tg_is_response(header) && !tg_is_smp_class(header->mgmt_class) &&
	       tg_pkey_index(pkey_of(datagram)) < 0;
}

void tg_traffic_receive(const struct tg_datagram *datagram, uint64_t now)
{
	struct ibrmpp_address from = { .qpn = be32toh(datagram->sqp),
				       .lid = be16toh(datagram->slid) };
	const union tg_sim_mad *mad = &datagram->mad;
	struct tg_agent *agent = tg_agent_for(mad);

	if (is_foreign_response(datagram))
		return;
	tg_address_set_pkey(&from, pkey_of(datagram));
	if (!agent) {
		refuse(&from, *mad, now);
	} else if (agent->raw && ibrmpp_is_active(mad, sizeof(*mad))) {
		receive_raw(agent, &from, *mad, now);
	} else {
		ibrmpp_feed(agent->endpoint, &from, mad, sizeof(*mad), now);
		serve(agent, now);
	}
}

/* Agents take turns, so that a long transfer does not hold up another's requests. */
void tg_traffic_flush(uint64_t now)
{
	static int turn;

	tg_wire_flush();
	for (int idle = 0; idle < TG_MAX_AGENTS && !tg_wire_is_busy(); idle++) {
		struct tg_agent *agent = tg_agent_by_id(turn);

		turn = (turn + 1) % TG_MAX_AGENTS;
		if (agent && send_one(agent, now))
			idle = -1;
	}
}

uint64_t tg_traffic_deadline(void)
{
	uint64_t first = tg_wire_deadline();

	for (int id = 0; id < TG_MAX_AGENTS; id++) {
		const struct tg_agent *agent = tg_agent_by_id(id);
		uint64_t deadline = agent ? ibrmpp_deadline(agent->endpoint) : IBRMPP_NEVER;

		if (deadline < first)
			first = deadline;
	}
	return first;
}

void tg_traffic_expire(uint64_t now)
{
	tg_wire_expire(now);
	for (int id = 0; id < TG_MAX_AGENTS; id++) {
		struct tg_agent *agent = tg_agent_by_id(id);

		if (agent && ibrmpp_deadline(agent->endpoint) <= now) {
			ibrmpp_expire(agent->endpoint, now);
			serve(agent, now);
		}
	}
}
