/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the SM learns of the fabric: which ports are cabled together, resets, and its own role. */
#ifndef CABLE_CABLING_H
#define CABLE_CABLING_H

#include "cable/ledger.h"
#include "trap/port-info.h"

/* What the SM knows of a port and its peer. */
struct tg_port_snapshot {
	struct tg_port port;
	struct tg_port peer; /* zero if it knows of none */
	bool linked; /* the link is in its picture now; otherwise the peer is a memory */
	bool disabled; /* the port is, in that picture */
	uint8_t port_state; /* enum tg_phase, of the port in that picture */
};

typedef void tg_look_fn(void *context, struct tg_port_id id, struct tg_port_snapshot *snapshot);

/* The links that an order is about, as the SM knows them. */
struct tg_links {
	unsigned int count;
	struct tg_port_snapshot list[UINT8_MAX];
};

/*
 * Updates the cables of either port, if there are any. A port that is linked to another than
 * before is on a new cable, and is judged afresh; a record stays with the port that is off.
 */
void tg_cabling_learn(struct tg_ledger *ledger, const struct tg_port_snapshot *snapshot,
		      tg_time now);

/* The same, but adds the cable if there is none, as tg_ledger_get_cable() does. */
struct tg_cable *tg_cabling_track(struct tg_ledger *ledger, const struct tg_port_snapshot *snapshot,
				  tg_time now);

/* The switch has been reset, which enables all its ports. */
void tg_cabling_switch_reset(struct tg_ledger *ledger, uint64_t guid);

/* The ledger takes the graph over. `settled` says that a sweep has ended: what waited goes on. */
void tg_cabling_set_graph(struct tg_ledger *ledger, struct tg_graph *graph, bool settled,
			  tg_time now);

/* Another SM has been master, and may have released any link: the records disable none anew. */
void tg_cabling_disown(struct tg_ledger *ledger, tg_time now);

/* On losing mastership: nothing more is sent, and disables that have not begun are dropped. */
void tg_cabling_stand_down(struct tg_ledger *ledger, tg_time now);

#endif
