/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Serves the ports that need attention, each with its cabling brought up to date first. */
#ifndef CABLE_WORK_H
#define CABLE_WORK_H

#include "cable/cabling.h"
#include "cable/policy.h"

typedef void tg_look_fn(void *context, struct tg_port_id id, struct tg_sighting *sighting);

/* False if there is nothing to do before tg_ledger_deadline(). */
bool tg_work_next(struct tg_ledger *ledger, tg_look_fn *look, void *context, tg_time now,
		  struct tg_work *work);

#endif
