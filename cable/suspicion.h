/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * If many cables of a switch go bad together, it is suspected; if three switches are, a setting is
 * suspected instead.
 */
#ifndef CABLE_SUSPICION_H
#define CABLE_SUSPICION_H

#include "cable/tables.h"

/* After a cause has come or gone on one of the switch's cables. */
void tg_suspicion_update(struct tg_ledger *ledger, uint64_t guid, tg_time now);

/* At `suspects_due`: raises the events that are due, and ends suspicions that have grown old. */
void tg_suspicion_run_timers(struct tg_ledger *ledger, tg_time now);

enum tg_suspect tg_suspicion_of_fabric(const struct tg_ledger *ledger);

/* What is suspected in place of this cable, if anything. */
enum tg_suspect tg_suspicion_of(const struct tg_ledger *ledger, const struct tg_cable *cable);

/* Port 0 of a suspect switch, or zero. */
void tg_suspicion_name(const struct tg_ledger *ledger, struct tg_port *port);

#endif
