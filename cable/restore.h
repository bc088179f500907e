/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Puts records back into the ledger, after a restart or from the master's copy. */
#ifndef CABLE_RESTORE_H
#define CABLE_RESTORE_H

#include "cable/tables.h"

void tg_restore_budget(struct tg_ledger *ledger, const struct tg_budget *budget,
		       struct tg_moment moment);

/* The record's cable, seen from its target. */
struct tg_port_snapshot tg_restore_snapshot(const struct tg_record *record);

#endif
