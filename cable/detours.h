/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the ledger asks of routing for each link between switches, and what comes of it. */
#ifndef CABLE_DETOURS_H
#define CABLE_DETOURS_H

#include "cable/tables.h"

/* After a port of the cable has been served. With sweep_on_trap FALSE its routes have to wait. */
void tg_detours_notice(struct tg_ledger *ledger, struct tg_cable *cable);

/* The SM's routing now has the lost link as it is: down, or about to be made Active. */
void tg_detours_revive(struct tg_ledger *ledger, struct tg_health *health);

/* After new options, or as the SM is `routing`: what has waited goes ahead, and checks expire. */
void tg_detours_reopen(struct tg_ledger *ledger, bool routing);

enum tg_avoid tg_detours_level(const struct tg_ledger *ledger, const struct tg_admin *admin);

/* Whether the record has anything to do with routing, and so has to stay. */
bool tg_detours_concern(const struct tg_ledger *ledger, const struct tg_admin *admin);

/* The outcome, if there is one for the present request; or NULL. */
const struct tg_outcome *tg_detours_outcome(const struct tg_ledger *ledger,
					    const struct tg_admin *admin);

#endif
