/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Between the inventory's cables and the ledger's, which follow the fabric as it is cabled. */
#ifndef CABLE_EXPECTED_H
#define CABLE_EXPECTED_H

#include "cable/tables.h"

/* The expected cable with the same two ends, or NULL. */
struct tg_known_cable *tg_expected_find(const struct tg_ledger *ledger,
					const struct tg_cable *cable);

/* The one at either end, which may lead elsewhere; or NULL. */
struct tg_known_cable *tg_expected_at_ends(const struct tg_ledger *ledger,
					   const struct tg_cable *cable);

/* Whether its link is known to be down, so that it can show nothing. */
bool tg_expected_is_missing(const struct tg_ledger *ledger, const struct tg_cable *cable);

/* Gives a port whose peer the SM does not know the one that is expected. */
void tg_expected_complete(const struct tg_ledger *ledger, struct tg_port_snapshot *snapshot);

/* The expected cable, as if it were linked. */
struct tg_port_snapshot tg_expected_snapshot(const struct tg_known_cable *known);

#endif
