/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A cable whose error counters grow faster than its speed allows, or are full. */
#ifndef CABLE_DETECT_ERRORS_H
#define CABLE_DETECT_ERRORS_H

#include "cable/tables.h"

/* Looks. Takes a reading of one of its ends. */
void tg_errors_observe(struct tg_ledger *ledger, struct tg_known_cable *known, unsigned int side,
		       enum tg_reader reader, const struct tg_counts *counts, tg_time now);

#endif
