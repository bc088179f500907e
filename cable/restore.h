/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Records back into the ledger, after a restart. */
#ifndef CABLE_RESTORE_H
#define CABLE_RESTORE_H

#include "cable/cabling.h"
#include "cable/moment.h"
#include "cable/record.h"

/* Counts are added to those since the start. A service that the ledger has already is newer. */
void tg_restore_record(struct tg_ledger *ledger, const struct tg_record *record,
		       struct tg_moment moment);
void tg_restore_budget(struct tg_ledger *ledger, const struct tg_budget *budget,
		       struct tg_moment moment);

/* The record's cable, seen from its target. */
struct tg_port_snapshot tg_restore_snapshot(const struct tg_record *record);

#endif
