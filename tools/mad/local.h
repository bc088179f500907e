/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * A local InfiniBand port, through libibumad: requests, their answers and their time-outs.
 * There are no threads: every callback runs inside tg_local_wait() or tg_local_call().
 */
#ifndef TOOLS_MAD_LOCAL_H
#define TOOLS_MAD_LOCAL_H

#include <glib.h>
#include <infiniband/umad.h>
#include <infiniband/umad_sa.h>
#include <infiniband/umad_sm.h>

#include "trap/notice.h"
#include "trap/time.h"

#define TG_PERMISSIVE_LID 0xffff

union tg_packet {
	struct umad_hdr hdr;
	struct umad_sa_packet sa;
	struct umad_smp smp;
};

/* What the SM has told the port. LIDs are 0 until it has. */
struct tg_local_state {
	struct tg_gid gid;
	uint16_t lid;
	uint16_t sm_lid;
	uint16_t pkey_index; /* of the default partition, in which the SA lives */
	uint8_t sm_sl;
};

struct tg_local_user {
	/* If set, the port receives SA Reports. True has the Report answered. */
	bool (*on_report)(void *data, const union tg_packet *report, uint16_t from_lid);
	/* If set, runs after every wait, those inside tg_local_call() too. */
	void (*after_wait)(void *data);
	void *data;
	bool sends_traps;
	bool queries_nodes; /* with SMPs, and in the performance and the vendor's class */
	/* If set, it gets each answer to a tg_local_send(), and each such MAD that has timed out.
	 */
	void (*on_answer)(void *data, const union tg_packet *mad, bool answered);
};

enum tg_agent {
	TG_AGENT_SA,
	TG_AGENT_SMP,
	TG_AGENT_DIRECTED,
	TG_AGENT_PERFORMANCE,
	TG_AGENT_VENDOR,
	TG_AGENTS
};

struct tg_local {
	struct tg_local_state state;
	struct tg_local_user user;
	char ca[UMAD_CA_NAME_LEN];
	int number;
	int fd;
	/* The same three, but on an adapter that has a device of its own for SMPs. */
	char smi_ca[UMAD_CA_NAME_LEN];
	int smi_number;
	int smi_fd;
	int agents[TG_AGENTS];
	int issm_fd;
	/* If set, turns a request that is no Report into its answer, or returns false. */
	bool (*answer)(const struct tg_local *port, union tg_packet *mad);
	bool simulated;
	bool broken; /* the device is gone, and this has been said */
	uint32_t next_tid;
	GQueue requests;
};

static inline int tg_local_fd(const struct tg_local *port, enum tg_agent agent)
{
	return agent == TG_AGENT_SMP || agent == TG_AGENT_DIRECTED ? port->smi_fd : port->fd;
}

/* `answer` is NULL if none came in time. */
typedef void tg_answer_fn(void *data, const union tg_packet *answer);

/*
 * These three give the MAD a TID and send it: to the SM's LID, or if it is a directed SMP along
 * its path. tg_local_post() expects no answer. `done` runs once, and never before the next wait.
 */
bool tg_local_post(struct tg_local *port, const union tg_packet *mad);
void tg_local_request(struct tg_local *port, const union tg_packet *mad, tg_answer_fn *done,
		      void *data);
bool tg_local_call(struct tg_local *port, union tg_packet *request_then_answer);

/* The same to any LID. tg_local_send() leaves the TID, which is from `next_tid`, to the caller. */
bool tg_local_call_at(struct tg_local *port, uint16_t lid, union tg_packet *request_then_answer,
		      tg_time timeout);
bool tg_local_send(struct tg_local *port, uint16_t lid, const union tg_packet *mad,
		   tg_time timeout);

/* Handles at most one MAD, and returns whether there was one. Waits no longer than `span`, nor so
 * long that a signal goes unseen. */
bool tg_local_wait(struct tg_local *port, tg_time span);

/* An empty request of a class. */
union tg_packet tg_mad_new(uint8_t class, uint8_t method, uint16_t attribute);

bool tg_sim_read_state(struct tg_local *port, struct tg_local_state *state);

/* Asks for the requests that reach this port, until port->issm_fd is closed. */
bool tg_sim_claim(struct tg_local *port);

#endif
