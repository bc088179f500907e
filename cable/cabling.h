/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Keeps the ledger's cables in line with the ports that the SM has cabled together. */
#ifndef CABLE_CABLING_H
#define CABLE_CABLING_H

#include "cable/tables.h"

/* Whether the SM has a link that is not a cable of the ledger's, though one of its ports is. */
bool tg_cabling_has_moved(const struct tg_ledger *ledger, const struct tg_port_snapshot *snapshot);

/*
 * Updates the cables of either port, if there are any. A port that is linked to another than
 * before is on a new cable, and is judged afresh; a record stays with the port that is off.
 */
void tg_cabling_learn(struct tg_ledger *ledger, const struct tg_port_snapshot *snapshot,
		      tg_time now);

/* Only if the link's one end has taken the place of a drained switch of its name: moves the drain.
 */
bool tg_cabling_inherit(struct tg_ledger *ledger, const struct tg_port_snapshot *snapshot,
			tg_time now);

/* As tg_cabling_learn(), but adds the cable if there is none, as tg_ledger_get_cable() does. */
struct tg_cable *tg_cabling_track(struct tg_ledger *ledger, const struct tg_port_snapshot *snapshot,
				  tg_time now);

/* Looks at the port, which may be zero, and learns from that. */
void tg_cabling_look(struct tg_ledger *ledger, struct tg_port_id id, tg_time now);

#define TG_UP_TEXT "the link has come up"

#endif
