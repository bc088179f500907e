// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/work.h"

#include "cable/detours.h"
#include "cable/service.h"

bool tg_work_next(struct tg_ledger *ledger, tg_look_fn *look, void *context, tg_time now,
		  struct tg_work *work)
{
	struct tg_meter *meter = tg_ledger_take(ledger, now);
	struct tg_sighting sighting;

	if (!meter)
		return false;
	look(context, meter->id, &sighting);
	tg_cabling_learn(ledger, &sighting, now);
	tg_policy_serve(ledger, meter, now, work);
	tg_detours_notice(ledger, tg_meter_cable(ledger, meter));
	if (work->changes & TG_OVER_LIMIT)
		tg_service_consider(ledger, meter, now);
	return true;
}
