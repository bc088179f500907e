/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Whether a link can be spared, as far as the ledger and its copy of the fabric know. */
#ifndef CABLE_GUARDS_H
#define CABLE_GUARDS_H

#include "cable/hold.h"
#include "cable/tables.h"

enum tg_asker {
	TG_BY_POLICY,
	TG_BY_POLICY_AGAIN, /* for a disable that the budget has paid for */
	TG_BY_OPERATOR, /* not held to max_disables, min_uplinks or dry_run */
};

/*
 * On entry, `*side` is the end that babbled or was named. If no guard but dry_run holds the link,
 * it is set to the end to switch off, which is the one nearer to the SM.
 */
enum tg_hold tg_guards_check(const struct tg_ledger *ledger, const struct tg_cable *cable,
			     enum tg_asker asker, tg_time now, uint8_t *side);

/* The hold of observe, of the console's `sweep off` or of dry_run, if one applies. */
enum tg_hold tg_guards_mode(const struct tg_ledger *ledger, enum tg_asker asker);

/* Of max_disables, in this hour. A dry run has a budget of its own. */
uint32_t tg_guards_disables_left(const struct tg_ledger *ledger, tg_time now);

/* Whether dry_run would have disabled the link, and it is still as bad. */
bool tg_guards_would_disable(const struct tg_admin *admin);

/* The way to a switch, which is firm if it needs no link that is off or going off. */
bool tg_guards_path(const struct tg_ledger *ledger, uint64_t guid, struct tg_path *path);

#endif
