// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/unexplained.h"

#include "cable/service.h"

static void survey(struct tg_ledger *ledger, const struct tg_sighting *sighting, tg_time now)
{
	struct tg_cable *cable = tg_cabling_track(ledger, sighting, now);
	const unsigned int side = tg_cable_side(cable, sighting->port.id);
	struct tg_watch *watch = tg_cable_is_in_use(cable) ?
					 tg_ledger_watch(ledger, cable, side, TG_MOST_UNEXPLAINED) :
					 NULL;

	if (!watch) {
		tg_ledger_tidy(ledger, cable);
		return;
	}
	tg_service_search(ledger, watch, side, 1);
	watch->surveying = true;
}

void tg_unexplained_check(struct tg_ledger *ledger, const struct tg_sighting *sighting, tg_time now)
{
	const struct tg_cable *cable = tg_ledger_find_cable(ledger, sighting->port.id);

	if (sighting->disabled)
		survey(ledger, sighting, now);
	else if (cable && tg_cable_is_unexplained(cable) &&
		 tg_same_port(tg_watch_target(cable->watch)->id, sighting->port.id))
		tg_ledger_schedule(ledger, cable->watch, 0);
}
