// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Puts records back into the ledger, after a restart or from the master's copy. */

#include <glib.h>

#include "cable/admin.h"
#include "cable/cabling.h"
#include "cable/detect/traps.h"
#include "cable/health.h"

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

void tg_ledger_begin_restore(struct tg_ledger *ledger, const struct tg_snapshot *snapshot,
			     struct tg_moment moment)
{
	tg_versions_merge(&ledger->versions, &snapshot->versions);
	tg_restore_budget(ledger, &snapshot->budget, moment);
}

static void restore_meter(struct tg_ledger *ledger, const struct tg_end_record *end, bool avoided,
			  struct tg_moment moment)
{
	struct tg_meter *meter = end->tracked && end->port.id.guid ?
					 tg_ledger_get_meter(ledger, end->port.id) :
					 NULL;
	struct tg_report_counts *counts;

	if (!meter)
		return;
	counts = &ledger->report_counts[tg_meter_slot(ledger, meter)];
	meter->first = past_from_wall(end->first, moment) ?: meter->first;
	meter->last = tg_later(meter->last, past_from_wall(end->last, moment));
	meter->run = meter->run ?: end->run;
	if (avoided && (end->state == TG_NOISY || end->state == TG_HELD))
		tg_policy_resume(ledger, meter, past_from_wall(end->since, moment), moment.now);
	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++) {
		meter->counts[signal] += end->traps[signal];
		counts->collected[signal] += end->traps[signal];
		counts->reported[signal] += end->reported[signal];
		counts->sent[signal] += end->sent[signal];
	}
}

/* A link that was stored as on and to be disabled may be off, as the Set follows the writing. */
static void restore_state(struct tg_ledger *ledger, struct tg_admin *admin,
			  const struct tg_record *record)
{
	if (admin->stored.drained || admin->stored.proving)
		tg_admin_change(ledger, admin, admin->stored.drained ? TG_ON_DRAIN : TG_ON_PROVE);
	if (record->wanted == TG_IN_USE && record->seen == TG_IN_USE)
		return;
	tg_admin_change(ledger, admin, TG_ON_RESTORE);
	if (record->seen == TG_OFF)
		tg_admin_change(ledger, admin, TG_ON_READ_OFF);
	if (record->wanted == TG_IN_USE)
		tg_admin_change(ledger, admin, TG_ON_RELEASE);
}

static void restore_admin(struct tg_admin *admin, const struct tg_record *record, unsigned int side,
			  struct tg_moment moment)
{
	struct tg_admin_record *stored = &admin->stored;
	const bool same_peer =
		tg_same_port(admin->cable->ends[!side].id,
			     (record->admin.side ? record->end : record->peer).port.id);
	const bool drained = stored->drained;

	*stored = record->admin;
	stored->side = side;
	stored->drained = drained || (stored->drained && same_peer);
	admin->subject = record->admin.side && same_peer ? !side : side;
	tg_admin_convert_times(stored, moment, tg_from_wall);
	if (record->seen == TG_OFF)
		stored->since = tg_earlier(stored->since ?: moment.now, moment.now);
}

/* The time in which the SM was down does not count as clean. */
static void restore_health(struct tg_ledger *ledger, struct tg_cable *cable,
			   const struct tg_record *record, struct tg_moment moment)
{
	struct tg_health *health =
		record->causes ? tg_health_get(ledger, cable, cable->admin->subject, moment.now) :
				 NULL;

	if (!health)
		return;
	health->outage = record->outage ?: TG_OUTAGE_CABLE;
	health->flaps += record->flaps;
	health->collected_flaps += record->flaps;
	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++) {
		const struct tg_condition_record *stored = &record->conditions[cause];
		struct tg_condition *condition = &health->conditions[cause];

		if (!stored->since || condition->since)
			continue;
		*condition = (struct tg_condition){
			.since = past_from_wall(stored->since, moment),
			.last = cause == TG_CAUSE_TRAPS && !stored->relapses && !record->outage ?
					past_from_wall(stored->since, moment) :
					moment.now,
			.relapses = stored->relapses,
			.preexisting = stored->preexisting
		};
		g_strlcpy(condition->evidence, stored->evidence, sizeof(condition->evidence));
	}
	tg_health_changed(ledger, health, moment.now);
}

struct tg_port_snapshot tg_restore_snapshot(const struct tg_record *record)
{
	const struct tg_port *end = &record->end.port, *peer = &record->peer.port;

	return (struct tg_port_snapshot){ .port = record->admin.side ? *peer : *end,
					  .peer = record->admin.side ? *end : *peer };
}

void tg_ledger_restore(struct tg_ledger *ledger, const struct tg_record *record,
		       struct tg_moment moment)
{
	/* Of a late file, the ports may be in the ledger already, and on other cables. */
	const struct tg_port_snapshot snapshot = tg_restore_snapshot(record);
	struct tg_cable *cable = tg_cabling_track(ledger, &snapshot, moment.now);
	struct tg_admin *admin = tg_cable_is_in_use(cable) ?
					 tg_ledger_get_admin(ledger, cable, 0, TG_MOST_ADMINS) :
					 NULL;

	if (!admin) {
		tg_ledger_drop_if_unused(ledger, cable);
		return;
	}
	restore_admin(admin, record, tg_cable_side(cable, tg_record_target(record)), moment);
	restore_state(ledger, admin, record);
	restore_meter(ledger, &record->end, record->admin.avoided, moment);
	restore_meter(ledger, &record->peer, record->admin.avoided, moment);
	restore_health(ledger, cable, record, moment);
	/* Release 1.0.0 stored no versions, so no other SM can know of this record. */
	if (!admin->stored.version.run && !admin->stored.avoided &&
	    !(record->causes && tg_cable_is_in_use(cable)))
		tg_admin_new_version(ledger, admin);
	tg_admin_changed(ledger, admin);
}
