// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "sim/agents.h"

#include <errno.h>
#include <unistd.h>

#define MAX_TRANSFERS 16384
/* A short ACK time gets more retries, so that a peer that is merely slow is not given up. */
#define TOTAL_TIMEOUT 10000

static struct tg_agent agents[TG_MAX_AGENTS];

static bool has_oui(uint8_t mgmt_class)
{
	return mgmt_class >= UMAD_CLASS_VENDOR_RANGE2_START &&
	       mgmt_class <= UMAD_CLASS_VENDOR_RANGE2_END;
}

/* The agent that takes requests with any of these methods. */
static struct tg_agent *find_server(const struct umad_reg_attr *wanted)
{
	for (struct tg_agent *agent = agents; agent < agents + TG_MAX_AGENTS; agent++) {
		const struct umad_reg_attr *attr = &agent->attr;

		if (agent->inbox && attr->mgmt_class == wanted->mgmt_class &&
		    attr->mgmt_class_version == wanted->mgmt_class_version &&
		    (!has_oui(attr->mgmt_class) || attr->oui == wanted->oui) &&
		    ((attr->method_mask[0] & wanted->method_mask[0]) ||
		     (attr->method_mask[1] & wanted->method_mask[1])))
			return agent;
	}
	return NULL;
}

static bool is_allowed(const struct umad_reg_attr *attr)
{
	if (attr->rmpp_version > UMAD_RMPP_VERSION || (has_oui(attr->mgmt_class) && !attr->oui))
		return false;
	if (attr->rmpp_version && attr->mgmt_class && ibrmpp_header_size(attr->mgmt_class) < 0)
		return false;
	return !find_server(attr);
}

static int new_endpoint(struct ibrmpp_endpoint **endpoint, uint64_t ack_time)
{
	int error = ibrmpp_endpoint_new(endpoint);

	if (error)
		return error;
	ibrmpp_set_limit(*endpoint, IBRMPP_LIMIT_TRANSFERS, MAX_TRANSFERS);
	ibrmpp_set_limit(*endpoint, IBRMPP_LIMIT_ACK_TIME, ack_time);
	if (TOTAL_TIMEOUT / ack_time > ibrmpp_get_limit(*endpoint, IBRMPP_LIMIT_RETRIES))
		ibrmpp_set_limit(*endpoint, IBRMPP_LIMIT_RETRIES, TOTAL_TIMEOUT / ack_time);
	return 0;
}

int tg_agent_add(struct tg_inbox *inbox, const struct umad_reg_attr *attr, uint64_t ack_time)
{
	static unsigned int registrations;
	struct ibrmpp_endpoint *endpoint;
	int id = 0, error;

	if (!is_allowed(attr))
		return -EINVAL;
	while (tg_agent_by_id(id))
		id++;
	if (id == TG_MAX_AGENTS)
		return -ENOMEM;
	error = new_endpoint(&endpoint, ack_time);
	if (error)
		return error;
	agents[id] = (struct tg_agent){
		.inbox = inbox,
		.endpoint = endpoint,
		.attr = *attr,
		.id = id,
		/* ibsim reuses its slots: what was meant for the last owner must not match. */
		.tid_prefix = (getpid() + 613 * registrations++) * TG_MAX_AGENTS + id,
		.raw = !attr->rmpp_version || (attr->flags & UMAD_USER_RMPP),
	};
	return id;
}

void tg_agent_remove(struct tg_agent *agent)
{
	ibrmpp_endpoint_free(agent->endpoint);
	*agent = (struct tg_agent){ 0 };
}

struct tg_agent *tg_agent_by_id(int id)
{
	return id >= 0 && id < TG_MAX_AGENTS && agents[id].inbox ? &agents[id] : NULL;
}

struct tg_agent *tg_agent_for(const union tg_sim_mad *mad)
{
	const struct umad_hdr *header = &mad->header;
	const uint8_t *oui = mad->vendor.oui;
	struct umad_reg_attr wanted = {
		.mgmt_class = header->mgmt_class,
		.mgmt_class_version = header->class_version,
		.oui = oui[0] << 16 | oui[1] << 8 | oui[2],
	};

	if (tg_is_response(header)) {
		uint16_t tid_prefix = be64toh(header->tid) >> 32;
		struct tg_agent *agent = tg_agent_by_id(tid_prefix % TG_MAX_AGENTS);

		return agent && agent->tid_prefix == tid_prefix ? agent : NULL;
	}
	wanted.method_mask[header->method / 64] = 1ULL << header->method % 64;
	return find_server(&wanted);
}

void tg_agent_set_tid(const struct tg_agent *agent, struct umad_hdr *request)
{
	request->tid = htobe64((uint64_t)agent->tid_prefix << 32 | (uint32_t)be64toh(request->tid));
}
