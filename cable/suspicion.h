/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* When many cables go bad together, the fault is their switch's, or a setting's. */
#ifndef CABLE_SUSPICION_H
#define CABLE_SUSPICION_H

#include "cable/tables.h"

/* After a cause has come or gone on one of the switch's cables. */
void tg_suspicion_weigh(struct tg_ledger *ledger, uint64_t guid, tg_time now);

/* Raises an event, if one is due at `suspects_due`. */
void tg_suspicion_announce(struct tg_ledger *ledger, tg_time now);

enum tg_suspect tg_suspicion_of_fabric(const struct tg_ledger *ledger);
bool tg_suspicion_falls_on(const struct tg_ledger *ledger, uint64_t guid);

/* What a cable with a cause may be bad for. */
enum tg_suspect tg_suspicion_of(const struct tg_ledger *ledger, const struct tg_cable *cable);

/* Port 0 of a suspect switch, or zero. */
void tg_suspicion_name(const struct tg_ledger *ledger, struct tg_port *port);

#endif
