/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A link that is narrow, worse than it has been, or slower than most of its like. */
#ifndef CABLE_DETECT_DEGRADED_H
#define CABLE_DETECT_DEGRADED_H

#include "cable/tables.h"

/* False if it is not, or if its training is not known. */
bool tg_degraded_find(const struct tg_ledger *ledger, const struct tg_known_cable *known,
		      char evidence[TG_EVIDENCE_SIZE]);

#endif
