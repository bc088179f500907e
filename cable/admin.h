/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The decisions to disable and to release a link, by the policy or by order. Its record is then due
 * until the port is as it is wanted; see cable/reconcile.h.
 */
#ifndef CABLE_ADMIN_H
#define CABLE_ADMIN_H

#include "cable/guards.h"
#include "cable/tables.h"

#define TG_OUTCOME_KEPT TG_MINUTE /* for whoever gave the order */

/* Whether the policy wants the link off: for that end's traps, or for another cause. */
bool tg_admin_policy_wants_off(const struct tg_ledger *ledger, const struct tg_cable *cable,
			       unsigned int side);

/* Then this starts to disable it, or holds it. */
void tg_admin_consider(struct tg_ledger *ledger, struct tg_cable *cable, unsigned int side,
		       tg_time now);

/*
 * Starts to disable a link if the guards allow it, or says which guard does not. For the policy, it
 * first asks for a routability check, and returns TG_HOLD_NONE until that is answered.
 */
enum tg_hold tg_admin_disable(struct tg_ledger *ledger, struct tg_cable *cable, unsigned int side,
			      const char *reason, bool ordered, tg_time now);

/* TG_ON_DISABLE or TG_ON_RELEASE, without asking the guards. */
void tg_admin_want(struct tg_ledger *ledger, struct tg_admin *admin, enum tg_admin_input input,
		   bool ordered, tg_time now);

/* TG_ON_SEARCH or TG_ON_FOUND, for a link with no record: reads `ends` ends, from `side` on. */
void tg_admin_search(struct tg_ledger *ledger, struct tg_admin *admin, enum tg_admin_input input,
		     unsigned int side, unsigned int ends);

/* Gives up a disable that has not happened, or ends a search. The ports' runs go on. */
void tg_admin_withdraw(struct tg_ledger *ledger, struct tg_admin *admin, const char *failure,
		       tg_time now);

/* Takes the link to be in use, and starts its ports' runs afresh. A mute stays. */
void tg_admin_close(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now);

/* After any change to the record: has it stored, and updates the meters and the guards. */
void tg_admin_changed(struct tg_ledger *ledger, struct tg_admin *admin);

/* What routing has said of the link no longer holds. */
void tg_admin_forget_routes(struct tg_ledger *ledger, struct tg_admin *admin);

/* Ends the runs of both ports, and the cable's causes. */
void tg_admin_reset_runs(struct tg_ledger *ledger, const struct tg_cable *cable, tg_time now);

/* Records that a guard keeps the link on. False if the policy no longer wants it off. */
bool tg_admin_hold(struct tg_ledger *ledger, struct tg_cable *cable, unsigned int side,
		   enum tg_hold hold, tg_time now);

/* Whether the slot has anything to store. */
bool tg_admin_is_stored(const struct tg_admin *admin, tg_time now);

/* When the link will be released automatically, or TG_NEVER. */
tg_time tg_admin_release_at(const struct tg_ledger *ledger, const struct tg_admin *admin);

void tg_restore_budget(struct tg_ledger *ledger, const struct tg_budget *budget,
		       struct tg_moment moment);

/* The record's cable, seen from its target. */
struct tg_port_snapshot tg_restore_snapshot(const struct tg_record *record);

/* For a release. The proof begins once the link is on. A port with no known cable needs none. */
void tg_admin_ask_proof(struct tg_ledger *ledger, struct tg_admin *admin, tg_time check);

#endif
