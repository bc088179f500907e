/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The babbling-port policy. tg_policy_trap() decides in constant time and leaves what follows in
 * the ledger; tg_policy_next() hands that out as work, for another thread to carry out.
 */
#ifndef TRAP_POLICY_H
#define TRAP_POLICY_H

#include "trap/guards.h"
#include "trap/ledger.h"

/* OpenSM's own thresholds. */
#define TG_REPORTED_TRAPS 10
#define TG_TOLERATED_TRAPS 250
#define TG_ACTIVE_GAP (5 * TG_SEC)
#define TG_NOISY_GAP (60 * TG_SEC)

struct tg_rules {
	tg_time report_interval;
	bool babbling_port_policy;
};

enum tg_verdict {
	TG_REPORTED,
	TG_HELD_BACK,
	TG_UNTRACKED, /* the ledger is full of ports that matter more */
};

/* If several come in one piece of work, they happened in this order. */
enum tg_change {
	TG_RECOVERED = 1 << 0,
	TG_STARTED = 1 << 1,
	TG_SUSPECT = 1 << 2, /* one of the first ten, which OpenSM answers with a light sweep */
	TG_BECAME_NOISY = 1 << 3,
	TG_SUMMARY = 1 << 4, /* the run reached 100, 1,000, 10,000 ... */
	TG_VERIFY = 1 << 5, /* see whether the link is disabled by now */
	TG_DISABLE = 1 << 6,
	TG_KEPT = 1 << 7, /* routing cannot do without the link */
	TG_RETURNED = 1 << 8, /* routing avoids the link, and need not any more */
	TG_ASK = 1 << 9, /* it has earned a disable: answer with tg_policy_disable() or _hold() */
	TG_BECAME_CHRONIC = 1 << 10,
};

struct tg_work {
	struct tg_port port; /* a copy, whose `changes` and `reports` are the work */
	uint32_t slot;
};

enum tg_verdict tg_policy_trap(struct tg_ledger *ledger, const struct tg_rules *rules,
			       const struct tg_source *source, unsigned int kind, tg_time now);

/* False if there is nothing to do before tg_ledger_deadline(). The work may be empty. */
bool tg_policy_next(struct tg_ledger *ledger, const struct tg_rules *rules, tg_time now,
		    struct tg_work *work);

void tg_policy_routed(struct tg_ledger *ledger, struct tg_port *port, enum tg_routed routed);

/* It is asked about again every ten seconds while it babbles. Returns whether the reason is new. */
bool tg_policy_hold(struct tg_ledger *ledger, struct tg_port *port, enum tg_hold hold);

/* An operator's order stands whatever babbling_port_policy says, and needs no traps. */
void tg_policy_disable(struct tg_ledger *ledger, struct tg_port *port, bool ordered);

/* No Reports until then. The port is still counted, routed around and disabled. */
void tg_policy_mute(struct tg_ledger *ledger, struct tg_port *port, tg_time until);

/* It has sent over 250 traps too slowly for OpenSM to notice, and is still at it. */
bool tg_port_is_chronic(const struct tg_port *port, tg_time now);

/* The link is confirmed to be disabled. */
void tg_policy_disabled(struct tg_ledger *ledger, struct tg_port *port);

/* Ends the port's run whatever its state, and drops what was still to be done for it. */
void tg_policy_reset(struct tg_ledger *ledger, struct tg_port *port);

#endif
