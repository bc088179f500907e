/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reads one cable's counters and registers, an end at a time. */
#ifndef CABLE_COUNTER_QUERY_H
#define CABLE_COUNTER_QUERY_H

#include "cable/tables.h"

/* Each returns whether `mad` is to be sent. Its tag is the query's place in the poll. */
bool tg_counter_query_start(struct tg_ledger *ledger, struct tg_known_cable *known, bool urgent,
			    struct tg_mad *mad, tg_time now);
bool tg_counter_query_answer(struct tg_ledger *ledger, struct tg_mad *mad, tg_time now);

#endif
