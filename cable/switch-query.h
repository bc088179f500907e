/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Trap 128 names a switch and no port, so all its ports are read. OpenSM gets the trap and sweeps,
 * unless the switch has a damped cable or OpenSM would ignore it. Then the sweep is ours to ask
 * for. It is skipped, and PortStateChange is cleared, only if it would change nothing but damped
 * links that OpenSM has in its topology, that routing can spare, and that still have their peers.
 */
#ifndef CABLE_SWITCH_QUERY_H
#define CABLE_SWITCH_QUERY_H

#include "cable/detect/flapping.h"
#include "cable/port-query.h"

#define TG_INSPECTIONS 4 /* each has one SMP out at a time */

enum tg_trap_128 {
	TG_128_PASS,
	TG_128_REPORT, /* repress and report it, as OpenSM would */
	TG_128_REPRESS, /* no more than that, as it is over ten in a row */
};

enum tg_trap_128 tg_inspection_trap(struct tg_ledger *ledger, uint64_t guid, tg_time now);

struct tg_inspection {
	struct tg_switch_record *record; /* NULL while it is idle */
	enum {
		TG_INSPECT_NODE,
		TG_INSPECT_SAMPLE, /* only the ports to failing switches; the rest comes later */
		TG_INSPECT_SWITCH,
		TG_INSPECT_PORTS,
		TG_INSPECT_PORT_0,
		TG_INSPECT_CLEAR,
		TG_INSPECT_PORTS_AGAIN,
		TG_INSPECT_PEER, /* of a damped link that is up */
		TG_INSPECT_LAST_PORT, /* that link's own port, if its peer is silent */
	} step;
	struct tg_path path;
	unsigned int number, ports;
	bool taken;
	bool changed; /* some port that is not damped is not as OpenSM has it */
	bool state_change; /* PortStateChange, as it was read */

	tg_time sent_at;
	uint8_t sm_state; /* the port's phase then */
	bool answered;
	struct tg_answer answer;
};

/* Zeroed at first. */
struct tg_inspections {
	struct tg_inspection list[TG_INSPECTIONS];
};

/* As for the probes in cable/port-query.h. */
bool tg_inspections_step(struct tg_inspections *inspections, struct tg_ledger *ledger,
			 tg_look_fn *look, void *context, tg_time now, struct tg_smp *smp);
void tg_inspections_answer(struct tg_inspections *inspections, unsigned int index,
			   const struct tg_answer *answer);
tg_time tg_inspections_deadline(const struct tg_inspections *inspections,
				const struct tg_ledger *ledger);

#endif
