/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The registered agents, and which of them gets a MAD. */
#ifndef SIM_AGENTS_H
#define SIM_AGENTS_H

#include "sim/datagram.h"
#include "sim/inbox.h"

#define TG_MAX_AGENTS 32

struct tg_agent {
	struct tg_inbox *inbox; /* NULL for a free slot */
	struct ibrmpp_endpoint *endpoint;
	struct umad_reg_attr attr;
	uint32_t id;
	uint16_t tid_prefix; /* bits 32 to 47 of its requests' TIDs; ibsim takes those above */
	bool raw; /* does its own RMPP, or none */
};

/* The agent's id, or a negative errno value. */
int tg_agent_add(struct tg_inbox *inbox, const struct umad_reg_attr *attr, uint64_t ack_time);
void tg_agent_remove(struct tg_agent *agent);

/* Each returns NULL if there is none. */
struct tg_agent *tg_agent_by_id(int id);
struct tg_agent *tg_agent_for(const union tg_sim_mad *mad);

void tg_agent_set_tid(const struct tg_agent *agent, struct umad_hdr *request);

/* False if an equal one is still in progress. */
bool tg_response_begin(const struct tg_agent *agent, const struct umad_hdr *response, uint16_t lid,
		       uint64_t now);

#endif
