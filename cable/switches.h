/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The ledger's records of switches, and the way to each one's cables. */
#ifndef CABLE_SWITCHES_H
#define CABLE_SWITCHES_H

#include "cable/tables.h"

#define TG_FAILING_TIME TG_SEC /* a switch that dies loses all its links within this */

struct tg_switch_record *tg_switch_find(const struct tg_ledger *ledger, uint64_t guid);

/* Finds or adds it. NULL if the table is full of switches that matter. */
struct tg_switch_record *tg_switch_get(struct tg_ledger *ledger, uint64_t guid, tg_time now);

/* Has its ports read at that time, or sooner if that is planned already. */
void tg_switch_query_at(struct tg_ledger *ledger, struct tg_switch_record *record, tg_time when);

/* Whether it has just lost a link. `record` may be NULL. */
bool tg_switch_is_failing(const struct tg_switch_record *record, tg_time now);

/*
 * For a switch that may be dead, so that their traps are lost. Our SMPs go round it if they can.
 * False if there are none, or if this has been done since the last sweep.
 */
bool tg_switch_query_neighbors(struct tg_ledger *ledger, uint64_t guid, tg_time now);

/* The health of its next cable that has one, from `*number` on, which starts at 0; or NULL. */
struct tg_health *tg_switch_next_health(const struct tg_ledger *ledger, uint64_t guid,
					unsigned int *number);

#define TG_EACH_HEALTH(ledger, guid, health)                                        \
	for (unsigned int health##_number = 0; !health##_number; health##_number++) \
		for (struct tg_health * (health);                                   \
		     ((health) = tg_switch_next_health(ledger, guid, &health##_number));)

#endif
