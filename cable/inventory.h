/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What changes the ledger's inventory, and gives its cables their health. */
#ifndef CABLE_INVENTORY_H
#define CABLE_INVENTORY_H

#include "cable/expected.h"

/*
 * Looks. Finds or adds the health of the cable between two ports; without causes, it is then about
 * the first. NULL if the SM has just found either port elsewhere, or if `most` healths exist.
 */
struct tg_health *tg_expected_health(struct tg_ledger *ledger, const struct tg_port *port,
				     const struct tg_port *peer, uint32_t most, tg_time now);

/* The same for an expected cable, about one of its ends. */
struct tg_health *tg_known_health(struct tg_ledger *ledger, const struct tg_known_cable *known,
				  unsigned int side, uint32_t most, tg_time now);

/* One of its ports has answered so, at that time. */
void tg_expected_note(struct tg_ledger *ledger, struct tg_known_cable *known,
		      enum tg_presence presence, tg_time when);

/* Expects the cable as it is. False if it was expected so already. */
bool tg_expected_accept(struct tg_ledger *ledger, struct tg_cable *cable, tg_time now);

#endif
