/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Serves the ports that need attention, each with its cabling brought up to date first. */
#ifndef CABLE_WORK_H
#define CABLE_WORK_H

#include "cable/cabling.h"
#include "cable/detect/traps.h"

/* False if there is no work to hand out. */
bool tg_work_next(struct tg_ledger *ledger, tg_look_fn *look, void *context, tg_time now,
		  struct tg_work *work);
tg_time tg_work_deadline(const struct tg_ledger *ledger);

#endif
