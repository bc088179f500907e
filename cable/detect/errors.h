/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A cable whose error counters grow faster than its speed allows, or are full. */
#ifndef CABLE_DETECT_ERRORS_H
#define CABLE_DETECT_ERRORS_H

#include "cable/tables.h"

/* Looks. Takes a reading of one of its ends. */
void tg_errors_observe(struct tg_ledger *ledger, struct tg_known_cable *known, unsigned int side,
		       enum tg_reader reader, const struct tg_counts *counts, tg_time now);

/* For a port that is read only once: more than a sound link counts in an hour is a cause. */
void tg_errors_judge_totals(struct tg_ledger *ledger, const struct tg_known_cable *known,
			    unsigned int side, const struct tg_counts *counts, tg_time now);

/* From the vendor's registers. */
void tg_errors_observe_rates(struct tg_ledger *ledger, struct tg_known_cable *known,
			     unsigned int side, const struct tg_bit_errors *errors, tg_time now);

#endif
