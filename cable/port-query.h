/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The SMPs behind each reading and each Set. OpenSM's picture may be out of date, so a probe reads
 * every link on its way, and checks whose answer it got. Before it disables a link between
 * switches it does the same for the far end, by a way that does without the link.
 */
#ifndef CABLE_PORT_QUERY_H
#define CABLE_PORT_QUERY_H

#include "cable/ledger.h"
#include "trap/port-info.h"

#define TG_PROBES 4 /* each has one SMP out at a time */

enum tg_smp_kind {
	TG_SMP_NONE,
	TG_GET_PORT_INFO,
	TG_GET_NODE_INFO,
	TG_SET_PORT_INFO,
	TG_GET_SWITCH_INFO,
	TG_CLEAR_STATE_CHANGE, /* the answer is good only if the rest is as OpenSM wants it */
};

struct tg_smp {
	enum tg_smp_kind kind;
	unsigned int probe;
	struct tg_port_id port; /* of the switch that should be at the end of the route */
	uint8_t hop_count;
	uint8_t route[TG_MOST_HOPS]; /* the port out of each node, from the SM's own */
	struct tg_port_info info; /* to set */
};

/* Gives it the route of the first `hops` of that path. */
void tg_smp_route(struct tg_smp *smp, const struct tg_path *path, unsigned int hops);

struct tg_answer {
	bool good; /* it came, with status 0 */
	uint64_t port_guid; /* this and the next are from NodeInfo */
	uint8_t local_port;
	struct tg_port_info info; /* or the bytes of another attribute */
};

struct tg_probe {
	struct tg_admin *admin; /* NULL while it is idle */
	struct tg_port_id target;
	enum {
		TG_STEP_WAY_TO_NEAR,
		TG_STEP_PORT,
		TG_STEP_PORT_0,
		TG_STEP_NEAR_NODE,
		TG_STEP_WAY_TO_FAR,
		TG_STEP_FAR_NODE,
		TG_STEP_SET,
	} step;
	struct tg_path near, far;
	uint64_t far_guid;
	uint8_t hop;
	bool answered;
	bool unconfigured;
	struct tg_answer answer;
	struct tg_port_info info;
};

/* Zeroed at first. */
struct tg_probes {
	struct tg_probe list[TG_PROBES];
};

/*
 * Takes one step, which may yield an SMP. False if there is none to take before
 * tg_probes_deadline(). Each SMP must get exactly one tg_probes_answer(), if only a bad one.
 */
bool tg_probes_step(struct tg_probes *probes, struct tg_ledger *ledger, tg_time now,
		    struct tg_smp *smp);
void tg_probes_answer(struct tg_probes *probes, unsigned int probe, const struct tg_answer *answer);
tg_time tg_probes_deadline(const struct tg_probes *probes, const struct tg_ledger *ledger);

#endif
