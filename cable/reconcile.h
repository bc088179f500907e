/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Brings a cable's port to the state that is wanted: when to read the port, what each answer means,
 * when to set it, and when to give up. cable/queries.h sends the SMPs.
 */
#ifndef CABLE_RECONCILE_H
#define CABLE_RECONCILE_H

#include "cable/admin.h"
#include "trap/port-info.h"

/* How long a Set waits for the state file to be written. */
#define TG_STORE_TIMEOUT (5 * TG_SEC)

/* For a record that is due. True if its port is to be read; or it is rescheduled or dropped. */
bool tg_reconcile_begin(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now);

/* The port has answered a Get. True if it is now to be set as is wanted. */
bool tg_reconcile_read(struct tg_ledger *ledger, struct tg_admin *admin,
		       const struct tg_port_info *info, tg_time now);

/* Before that Set goes out, and after. `answer` is NULL if there was none, or a refusal. */
void tg_reconcile_setting(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now);
void tg_reconcile_set(struct tg_ledger *ledger, struct tg_admin *admin,
		      const struct tg_port_info *answer, tg_time now);

/* There is no way to the port, or something on the way did not answer. */
void tg_reconcile_unanswered(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now);

#endif
