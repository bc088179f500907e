// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/view.h"

#include <string.h>

#include "cable/detours.h"
#include "cable/health.h"
#include "cable/detect/traps.h"
#include "cable/rate.h"
#include "cable/admin.h"
#include "cable/suspicion.h"

static enum tg_pending pending_of(const struct tg_admin *admin)
{
	const struct tg_admin_record *stored = &admin->stored;

	if (stored->wanted == stored->seen || admin->surveying ||
	    (stored->recabled && stored->seen == TG_UNKNOWN))
		return TG_PENDING_NOTHING;
	return stored->wanted == TG_OFF ? TG_PENDING_DISABLE : TG_PENDING_RELEASE;
}

bool tg_view_is_out_of_service(const struct tg_cable *cable)
{
	return cable->admin && (tg_cable_seen(cable) == TG_OFF || pending_of(cable->admin) ||
				cable->admin->stored.drained);
}

bool tg_view_has_row(const struct tg_cable *cable, unsigned int side, tg_time now)
{
	if (cable->ends[0].meter || cable->ends[1].meter)
		return cable->ends[side].meter;
	return cable->admin && cable->admin->subject == side &&
	       ((tg_view_is_out_of_service(cable) && !cable->admin->unread) ||
		tg_cable_is_muted(cable, now));
}

static void read_meter(const struct tg_ledger *ledger, const struct tg_meter *meter,
		       struct tg_moment moment, struct tg_end_record *end)
{
	const struct tg_report_counts *counts =
		&ledger->report_counts[tg_meter_slot(ledger, meter)];

	end->chronic = tg_meter_is_chronic(meter, moment.now);
	end->first = tg_to_wall(meter->first, moment);
	end->last = tg_to_wall(meter->last, moment);
	end->since = meter->state == TG_QUIET ? 0 : tg_to_wall(meter->run_start, moment);
	end->rate = tg_rate_read(meter->level, meter->last, moment.now);
	end->run = meter->run;
	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++) {
		end->traps[signal] = meter->counts[signal];
		end->reported[signal] = counts->reported[signal];
		end->sent[signal] = counts->sent[signal];
	}
}

static void read_end(const struct tg_ledger *ledger, const struct tg_cable *cable,
		     unsigned int side, struct tg_moment moment, struct tg_end_record *end)
{
	if (!cable->ends[side].id.guid)
		return;
	tg_end_read(&cable->ends[side], &end->port);
	end->state = tg_cable_state(cable, side);
	end->tracked = tg_view_has_row(cable, side, moment.now);
	if (cable->ends[side].meter)
		read_meter(ledger, cable->ends[side].meter, moment, end);
	if (tg_cable_seen(cable) == TG_OFF) {
		end->switched_off = cable->admin->stored.side == side;
		end->since = tg_to_wall(cable->admin->stored.since, moment);
	}
}

static void read_admin(const struct tg_ledger *ledger, const struct tg_admin *admin,
		       unsigned int side, struct tg_moment moment, struct tg_record *record)
{
	struct tg_admin_record *stored = &record->admin;

	*stored = admin->stored;
	stored->side = stored->side != side;
	if (!tg_cable_is_muted(admin->cable, moment.now)) {
		stored->muted_until = 0;
		stored->mute_note = (struct tg_note){ 0 };
	}
	tg_admin_convert_times(stored, moment, tg_to_wall);
	record->release_at = tg_to_wall(tg_admin_release_at(ledger, admin), moment);
	record->pending = pending_of(admin);
	if (!tg_cable_is_in_use(admin->cable) || moment.now < admin->kept_until)
		g_strlcpy(record->failure, admin->failure ?: "", sizeof(record->failure));
}

static void read_routes(const struct tg_ledger *ledger, const struct tg_admin *admin,
			struct tg_moment moment, struct tg_record *record)
{
	const struct tg_outcome *outcome = tg_detours_outcome(ledger, admin);

	if (!tg_detours_concern(ledger, admin) || !ledger->graph)
		return;
	if (!record->pending && !(outcome && outcome->settled))
		record->pending = admin->stored.drained	  ? TG_PENDING_DRAIN :
				  admin->routes.returning ? TG_PENDING_RELEASE :
							    TG_PENDING_NOTHING;
	if (!outcome || (!admin->routes.avoid && !outcome->obstacle))
		return;
	record->end.routed_around = record->peer.routed_around =
		outcome->clear && admin->routes.avoid;
	record->left = (struct tg_routes_record){ .time = tg_to_wall(admin->routes.told_at, moment),
						  .routes = outcome->routes,
						  .groups = outcome->groups };
	g_strlcpy(record->left.why, tg_obstacle_text(outcome->obstacle), sizeof(record->left.why));
}

static const char *reason_of(const struct tg_cable *cable, unsigned int side)
{
	const struct tg_meter *meter = cable->ends[side].meter;
	const struct tg_admin *admin = cable->admin;

	switch (tg_cable_state(cable, side)) {
	case TG_DISABLED:
		return admin->stored.reason;
	case TG_HELD:
		if (admin && admin->held)
			return tg_hold_text(admin->hold);
		return tg_hold_text(meter && meter->state == TG_HELD ? meter->hold :
								       cable->health->hold);
	default:
		return "";
	}
}

static unsigned int causes_of(const struct tg_cable *cable, tg_time now)
{
	unsigned int causes = tg_cable_causes(cable);

	for (const struct tg_end *end = cable->ends; end < cable->ends + 2; end++)
		if (tg_meter_is_noisy(end->meter) ||
		    (end->meter && tg_meter_is_chronic(end->meter, now)))
			causes |= 1 << TG_CAUSE_TRAPS;
	return causes;
}

static void read_health(const struct tg_ledger *ledger, const struct tg_health *health,
			struct tg_moment moment, struct tg_record *record)
{
	record->flaps = health->flaps;
	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++) {
		const struct tg_condition *condition = &health->conditions[cause];
		struct tg_condition_record *shown = &record->conditions[cause];

		if (!condition->since)
			continue;
		shown->since = tg_to_wall(condition->since, moment);
		shown->last = tg_to_wall(condition->last, moment);
		shown->until = tg_to_wall(tg_health_until(ledger, health, cause), moment);
		shown->relapses = condition->relapses;
		g_strlcpy(shown->evidence, condition->evidence, sizeof(shown->evidence));
	}
}

void tg_view_record(const struct tg_ledger *ledger, const struct tg_cable *cable, unsigned int side,
		    struct tg_moment moment, struct tg_record *record)
{
	memset(record, 0, sizeof(*record));
	read_end(ledger, cable, side, moment, &record->end);
	read_end(ledger, cable, !side, moment, &record->peer);
	g_strlcpy(record->reason, reason_of(cable, side), sizeof(record->reason));
	record->causes = causes_of(cable, moment.now);
	record->suspect = record->causes ? tg_suspicion_of(ledger, cable) : TG_SUSPECT_NOTHING;
	if (cable->health)
		read_health(ledger, cable->health, moment, record);
	if (!cable->admin)
		return;
	read_admin(ledger, cable->admin, side, moment, record);
	read_routes(ledger, cable->admin, moment, record);
}

static void count(struct tg_census *census, const struct tg_cable *cable, enum tg_state state,
		  bool chronic, bool muted)
{
	const bool unexplained = tg_cable_is_unexplained(cable);

	census->all[state] += !unexplained;
	census->unmuted[state] += !unexplained && !muted;
	census->unexplained += unexplained;
	census->chronic += chronic && !muted;
	census->muted += muted;
	census->drained += cable->admin && cable->admin->stored.drained;
}

void tg_view_count(const struct tg_cable *cable, tg_time now, struct tg_summary *summary)
{
	const bool muted = tg_cable_is_muted(cable, now);
	bool listed = false, either_chronic = false;

	for (unsigned int side = 0; side < 2; side++) {
		const struct tg_meter *meter = cable->ends[side].meter;
		const bool chronic = meter && tg_meter_is_chronic(meter, now);

		if (!tg_view_has_row(cable, side, now))
			continue;
		count(&summary->ports, cable, tg_cable_state(cable, side), chronic, muted);
		either_chronic |= chronic;
		listed = true;
	}
	if (listed)
		count(&summary->cables, cable,
		      MAX(tg_cable_state(cable, 0), tg_cable_state(cable, 1)), either_chronic,
		      muted);
	for (unsigned int cause = 0, causes = muted ? 0 : causes_of(cable, now); cause < TG_CAUSES;
	     cause++)
		summary->causes[cause] += causes >> cause & 1;
}

bool tg_view_is_stored(const struct tg_admin *admin, tg_time now)
{
	const struct tg_admin_record *stored = &admin->stored;

	return admin->cable &&
	       (stored->wanted == TG_OFF || (stored->seen != TG_IN_USE && !admin->unread) ||
		stored->drained || stored->avoided ||
		now < tg_later(stored->muted_until, stored->probation_until));
}

bool tg_view_stored(const struct tg_ledger *ledger, const struct tg_admin *admin,
		    struct tg_moment moment, struct tg_record *record)
{
	if (!tg_view_is_stored(admin, moment.now))
		return false;
	tg_view_record(ledger, admin->cable, admin->subject, moment, record);
	/* A search has set nothing, and a rate that dies away is no reason to write. */
	if (admin->unread)
		record->admin.seen = TG_IN_USE;
	record->end.rate = record->peer.rate = 0;
	record->left = (struct tg_routes_record){ 0 };
	record->suspect = TG_SUSPECT_NOTHING;
	return true;
}

void tg_view_budget(const struct tg_ledger *ledger, struct tg_moment moment,
		    struct tg_budget *budget)
{
	for (uint32_t i = 0; i < ledger->budget.count; i++)
		if (tg_since(moment.now, ledger->budget.spent[i]) < TG_HOUR)
			tg_budget_spend(budget, tg_to_wall(ledger->budget.spent[i], moment));
}
