// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Records and totals from the ledger, which stays as it is. */
#include <glib.h>
#include <string.h>

#include "cable/admin.h"
#include "cable/detect/traps.h"
#include "cable/detours.h"
#include "cable/health.h"
#include "cable/suspicion.h"
#include "cable/expected.h"

#define PAGE 64 /* cables in one call */

static enum tg_pending pending_of(const struct tg_admin *admin)
{
	const struct tg_admin_record *stored = &admin->stored;

	if (admin->state == TG_ADMIN_PROVING)
		return TG_PENDING_RELEASE;
	if (tg_admin_wanted(admin) == tg_admin_seen(admin) || admin->state == TG_ADMIN_CONFIRMING ||
	    (stored->recabled && tg_admin_seen(admin) == TG_UNKNOWN))
		return TG_PENDING_NOTHING;
	return tg_admin_wanted(admin) == TG_OFF ? TG_PENDING_DISABLE : TG_PENDING_RELEASE;
}

/* Whether it is listed as drained or off, or as on its way off or on. */
static bool is_out_of_service(const struct tg_cable *cable)
{
	return cable->admin && (tg_cable_seen(cable) == TG_OFF || pending_of(cable->admin) ||
				cable->admin->stored.drained);
}

/* A cable that is out of service or muted always has one. */
static bool has_row(const struct tg_cable *cable, unsigned int side, tg_time now)
{
	if (cable->ends[0].meter || cable->ends[1].meter)
		return cable->ends[side].meter;
	return cable->admin && cable->admin->subject == side &&
	       ((is_out_of_service(cable) && !tg_admin_is_reading(cable->admin)) ||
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
	const struct tg_known_cable *known =
		tg_inventory_cable(&ledger->inventory, cable->ends[side].id);

	if (!cable->ends[side].id.guid)
		return;
	if (known)
		memcpy(end->errors,
		       known->ends[tg_known_side(known, cable->ends[side].id)].tally.totals,
		       sizeof(end->errors));
	tg_end_read(&cable->ends[side], &end->port);
	end->state = tg_cable_state(cable, side);
	end->tracked = has_row(cable, side, moment.now);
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

	record->wanted = tg_admin_wanted(admin);
	record->seen = tg_admin_seen(admin);
	*stored = admin->stored;
	stored->side = stored->side != side;
	if (!tg_cable_is_muted(admin->cable, moment.now)) {
		stored->muted_until = 0;
		stored->mute_note = (struct tg_note){ 0 };
	}
	tg_admin_convert_times(stored, moment, tg_to_wall);
	record->release_at = tg_to_wall(tg_admin_release_at(ledger, admin), moment);
	record->pending = pending_of(admin);
	record->proving_until =
		tg_to_wall(admin->state == TG_ADMIN_PROVING ? admin->proof.until : 0, moment);
	if (tg_admin_has_failed_proof(admin))
		g_strlcpy(record->failure, stored->reason, sizeof(record->failure));
	else if (!tg_cable_is_in_use(admin->cable) || moment.now < admin->kept_until)
		g_strlcpy(record->failure, admin->failure ?: "", sizeof(record->failure));
}

static void read_routes(const struct tg_ledger *ledger, const struct tg_admin *admin,
			struct tg_moment moment, struct tg_record *record)
{
	const struct tg_outcome *outcome = tg_detours_outcome(ledger, admin);

	if (!tg_detours_concern(ledger, admin) || !ledger->reach)
		return;
	if (!record->pending && !(outcome && outcome->settled))
		record->pending = admin->stored.drained		     ? TG_PENDING_DRAIN :
				  admin->state == TG_ADMIN_RETURNING ? TG_PENDING_RELEASE :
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
		if (admin && admin->state == TG_ADMIN_HELD)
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
	record->outage = tg_cable_outage(health->cable);
	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++) {
		const struct tg_condition *condition = &health->conditions[cause];
		struct tg_condition_record *shown = &record->conditions[cause];

		if (!condition->since)
			continue;
		shown->since = tg_to_wall(condition->since, moment);
		shown->last = tg_to_wall(condition->last, moment);
		shown->until = tg_to_wall(tg_health_until(ledger, health, cause), moment);
		shown->relapses = condition->relapses;
		shown->preexisting = condition->preexisting;
		g_strlcpy(shown->evidence, condition->evidence, sizeof(shown->evidence));
	}
}

static void read_expected(const struct tg_ledger *ledger, const struct tg_cable *cable,
			  struct tg_record *record)
{
	static const uint8_t statuses[] = { [TG_PRESENT] = TG_STATUS_ACTIVE,
					    [TG_IDLE] = TG_STATUS_INIT,
					    [TG_MISSING] = TG_STATUS_DOWN };
	const struct tg_port_id id = record->end.port.id;
	const struct tg_known_cable *own = tg_inventory_cable(&ledger->inventory, id);
	const struct tg_known_cable *known = own ?: tg_expected_at_ends(ledger, cable);

	if (!known || !ledger->judging.compared)
		return;
	if (known->presence != TG_MOVED) {
		record->link = statuses[known->presence];
		return;
	}
	record->link = !own || own->ends[tg_known_side(own, id)].found.guid ? TG_STATUS_ACTIVE :
									      TG_STATUS_DOWN;
	if (own)
		record->expected = tg_known_port(&own->ends[!tg_known_side(own, id)]);
}

static void read_record(const struct tg_ledger *ledger, const struct tg_cable *cable,
			unsigned int side, struct tg_moment moment, struct tg_record *record)
{
	memset(record, 0, sizeof(*record));
	read_end(ledger, cable, side, moment, &record->end);
	read_end(ledger, cable, !side, moment, &record->peer);
	g_strlcpy(record->reason, reason_of(cable, side), sizeof(record->reason));
	record->causes = causes_of(cable, moment.now);
	record->suspect = record->causes ? tg_suspicion_of(ledger, cable) : TG_SUSPECT_NOTHING;
	read_expected(ledger, cable, record);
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

static void count_cable(const struct tg_cable *cable, tg_time now, struct tg_summary *summary)
{
	const bool muted = tg_cable_is_muted(cable, now);
	bool listed = false, either_chronic = false;

	for (unsigned int side = 0; side < 2; side++) {
		const struct tg_meter *meter = cable->ends[side].meter;
		const bool chronic = meter && tg_meter_is_chronic(meter, now);

		if (!has_row(cable, side, now))
			continue;
		count(&summary->ports, cable, tg_cable_state(cable, side), chronic, muted);
		either_chronic |= chronic;
		listed = true;
	}
	if (listed)
		count(&summary->cables, cable,
		      MAX(tg_cable_state(cable, 0), tg_cable_state(cable, 1)), either_chronic,
		      muted);
	for (unsigned int cause = 0, causes = muted ? 0 :
						      tg_alarming_causes(causes_of(cable, now),
									 tg_cable_outage(cable));
	     cause < TG_CAUSES; cause++)
		summary->causes[cause] += causes >> cause & 1;
}

bool tg_ledger_summarize(const struct tg_ledger *ledger, uint32_t *cursor, tg_time now,
			 struct tg_summary *summary)
{
	for (unsigned int outcome = 0; !*cursor && outcome < TG_TRAP_OUTCOMES; outcome++) {
		summary->outcomes[outcome] = ledger->outcomes[outcome];
		summary->received += ledger->outcomes[outcome];
	}
	if (!*cursor) {
		summary->suspect = tg_suspicion_of_fabric(ledger);
		summary->suspect_switches = ledger->suspects;
		tg_suspicion_name(ledger, &summary->suspect_switch);
		summary->evicted = ledger->evicted;
		summary->evicted_traps = ledger->evicted_traps;
		summary->disables_left = tg_guards_disables_left(ledger, now);
	}
	for (const uint32_t end = *cursor + PAGE; *cursor < end && *cursor < ledger->cables.high;)
		count_cable(tg_cable_at(ledger, (*cursor)++), now, summary);
	return *cursor < ledger->cables.high;
}

/* The administrative records come first, for rows without a meter, and then the meters. */
bool tg_ledger_next_row(const struct tg_ledger *ledger, uint32_t *cursor, tg_time now,
			struct tg_port_id *id)
{
	const struct tg_admin *admin;

	if (*cursor >= ledger->admins.high) {
		const uint32_t slot = MAX(*cursor, TG_MOST_ADMINS) - TG_MOST_ADMINS;

		if (slot >= ledger->meters.high)
			return false;
		*id = tg_meter_at(ledger, slot)->id;
		*cursor = TG_MOST_ADMINS + slot + 1;
		return true;
	}
	admin = tg_admin_at(ledger, (*cursor)++);
	*id = (struct tg_port_id){ 0 };
	if (admin->cable && !admin->cable->ends[admin->subject].meter &&
	    has_row(admin->cable, admin->subject, now))
		*id = admin->cable->ends[admin->subject].id;
	return true;
}

void tg_ledger_read_row(const struct tg_ledger *ledger, struct tg_port_id id,
			struct tg_moment moment, struct tg_record *record)
{
	struct tg_port_snapshot snapshot;
	struct tg_cable cable;

	tg_ledger_look(ledger, id, &snapshot);
	tg_expected_complete(ledger, &snapshot);
	cable = tg_cable_as_seen(tg_ledger_find_cable(ledger, id), &snapshot);
	read_record(ledger, &cable, tg_cable_side(&cable, id), moment, record);
}

bool tg_ledger_read_port(const struct tg_ledger *ledger, struct tg_port_id id, struct tg_port *port)
{
	const struct tg_cable *cable = tg_ledger_find_cable(ledger, id);

	if (cable)
		tg_end_read(&cable->ends[tg_cable_side(cable, id)], port);
	return cable;
}

bool tg_ledger_visit_ends(const struct tg_ledger *ledger, uint32_t *cursor, bool out_of_service,
			  void (*visit)(void *context, struct tg_port_id id, const char *name),
			  void *context)
{
	for (const uint32_t end = *cursor + PAGE; *cursor < end && *cursor < ledger->admins.high;) {
		const struct tg_cable *cable = tg_admin_at(ledger, (*cursor)++)->cable;

		for (unsigned int side = 0;
		     cable && is_out_of_service(cable) == out_of_service && side < 2; side++)
			visit(context, cable->ends[side].id, cable->ends[side].name ?: "");
	}
	return *cursor < ledger->admins.high;
}

void tg_ledger_begin_snapshot(const struct tg_ledger *ledger, struct tg_moment moment,
			      struct tg_snapshot *snapshot)
{
	snapshot->versions = ledger->versions;
	snapshot->inventory = tg_ledger_inventory_version(ledger);
	for (uint32_t i = 0; i < ledger->budget.count; i++)
		if (tg_since(moment.now, ledger->budget.spent[i]) < TG_HOUR)
			tg_budget_spend(&snapshot->budget,
					tg_to_wall(ledger->budget.spent[i], moment));
}

bool tg_ledger_next_stored(const struct tg_ledger *ledger, uint32_t *cursor,
			   struct tg_moment moment, struct tg_record *record)
{
	const struct tg_admin *admin;

	do {
		if (*cursor >= ledger->admins.high)
			return false;
		admin = tg_admin_at(ledger, (*cursor)++);
	} while (!tg_admin_is_stored(admin, moment.now));
	read_record(ledger, admin->cable, admin->subject, moment, record);
	/* A search has set nothing, and what is not restored is no reason to write. */
	if (tg_admin_is_reading(admin))
		record->seen = TG_IN_USE;
	record->end.rate = record->peer.rate = 0;
	record->left = (struct tg_routes_record){ 0 };
	record->suspect = TG_SUSPECT_NOTHING;
	record->link = TG_STATUS_UNKNOWN;
	record->proving_until = 0;
	memset(record->end.errors, 0, sizeof(record->end.errors));
	memset(record->peer.errors, 0, sizeof(record->peer.errors));
	return true;
}
