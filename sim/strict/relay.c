// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "sim/strict/relay.h"

#include <err.h>
#include <errno.h>
#include <infiniband/umad_sm.h>

#include "sim/strict/agent.h"
#include "sim/strict/portinfo.h"
#include "sim/strict/questions.h"
#include "sim/strict/traps.h"

static bool zero_slid;

void tg_relay_set_zero_slid(bool on)
{
	zero_slid = on;
}

static bool deliver(struct tg_output *output)
{
	struct tg_sim_client *client = tg_client(output->slot);
	struct tg_datagram *datagram = &output->datagram;

	if (!client)
		return false;
	if (zero_slid && tg_is_smp(datagram, UMAD_METHOD_TRAP) &&
	    be16toh(datagram->slid) == client->port->lid)
		datagram->slid = 0;
	return tg_client_send(client, datagram);
}

void tg_relay_traps(void)
{
	struct tg_output trap;

	while (tg_ibsim_take_trap(&trap))
		deliver(&trap);
}

/*
 * How ibsim returns what it cannot deliver. The RMPP layer ignores it and times out; without the
 * layer there are no time-outs, and the sender would otherwise wait for ever.
 */
static struct tg_datagram failure_of(const struct tg_sim_client *client,
				     const struct tg_datagram *datagram)
{
	struct tg_datagram failure = *datagram;

	failure.status = htobe32(ETIMEDOUT);
	if (!(datagram->mad.header.method & UMAD_METHOD_RESP_MASK))
		failure.mad.header.tid = htobe64((uint64_t)client->slot << 48 | tg_tid(datagram));
	return failure;
}

static void fail(struct tg_sim_client *client, const struct tg_datagram *datagram)
{
	const struct tg_datagram failure = failure_of(client, datagram);

	if (client->port)
		tg_client_send(client, &failure);
}

static void ask_node(struct tg_sim_client *client, struct tg_sim_port *arrival,
		     struct tg_datagram *request, gint64 now)
{
	const struct tg_datagram failure = failure_of(client, request);
	struct tg_output answer;

	if (tg_agent_ask(client->slot, client->port, arrival, request, &answer, now) &&
	    !arrival->node->silent)
		tg_delays_send(arrival->node, client, &answer.datagram, &failure, now);
	else
		tg_client_send(client, &failure);
}

/* Returns whether it has arrived. */
static bool forward(struct tg_sim_client *client, const struct tg_datagram *datagram)
{
	struct tg_output output;

	if (!tg_ibsim_send(client->slot, datagram, &output))
		return false;
	if (deliver(&output))
		return !output.datagram.status;
	fail(client, datagram);
	return false;
}

/* An SM that has sent a trap waits for the repress, which ibsim would drop. */
static void return_to_sm(const struct tg_sim_port *port, const struct tg_datagram *repress)
{
	struct tg_sim_client *sender = tg_client(tg_asker_slot(repress));

	if (sender && sender->is_sm && sender->port == port && tg_tid(repress))
		tg_client_send(sender, repress);
}

static bool is_for_link_change(struct tg_datagram *repress)
{
	return !tg_tid(repress) && mad_get_field(tg_data(repress), 0, IB_NOTICE_TRAP_NUMBER_F) ==
					   UMAD_SM_LINK_STATE_CHANGED_TRAP;
}

/* ibsim logs each one that it gets, so a script can count how many of its own traps were taken. */
static void repress(struct tg_sim_client *client, struct tg_datagram *datagram, gint64 now)
{
	struct tg_sim_port *port = tg_port_by_lid(be16toh(datagram->dlid));

	if (port) {
		tg_mkey_account(port, datagram, now);
		if (!tg_mkey_allows(port, datagram, now))
			return;
		tg_traps_repressed(port, datagram);
	}
	if (!is_for_link_change(datagram))
		forward(client, datagram);
	return_to_sm(port, datagram);
}

/* A client may raise a trap in the name of any port, by its SLID. */
static void raise_trap(struct tg_sim_client *client, const struct tg_datagram *trap, gint64 now)
{
	struct tg_sim_port *port = trap->slid ? tg_port_by_lid(be16toh(trap->slid)) : client->port;

	if (port)
		tg_traps_raised(port, trap, now);
	forward(client, trap);
}

/* What a request to this port would find missing, or NULL. */
static const char *missing(struct tg_sim_port *arrival, const struct tg_datagram *request)
{
	if (!arrival)
		return "link";
	if (tg_attribute(request) == IB_ATTR_SMINFO && !tg_end_port(arrival)->is_sm)
		return "SM";
	return NULL;
}

static bool forward_request(struct tg_sim_client *client, struct tg_sim_port *arrival,
			    const struct tg_datagram *datagram)
{
	const char *lack = missing(arrival, datagram);

	if (lack && datagram->mad.header.mgmt_class == UMAD_CLASS_SUBN_DIRECTED_ROUTE)
		warnx("client %u: no %s for TID 0x%x", client->id, lack,
		      (uint32_t)tg_tid(datagram));
	return forward(client, datagram);
}

static bool is_sm_info(const struct tg_datagram *datagram, uint8_t method)
{
	return tg_is_smp(datagram, method) && tg_attribute(datagram) == IB_ATTR_SMINFO;
}

static void send_request(struct tg_sim_client *client, struct tg_datagram *datagram, gint64 now)
{
	struct tg_sim_port *arrival = tg_destination(client->port, datagram);

	if (arrival && tg_agent_takes(datagram))
		ask_node(client, arrival, datagram, now);
	else if (forward_request(client, arrival, datagram) &&
		 is_sm_info(datagram, UMAD_METHOD_GET))
		tg_questions_add(client, datagram, now);
}

static bool ask_again(struct tg_sim_client *asker, struct tg_datagram *question, bool last)
{
	if (!last && !asker->port->node->off)
		return forward_request(asker, tg_destination(asker->port, question), question);
	fail(asker, question);
	return false;
}

gint64 tg_relay_ask_again(gint64 now)
{
	return tg_questions_repeat(ask_again, now);
}

static void send_response(struct tg_sim_client *client, const struct tg_datagram *datagram)
{
	if (!is_sm_info(datagram, UMAD_METHOD_GET_RESP))
		forward(client, datagram);
	else if (!tg_questions_is_answered(datagram) && forward(client, datagram))
		tg_questions_answered(datagram);
}

static void relay(struct tg_sim_client *client, struct tg_datagram *datagram, gint64 now)
{
	if (client->port->node->off)
		fail(client, datagram);
	else if (tg_is_smp(datagram, UMAD_METHOD_TRAP))
		raise_trap(client, datagram, now);
	else if (tg_is_smp(datagram, UMAD_METHOD_TRAP_REPRESS))
		repress(client, datagram, now);
	else if (!tg_is_response(&datagram->mad.header))
		send_request(client, datagram, now);
	else
		send_response(client, datagram);
}

void tg_relay_from(struct tg_sim_client *client, unsigned int limit)
{
	struct tg_datagram datagram;

	for (; limit && client->port && tg_client_receive(client, &datagram); limit--) {
		relay(client, &datagram, g_get_monotonic_time());
		tg_relay_traps();
	}
}
