// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "sim/strict/agent.h"

#include "sim/strict/portinfo.h"
#include "sim/strict/links.h"
#include "sim/strict/counters.h"
#include "sim/strict/registers.h"

struct call {
	unsigned int slot;
	struct tg_sim_port *arrival;
	struct tg_datagram *request;
	struct tg_output *answer;
	gint64 now;
};

bool tg_agent_takes(const struct tg_datagram *request)
{
	const struct umad_hdr *header = &request->mad.header;

	if (header->method != UMAD_METHOD_GET && header->method != UMAD_METHOD_SET)
		return false;
	return header->mgmt_class == UMAD_CLASS_PERF_MGMT || header->mgmt_class == TG_VENDOR_MADS ||
	       (tg_is_smp_class(header->mgmt_class) && tg_attribute(request) != IB_ATTR_SMINFO);
}

static bool is_set(const struct call *call)
{
	return call->request->mad.header.method == UMAD_METHOD_SET;
}

/* Whether ibsim's agent acted on it. The answer may still have been lost on the way back. */
static bool arrives(const struct call *call, const struct tg_datagram *request)
{
	if (!tg_ibsim_send(call->slot, request, call->answer) ||
	    !tg_is_response(&call->answer->datagram.mad.header))
		return false;
	if (tg_is_smp_class(request->mad.header.mgmt_class))
		tg_mkey_account(tg_end_port(call->arrival), call->request, call->now);
	return true;
}

/* A Get takes the place of a request that must have no effect, to see whether it would arrive. */
static bool arrives_as_get(const struct call *call)
{
	struct tg_datagram get = *call->request;

	get.mad.header.method = UMAD_METHOD_GET;
	return arrives(call, &get);
}

static bool succeeded(const struct call *call)
{
	return !tg_status(&call->answer->datagram);
}

static bool refuse_set(const struct call *call, struct tg_sim_port *port)
{
	if (!arrives_as_get(call))
		return false;
	tg_portinfo_log(port, call->request, TG_SET_INVALID);
	tg_portinfo_show(port, call->request, tg_data(&call->answer->datagram));
	call->answer->datagram.mad.header.status |= htobe16(UMAD_STATUS_INVALID_ATTR_VALUE);
	return true;
}

static bool set_port_info(const struct call *call, struct tg_sim_port *port)
{
	struct tg_datagram set = *call->request;

	tg_portinfo_trim(port, &set);
	if (!tg_portinfo_is_valid(port, &set))
		return refuse_set(call, port);
	if (!arrives(call, &set))
		return false;
	tg_portinfo_log(port, call->request, succeeded(call) ? TG_SET_ACCEPTED : TG_SET_INVALID);
	if (succeeded(call))
		tg_portinfo_apply(port, &set, call->now);
	return true;
}

static bool ask_port_info(const struct call *call, struct tg_sim_port *port)
{
	if (!(is_set(call) ? set_port_info(call, port) : arrives(call, call->request)))
		return false;
	if (succeeded(call))
		tg_portinfo_show(port, call->request, tg_data(&call->answer->datagram));
	return true;
}

/* ibsim has no MulticastFDBTop. */
static void keep_multicast_top(const struct call *call)
{
	uint16_t *top = &call->arrival->node->ports[0].held.multicast_top;

	if (is_set(call))
		*top = mad_get_field(tg_data(call->request), 0, IB_SW_MCAST_FDB_TOP_F);
	mad_set_field(tg_data(&call->answer->datagram), 0, IB_SW_MCAST_FDB_TOP_F, *top);
}

static bool ask_for_counters(const struct call *call)
{
	const uint16_t stand_in = tg_counters_stand_in(call->arrival->node, call->request);
	struct tg_datagram request = *call->request;

	if (stand_in) {
		request.mad.header.attr_id = htobe16(stand_in);
		request.mad.header.method = UMAD_METHOD_GET;
	}
	if (!arrives(call, &request))
		return false;
	tg_counters_answer(call->arrival, call->request, &call->answer->datagram);
	return true;
}

/* A Get of ClassPortInfo shows whether it would arrive. */
static bool ask_vendor_agent(const struct call *call)
{
	struct tg_datagram stand_in = *call->request;

	stand_in.mad.header.mgmt_class = UMAD_CLASS_PERF_MGMT;
	stand_in.mad.header.method = UMAD_METHOD_GET;
	stand_in.mad.header.attr_id = htobe16(CLASS_PORT_INFO);
	return arrives(call, &stand_in) &&
	       tg_registers_answer(call->arrival, call->request, &call->answer->datagram);
}

static bool ask_subnet_agent(const struct call *call)
{
	struct tg_sim_port *subject = tg_attribute(call->request) == IB_ATTR_PORT_INFO ?
					      tg_portinfo_subject(call->arrival, call->request) :
					      NULL;

	if (!tg_mkey_allows(tg_end_port(call->arrival), call->request, call->now)) {
		if (arrives_as_get(call) && subject && is_set(call))
			tg_portinfo_log(subject, call->request, TG_SET_BAD_KEY);
		return false;
	}
	if (subject)
		return ask_port_info(call, subject);
	if (tg_counters_stand_in(call->arrival->node, call->request))
		return ask_for_counters(call);
	if (!arrives(call, call->request))
		return false;
	if (is_set(call) && succeeded(call))
		tg_power_note_set(call->arrival->node, call->request);
	if (tg_attribute(call->request) == IB_ATTR_SWITCH_INFO && succeeded(call))
		keep_multicast_top(call);
	return true;
}

bool tg_agent_ask(unsigned int slot, const struct tg_sim_port *from, struct tg_sim_port *arrival,
		  struct tg_datagram *request, struct tg_output *answer, gint64 now)
{
	const struct call call = { slot, arrival, request, answer, now };
	const bool answered =
		tg_is_smp_class(request->mad.header.mgmt_class)	 ? ask_subnet_agent(&call) :
		request->mad.header.mgmt_class == TG_VENDOR_MADS ? ask_vendor_agent(&call) :
								   ask_for_counters(&call);

	/* ibsim would let an adapter answer over the link that the request has taken down. */
	return answered && !answer->datagram.status &&
	       (arrival->state != TG_DOWN || arrival->node == from->node);
}
