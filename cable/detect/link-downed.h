/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Beside a foreign SM no trap need tell of a loss of link, so losses are counted by LinkDowned. */
#ifndef CABLE_DETECT_LINK_DOWNED_H
#define CABLE_DETECT_LINK_DOWNED_H

#include "cable/tables.h"

/* With a reading of each end. */
void tg_link_downed_observe(struct tg_ledger *ledger, struct tg_known_cable *known,
			    const struct tg_counts *const counts[2], tg_time now);

#endif
