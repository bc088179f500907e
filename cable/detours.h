/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * What the ledger asks of routing for each link between switches, and what it makes of the answers.
 * `wishes` in the ledger rises whenever there is something new to ask.
 */
#ifndef CABLE_DETOURS_H
#define CABLE_DETOURS_H

#include "cable/hold.h"
#include "cable/ledger.h"

/* After a port of the cable has been served. With sweep_on_trap FALSE its routes have to wait. */
void tg_detours_notice(struct tg_ledger *ledger, struct tg_cable *cable);

/* As OpenSM routes: its picture has the link as it is now, down or about to be made Active. */
void tg_detours_revive(struct tg_ledger *ledger, struct tg_health *health);

/* After new options, or as OpenSM is `routing`: what has waited goes ahead, and verdicts lapse. */
void tg_detours_reopen(struct tg_ledger *ledger, bool routing);

enum tg_avoid tg_detours_avoidance(const struct tg_ledger *ledger, const struct tg_admin *admin);

/* Whether the watch has anything to do with routing, and so has to stay. */
bool tg_detours_concern(const struct tg_ledger *ledger, const struct tg_admin *admin);

/* Whether a verdict is awaited. */
bool tg_detours_is_asking(const struct tg_admin *admin);

/* The outcome, if there is one for the present wish; or NULL. */
const struct tg_outcome *tg_detours_outcome(const struct tg_ledger *ledger,
					    const struct tg_admin *admin);

/* What routing has made of the present wish. */
void tg_detours_tell(struct tg_ledger *ledger, struct tg_admin *admin,
		     const struct tg_outcome *outcome, tg_time now);

/* Whether the engine can do without the link of a watch that is asking. */
void tg_detours_judge(struct tg_ledger *ledger, struct tg_admin *admin, enum tg_hold verdict,
		      tg_time now);

#endif
