// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "record/view.h"

#include <string.h>

#include "cable/detours.h"
#include "cable/health.h"
#include "cable/policy.h"
#include "cable/rate.h"
#include "cable/service.h"
#include "cable/suspicion.h"

static enum tg_pending pending_of(const struct tg_watch *watch)
{
	const struct tg_service *service = &watch->service;

	if (service->wanted == service->seen || watch->surveying ||
	    (service->recabled && service->seen == TG_UNKNOWN))
		return TG_PENDING_NOTHING;
	return service->wanted == TG_OFF ? TG_PENDING_DISABLE : TG_PENDING_RELEASE;
}

bool tg_view_is_out_of_service(const struct tg_cable *cable)
{
	return cable->watch && (tg_cable_seen(cable) == TG_OFF || pending_of(cable->watch) ||
				cable->watch->service.drained);
}

bool tg_view_has_row(const struct tg_cable *cable, unsigned int side, tg_time now)
{
	if (cable->ends[0].meter || cable->ends[1].meter)
		return cable->ends[side].meter;
	return cable->watch && cable->watch->subject == side &&
	       ((tg_view_is_out_of_service(cable) && !cable->watch->unread) ||
		tg_cable_is_muted(cable, now));
}

static void read_meter(const struct tg_ledger *ledger, const struct tg_meter *meter,
		       struct tg_moment moment, struct tg_end_record *end)
{
	const struct tg_tally *tally = &ledger->tallies[tg_meter_slot(ledger, meter)];

	end->chronic = tg_meter_is_chronic(meter, moment.now);
	end->first = tg_to_wall(meter->first, moment);
	end->last = tg_to_wall(meter->last, moment);
	end->since = meter->state == TG_QUIET ? 0 : tg_to_wall(meter->run_start, moment);
	end->rate = tg_rate_read(meter->level, meter->last, moment.now);
	end->run = meter->run;
	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++) {
		end->traps[signal] = meter->counts[signal];
		end->reported[signal] = tally->reported[signal];
		end->sent[signal] = tally->sent[signal];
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
		end->switched_off = cable->watch->service.side == side;
		end->since = tg_to_wall(cable->watch->service.since, moment);
	}
}

static void read_watch(const struct tg_ledger *ledger, const struct tg_watch *watch,
		       unsigned int side, struct tg_moment moment, struct tg_record *record)
{
	struct tg_service *service = &record->service;

	*service = watch->service;
	service->side = service->side != side;
	if (!tg_cable_is_muted(watch->cable, moment.now)) {
		service->muted_until = 0;
		service->mute_note = (struct tg_note){ 0 };
	}
	tg_service_convert_times(service, moment, tg_to_wall);
	record->release_at = tg_to_wall(tg_service_release_at(ledger, watch), moment);
	record->pending = pending_of(watch);
	if (!tg_cable_is_in_use(watch->cable) || moment.now < watch->kept_until)
		g_strlcpy(record->failure, watch->failure ?: "", sizeof(record->failure));
}

static void read_routes(const struct tg_ledger *ledger, const struct tg_watch *watch,
			struct tg_moment moment, struct tg_record *record)
{
	const struct tg_outcome *outcome = tg_detours_outcome(ledger, watch);

	if (!tg_detours_concern(ledger, watch) || !ledger->graph)
		return;
	if (!record->pending && !(outcome && outcome->settled))
		record->pending = watch->service.drained  ? TG_PENDING_DRAIN :
				  watch->routes.returning ? TG_PENDING_RELEASE :
							    TG_PENDING_NOTHING;
	if (!outcome || (!watch->routes.avoid && !outcome->obstacle))
		return;
	record->end.routed_around = record->peer.routed_around =
		outcome->clear && watch->routes.avoid;
	record->left = (struct tg_routes_record){ .time = tg_to_wall(watch->routes.told_at, moment),
						  .routes = outcome->routes,
						  .groups = outcome->groups };
	g_strlcpy(record->left.why, tg_obstacle_text(outcome->obstacle), sizeof(record->left.why));
}

static const char *reason_of(const struct tg_cable *cable, unsigned int side)
{
	const struct tg_meter *meter = cable->ends[side].meter;
	const struct tg_watch *watch = cable->watch;

	switch (tg_cable_state(cable, side)) {
	case TG_DISABLED:
		return watch->service.reason;
	case TG_HELD:
		if (watch && watch->held)
			return tg_hold_text(watch->hold);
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
	if (!cable->watch)
		return;
	read_watch(ledger, cable->watch, side, moment, record);
	read_routes(ledger, cable->watch, moment, record);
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
	census->drained += cable->watch && cable->watch->service.drained;
}

void tg_view_count(const struct tg_cable *cable, tg_time now, struct tg_status *status)
{
	const bool muted = tg_cable_is_muted(cable, now);
	bool listed = false, either_chronic = false;

	for (unsigned int side = 0; side < 2; side++) {
		const struct tg_meter *meter = cable->ends[side].meter;
		const bool chronic = meter && tg_meter_is_chronic(meter, now);

		if (!tg_view_has_row(cable, side, now))
			continue;
		count(&status->ports, cable, tg_cable_state(cable, side), chronic, muted);
		either_chronic |= chronic;
		listed = true;
	}
	if (listed)
		count(&status->cables, cable,
		      MAX(tg_cable_state(cable, 0), tg_cable_state(cable, 1)), either_chronic,
		      muted);
	for (unsigned int cause = 0, causes = muted ? 0 : causes_of(cable, now); cause < TG_CAUSES;
	     cause++)
		status->causes[cause] += causes >> cause & 1;
}

bool tg_view_is_stored(const struct tg_watch *watch, tg_time now)
{
	const struct tg_service *service = &watch->service;

	return watch->cable &&
	       (service->wanted == TG_OFF || (service->seen != TG_IN_USE && !watch->unread) ||
		service->drained || service->avoided ||
		now < tg_later(service->muted_until, service->probation_until));
}

bool tg_view_stored(const struct tg_ledger *ledger, const struct tg_watch *watch,
		    struct tg_moment moment, struct tg_record *record)
{
	if (!tg_view_is_stored(watch, moment.now))
		return false;
	tg_view_record(ledger, watch->cable, watch->subject, moment, record);
	/* A search has set nothing, and a rate that dies away is no reason to write. */
	if (watch->unread)
		record->service.seen = TG_IN_USE;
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
