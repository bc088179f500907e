// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "record/restore.h"

#include "cable/cabling.h"
#include "cable/health.h"
#include "cable/policy.h"
#include "cable/service.h"

/* The clock on the wall may have been set back since. */
static tg_time past_from_wall(tg_time wall, struct tg_moment moment)
{
	return tg_earlier(tg_from_wall(wall, moment), moment.now);
}

void tg_restore_budget(struct tg_ledger *ledger, const struct tg_budget *budget,
		       struct tg_moment moment)
{
	for (uint32_t i = 0; i < budget->count; i++)
		tg_budget_spend(&ledger->budget, past_from_wall(budget->spent[i], moment));
}

static void restore_meter(struct tg_ledger *ledger, const struct tg_end_record *end, bool avoided,
			  struct tg_moment moment)
{
	struct tg_meter *meter = end->tracked && end->port.id.guid ?
					 tg_ledger_get_meter(ledger, end->port.id) :
					 NULL;
	struct tg_tally *tally;

	if (!meter)
		return;
	tally = &ledger->tallies[tg_meter_slot(ledger, meter)];
	meter->first = past_from_wall(end->first, moment) ?: meter->first;
	meter->last = tg_later(meter->last, past_from_wall(end->last, moment));
	meter->run = meter->run ?: end->run;
	if (avoided && (end->state == TG_NOISY || end->state == TG_HELD))
		tg_policy_resume(ledger, meter, past_from_wall(end->since, moment), moment.now);
	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++) {
		meter->counts[signal] += end->traps[signal];
		tally->collected[signal] += end->traps[signal];
		tally->reported[signal] += end->reported[signal];
		tally->sent[signal] += end->sent[signal];
	}
}

static void restore_service(struct tg_watch *watch, const struct tg_record *record,
			    unsigned int side, struct tg_moment moment)
{
	struct tg_service *service = &watch->service;
	const bool same_peer =
		tg_same_port(watch->cable->ends[!side].id,
			     (record->service.side ? record->end : record->peer).port.id);
	const bool drained = service->drained;

	*service = record->service;
	service->side = side;
	service->drained = drained || (service->drained && same_peer);
	watch->subject = record->service.side && same_peer ? !side : side;
	tg_service_convert_times(service, moment, tg_from_wall);
	if (service->seen == TG_OFF)
		service->since = tg_earlier(service->since ?: moment.now, moment.now);
	/* The Set may have gone out after the file was written. */
	if (service->wanted == TG_OFF && service->seen == TG_IN_USE)
		service->seen = TG_UNKNOWN;
}

/* The time in which nobody watched does not count as clean. */
static void restore_health(struct tg_ledger *ledger, struct tg_cable *cable,
			   const struct tg_record *record, struct tg_moment moment)
{
	struct tg_health *health =
		record->causes ? tg_health_get(ledger, cable, cable->watch->subject, moment.now) :
				 NULL;

	if (!health)
		return;
	health->flaps += record->flaps;
	health->collected_flaps += record->flaps;
	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++) {
		const struct tg_condition_record *stored = &record->conditions[cause];
		struct tg_condition *condition = &health->conditions[cause];

		if (!stored->since || condition->since)
			continue;
		*condition = (struct tg_condition){ .since = past_from_wall(stored->since, moment),
						    .last = moment.now,
						    .relapses = stored->relapses };
		g_strlcpy(condition->evidence, stored->evidence, sizeof(condition->evidence));
	}
	tg_health_changed(ledger, health, moment.now);
}

struct tg_sighting tg_restore_sighting(const struct tg_record *record)
{
	const struct tg_port *end = &record->end.port, *peer = &record->peer.port;

	return (struct tg_sighting){ .port = record->service.side ? *peer : *end,
				     .peer = record->service.side ? *end : *peer };
}

void tg_restore_record(struct tg_ledger *ledger, const struct tg_record *record,
		       struct tg_moment moment)
{
	/* Of a late file, the ports may be in the ledger already, and on other cables. */
	const struct tg_sighting sighting = tg_restore_sighting(record);
	struct tg_cable *cable = tg_cabling_track(ledger, &sighting, moment.now);
	struct tg_watch *watch = tg_cable_is_in_use(cable) ?
					 tg_ledger_watch(ledger, cable, 0, TG_MOST_WATCHES) :
					 NULL;

	if (!watch) {
		tg_ledger_tidy(ledger, cable);
		return;
	}
	restore_service(watch, record, tg_cable_side(cable, tg_record_target(record)), moment);
	restore_meter(ledger, &record->end, record->service.avoided, moment);
	restore_meter(ledger, &record->peer, record->service.avoided, moment);
	restore_health(ledger, cable, record, moment);
	/* It is from a release without stamps, and no other SM can know of it. */
	if (!watch->service.stamp.run && !watch->service.avoided)
		tg_ledger_stamp(ledger, watch);
	tg_service_changed(ledger, watch);
}
