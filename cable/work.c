// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/work.h"

#include "cable/detours.h"
#include "cable/health.h"
#include "cable/admin.h"
#include "cable/suspicion.h"

static void follow_health(struct tg_ledger *ledger, struct tg_cable *cable, tg_time now)
{
	struct tg_health *health = cable->health;

	if (!health || !health->reconsider)
		return;
	health->reconsider = false;
	if (tg_health_disabling_cause(ledger, cable) != TG_CAUSES)
		tg_admin_consider(ledger, cable, health->subject, now);
}

bool tg_work_next(struct tg_ledger *ledger, tg_look_fn *look, void *context, tg_time now,
		  struct tg_work *work)
{
	struct tg_port_snapshot snapshot;
	struct tg_meter *meter;
	struct tg_cable *cable;

	if (tg_is_due(ledger->health_due, now))
		tg_health_attend(ledger, now);
	if (tg_is_due(ledger->suspects_due, now))
		tg_suspicion_announce(ledger, now);
	meter = tg_ledger_take(ledger, now);
	if (!meter)
		return false;
	look(context, meter->id, &snapshot);
	tg_cabling_learn(ledger, &snapshot, now);
	tg_policy_serve(ledger, meter, now, work);
	cable = tg_meter_cable(ledger, meter);
	tg_health_follow_traps(ledger, cable, now);
	tg_detours_notice(ledger, cable);
	if (work->changes & TG_OVER_LIMIT)
		tg_admin_consider(ledger, cable, tg_cable_side(cable, meter->id), now);
	follow_health(ledger, cable, now);
	return true;
}

tg_time tg_work_deadline(const struct tg_ledger *ledger)
{
	return tg_earlier(tg_ledger_deadline(ledger),
			  tg_earlier(ledger->health_due, ledger->suspects_due));
}
