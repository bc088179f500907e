/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Records and totals from the ledger. */
#ifndef CABLE_VIEW_H
#define CABLE_VIEW_H

#include "cable/cabling.h"
#include "cable/moment.h"
#include "cable/record.h"

/* Whether it is listed as drained or off, or as on its way off or on. */
bool tg_view_is_out_of_service(const struct tg_cable *cable);

/* Whether that end has a row in `ports`. A cable that is out of service or muted always has one. */
bool tg_view_has_row(const struct tg_cable *cable, unsigned int side, tg_time now);

/* The cable as seen from one end. */
void tg_view_record(const struct tg_ledger *ledger, const struct tg_cable *cable, unsigned int side,
		    struct tg_moment moment, struct tg_record *record);

/* Adds the cable and its rows to the totals. */
void tg_view_count(const struct tg_cable *cable, tg_time now, struct tg_summary *summary);

/* Whether a watch has anything to store, and what. */
bool tg_view_is_stored(const struct tg_admin *admin, tg_time now);
bool tg_view_stored(const struct tg_ledger *ledger, const struct tg_admin *admin,
		    struct tg_moment moment, struct tg_record *record);

/* What to store of the budget. */
void tg_view_budget(const struct tg_ledger *ledger, struct tg_moment moment,
		    struct tg_budget *budget);

#endif
