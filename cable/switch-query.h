/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Trap 128 names a switch and no port, so all its ports are read. OpenSM gets the trap and sweeps,
 * unless the switch has a damped cable or OpenSM would ignore it. Then the sweep is ours to ask
 * for. It is skipped, and PortStateChange is cleared, only if it would change nothing but damped
 * links that OpenSM has in its topology, that routing can spare, and that still have their peers.
 */
#ifndef CABLE_SWITCH_QUERY_H
#define CABLE_SWITCH_QUERY_H

#include "cable/tables.h"

/* As for the queries in cable/port-query.h. */
tg_time tg_switch_queries_deadline(const struct tg_ledger *ledger);
bool tg_switch_query_begin(struct tg_ledger *ledger, tg_time now, struct tg_mad *mad);
bool tg_switch_query_answer(struct tg_ledger *ledger, struct tg_mad *mad, tg_time now);

#endif
