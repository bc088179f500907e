// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "record/view.h"

#include <string.h>

#include "cable/detours.h"
#include "cable/policy.h"
#include "cable/rate.h"
#include "cable/service.h"

static tg_time to_wall(tg_time time, struct tg_moment moment)
{
	return time == TG_NEVER ? 0 : tg_since(time, moment.lead);
}

static tg_time from_wall(tg_time wall, struct tg_moment moment)
{
	return wall ? tg_after(wall, moment.lead) : 0;
}

/* The clock on the wall may have been set back since. */
static tg_time past_from_wall(tg_time wall, struct tg_moment moment)
{
	return tg_earlier(from_wall(wall, moment), moment.now);
}

static void convert_times(struct tg_service *service, struct tg_moment moment,
			  tg_time (*convert)(tg_time time, struct tg_moment moment))
{
	service->since = convert(service->since, moment);
	service->probation_until = convert(service->probation_until, moment);
	service->muted_until = convert(service->muted_until, moment);
	service->disable_note.time = convert(service->disable_note.time, moment);
	service->mute_note.time = convert(service->mute_note.time, moment);
	service->drain_note.time = convert(service->drain_note.time, moment);
}

static enum tg_pending pending_of(const struct tg_watch *watch)
{
	const struct tg_service *service = &watch->service;

	if (service->wanted == service->seen || (service->recabled && service->seen == TG_UNKNOWN))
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
	end->first = to_wall(meter->first, moment);
	end->last = to_wall(meter->last, moment);
	end->since = meter->state == TG_QUIET ? 0 : to_wall(meter->run_start, moment);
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
		end->since = to_wall(cable->watch->service.since, moment);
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
	convert_times(service, moment, to_wall);
	record->release_at = to_wall(tg_service_release_at(ledger, watch), moment);
	record->pending = pending_of(watch);
	if (!tg_cable_is_in_use(watch->cable) || moment.now < watch->kept_until)
		g_strlcpy(record->failure, watch->failure ?: "", sizeof(record->failure));
}

static void read_routes(const struct tg_ledger *ledger, const struct tg_watch *watch,
			struct tg_moment moment, struct tg_record *record)
{
	const struct tg_outcome *outcome = tg_detours_outcome(ledger, watch);

	if (!tg_detours_concern(watch) || !ledger->graph)
		return;
	if (!record->pending && !(outcome && outcome->settled))
		record->pending = watch->service.drained  ? TG_PENDING_DRAIN :
				  watch->routes.returning ? TG_PENDING_RELEASE :
							    TG_PENDING_NOTHING;
	if (!outcome || (!watch->routes.avoid && !outcome->obstacle))
		return;
	record->end.routed_around = record->peer.routed_around =
		outcome->clear && watch->routes.avoid;
	record->left = (struct tg_routes_record){ .time = to_wall(watch->routes.told_at, moment),
						  .routes = outcome->routes,
						  .groups = outcome->groups };
	g_strlcpy(record->left.why, tg_obstacle_text(outcome->obstacle), sizeof(record->left.why));
}

static const char *reason_of(const struct tg_cable *cable, unsigned int side)
{
	const struct tg_watch *watch = cable->watch;

	switch (tg_cable_state(cable, side)) {
	case TG_DISABLED:
		return watch->service.reason;
	case TG_HELD:
		return tg_hold_text(watch && watch->held ? watch->hold :
							   cable->ends[side].meter->hold);
	default:
		return "";
	}
}

void tg_view_record(const struct tg_ledger *ledger, const struct tg_cable *cable, unsigned int side,
		    struct tg_moment moment, struct tg_record *record)
{
	memset(record, 0, sizeof(*record));
	read_end(ledger, cable, side, moment, &record->end);
	read_end(ledger, cable, !side, moment, &record->peer);
	g_strlcpy(record->reason, reason_of(cable, side), sizeof(record->reason));
	if (!cable->watch)
		return;
	read_watch(ledger, cable->watch, side, moment, record);
	read_routes(ledger, cable->watch, moment, record);
}

static void count(struct tg_census *census, enum tg_state state, bool chronic, bool muted,
		  bool drained)
{
	census->all[state]++;
	census->unmuted[state] += !muted;
	census->chronic += chronic && !muted;
	census->muted += muted;
	census->drained += drained;
}

void tg_view_count(const struct tg_cable *cable, tg_time now, struct tg_status *status)
{
	const bool muted = tg_cable_is_muted(cable, now);
	const bool drained = cable->watch && cable->watch->service.drained;
	bool listed = false, either_chronic = false;

	for (unsigned int side = 0; side < 2; side++) {
		const struct tg_meter *meter = cable->ends[side].meter;
		const bool chronic = meter && tg_meter_is_chronic(meter, now);

		if (!tg_view_has_row(cable, side, now))
			continue;
		count(&status->ports, tg_cable_state(cable, side), chronic, muted, drained);
		either_chronic |= chronic;
		listed = true;
	}
	if (listed)
		count(&status->cables, MAX(tg_cable_state(cable, 0), tg_cable_state(cable, 1)),
		      either_chronic, muted, drained);
}

bool tg_view_stored(const struct tg_ledger *ledger, const struct tg_watch *watch,
		    struct tg_moment moment, struct tg_record *record)
{
	struct tg_service *service = &record->service;

	if (!watch->cable)
		return false;
	tg_view_record(ledger, watch->cable, watch->subject, moment, record);
	/* A search has set nothing, and a rate that dies away is no reason to write. */
	if (watch->unread)
		service->seen = TG_IN_USE;
	record->end.rate = record->peer.rate = 0;
	record->left = (struct tg_routes_record){ 0 };
	return service->wanted == TG_OFF || service->seen != TG_IN_USE || service->muted_until ||
	       service->drained || service->avoided || moment.now < watch->service.probation_until;
}

void tg_view_budget(const struct tg_ledger *ledger, struct tg_moment moment,
		    struct tg_budget *budget)
{
	for (uint32_t i = 0; i < ledger->budget.count; i++)
		if (tg_since(moment.now, ledger->budget.spent[i]) < TG_HOUR)
			tg_budget_spend(budget, to_wall(ledger->budget.spent[i], moment));
}

void tg_view_restore_budget(struct tg_ledger *ledger, const struct tg_budget *budget,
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
	convert_times(service, moment, from_wall);
	if (service->seen == TG_OFF)
		service->since = tg_earlier(service->since ?: moment.now, moment.now);
	/* The Set may have gone out after the file was written. */
	if (service->wanted == TG_OFF && service->seen == TG_IN_USE)
		service->seen = TG_UNKNOWN;
}

/* Of a late file, the ports may be in the ledger already, and on other cables. */
static struct tg_cable *place(struct tg_ledger *ledger, const struct tg_record *record, tg_time now)
{
	const struct tg_port *end = &record->end.port, *peer = &record->peer.port;
	const struct tg_sighting sighting = { .port = record->service.side ? *peer : *end,
					      .peer = record->service.side ? *end : *peer };

	return tg_cabling_track(ledger, &sighting, now);
}

void tg_view_restore(struct tg_ledger *ledger, const struct tg_record *record,
		     struct tg_moment moment)
{
	const struct tg_port_id target =
		(record->service.side ? record->peer : record->end).port.id;
	struct tg_cable *cable = place(ledger, record, moment.now);
	struct tg_watch *watch = tg_cable_is_in_use(cable) ?
					 tg_ledger_watch(ledger, cable, 0, TG_MOST_WATCHES) :
					 NULL;

	if (!watch) {
		tg_ledger_tidy(ledger, cable);
		return;
	}
	restore_service(watch, record, tg_cable_side(cable, target), moment);
	restore_meter(ledger, &record->end, record->service.avoided, moment);
	restore_meter(ledger, &record->peer, record->service.avoided, moment);
	tg_service_changed(ledger, watch);
}
