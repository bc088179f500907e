/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Closes the distance between what is wanted of a cable and what is seen: when to read its port,
 * what each answer means, when to set it, and when to give up. cable/port-query.h does the asking.
 */
#ifndef CABLE_RECONCILE_H
#define CABLE_RECONCILE_H

#include "cable/admin.h"
#include "trap/port-info.h"

/* With a disk that hangs, before a Set goes out unstored. */
#define TG_STORE_PATIENCE (5 * TG_SEC)

/* For a watch that is due. True if its port is to be read; otherwise it is scheduled, or gone. */
bool tg_reconcile_attend(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now);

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
