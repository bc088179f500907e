// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/unexplained.h"

#include "cable/admin.h"

static void survey(struct tg_ledger *ledger, const struct tg_port_snapshot *snapshot, tg_time now)
{
	struct tg_cable *cable = tg_cabling_track(ledger, snapshot, now);
	const unsigned int side = tg_cable_side(cable, snapshot->port.id);
	struct tg_admin *admin =
		tg_cable_is_in_use(cable) ?
			tg_ledger_get_admin(ledger, cable, side, TG_MOST_UNEXPLAINED) :
			NULL;

	if (!admin) {
		tg_ledger_tidy(ledger, cable);
		return;
	}
	tg_admin_search(ledger, admin, side, 1);
	admin->surveying = true;
}

void tg_unexplained_check(struct tg_ledger *ledger, const struct tg_port_snapshot *snapshot,
			  tg_time now)
{
	const struct tg_cable *cable = tg_ledger_find_cable(ledger, snapshot->port.id);

	if (snapshot->disabled)
		survey(ledger, snapshot, now);
	else if (cable && tg_cable_is_unexplained(cable) &&
		 tg_same_port(tg_admin_target(cable->admin)->id, snapshot->port.id))
		tg_ledger_schedule(ledger, cable->admin, 0);
}
