/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Ports that are disabled with no record of it: by an SM whose records were not copied, or by
 * ibportstate. They are listed and can be released. They raise no alarm, and are not kept off.
 */
#ifndef CABLE_UNEXPLAINED_H
#define CABLE_UNEXPLAINED_H

#include "cable/cabling.h"

/* They are listed only while there are fewer watches, so that they take no room that matters. */
#define TG_MOST_UNEXPLAINED (TG_MOST_ADMINS / 4)

/* For a port of a switch, after a sweep: has it read if the sweep and the ledger disagree. */
void tg_unexplained_check(struct tg_ledger *ledger, const struct tg_port_snapshot *snapshot,
			  tg_time now);

#endif
