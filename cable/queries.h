/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The ledger's queries: of one port, of all the ports of a switch, and of a cable's counters. */
#ifndef CABLE_QUERIES_H
#define CABLE_QUERIES_H

#include "cable/tables.h"

/* When an administrative record is due, and a query is free for it. */
tg_time tg_port_queries_deadline(const struct tg_ledger *ledger);

/* Once that time has come, and for each answer. Both return whether `mad` is to be sent. */
bool tg_port_query_begin(struct tg_ledger *ledger, tg_time now, struct tg_mad *mad);
bool tg_port_query_answer(struct tg_ledger *ledger, struct tg_mad *mad, tg_time now);

/* The same for a switch. */
tg_time tg_switch_queries_deadline(const struct tg_ledger *ledger);
bool tg_switch_query_begin(struct tg_ledger *ledger, tg_time now, struct tg_mad *mad);
bool tg_switch_query_answer(struct tg_ledger *ledger, struct tg_mad *mad, tg_time now);

/* And for counters. */
tg_time tg_counter_queries_deadline(const struct tg_ledger *ledger);
bool tg_counter_query_begin(struct tg_ledger *ledger, tg_time now, struct tg_mad *mad);

/* Has the counters of each of a switch's cables read out of turn. */
void tg_counter_queries_of_switch(struct tg_ledger *ledger, uint64_t guid);

#endif
