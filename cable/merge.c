// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Takes a copy of the master's records into the ledger. */
#include <glib.h>
#include <string.h>

#include "cable/admin.h"
#include "cable/cabling.h"
#include "cable/health.h"

/* Decided by this SM since it took over, and so later than anything in a copy. */
static bool is_ours(const struct tg_ledger *ledger, const struct tg_admin_record *stored)
{
	return ledger->reach && stored->version.run == ledger->run &&
	       stored->version.number > ledger->took_over && !stored->unexplained;
}

/* Ignore a disable, drain or mute that we already ended; always accept a fault. */
static bool is_news(const struct tg_ledger *ledger, const struct tg_record *theirs)
{
	const bool decided =
		theirs->wanted == TG_OFF || theirs->admin.drained || theirs->admin.muted_until;

	return !decided || !tg_versions_have(&ledger->versions, theirs->admin.version) ||
	       (theirs->seen == TG_OFF && !ledger->reach);
}

static bool is_later(const struct tg_ledger *ledger, const struct tg_version_vector *their_versions,
		     const struct tg_record *record, const struct tg_admin *admin, tg_time now)
{
	const struct tg_admin_record *mine = admin ? &admin->stored : NULL,
				     *theirs = &record->admin;

	if (mine && is_ours(ledger, mine))
		return false;
	if (!mine || !tg_admin_is_stored(admin, now))
		return is_news(ledger, record);
	if (tg_versions_cover(their_versions, mine->version))
		return true;
	if (mine->unexplained != theirs->unexplained && tg_admin_wanted(admin) == record->wanted)
		return mine->unexplained;
	return theirs->version.run && !tg_versions_have(&ledger->versions, theirs->version);
}

/* Leaves the cable in use, without causes, and with its counts. */
static void clear_record(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	struct tg_health *health = admin->cable->health;

	if (health) {
		memset(health->conditions, 0, sizeof(health->conditions));
		tg_health_changed(ledger, health, now);
	}
	tg_admin_change(ledger, admin, TG_ON_END_DRAIN);
	tg_admin_change(ledger, admin, TG_ON_PROVEN);
	tg_admin_close(ledger, admin, now);
	admin->stored = (struct tg_admin_record){ .side = admin->subject };
}

static void subtract(uint64_t *theirs, uint64_t mine)
{
	*theirs -= MIN(*theirs, mine);
}

/* Restoring adds counts, and the higher of the two is to stand. */
static void discount(const struct tg_ledger *ledger, struct tg_end_record *end)
{
	const struct tg_meter *meter = tg_ledger_find_meter(ledger, end->port.id);

	for (enum tg_signal signal = 0; meter && signal < TG_SIGNALS; signal++) {
		const struct tg_report_counts *counts =
			&ledger->report_counts[tg_meter_slot(ledger, meter)];

		subtract(&end->traps[signal], meter->counts[signal]);
		subtract(&end->reported[signal], counts->reported[signal]);
		subtract(&end->sent[signal], counts->sent[signal]);
	}
}

/* The master has observed the link meanwhile, so its clean time counts. */
static void resume_damping(struct tg_ledger *ledger, struct tg_health *health,
			   const struct tg_record *record, struct tg_moment moment)
{
	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++)
		if (cause != TG_CAUSE_TRAPS || health->conditions[cause].relapses)
			health->conditions[cause].last = tg_earlier(
				tg_from_wall(record->conditions[cause].last, moment), moment.now);
	tg_health_changed(ledger, health, moment.now);
}

static void announce(struct tg_ledger *ledger, const struct tg_admin *admin,
		     enum tg_oper_state before, tg_time now)
{
	const enum tg_oper_state oper = tg_cable_oper(admin->cable);

	if (oper == before)
		return;
	if (oper == TG_OPER_DISABLED)
		tg_admin_say(ledger, admin, TG_EVENT_COPIED, now, "disabled on another SM: %s",
			     admin->stored.reason);
	else
		tg_admin_say(ledger, admin, TG_EVENT_COPIED, now, "%s on another SM",
			     oper ? tg_oper_state_name(oper) : "back in use");
}

static void adopt(struct tg_ledger *ledger, const struct tg_record *theirs, struct tg_moment moment)
{
	struct tg_port_snapshot snapshot = tg_restore_snapshot(theirs);
	struct tg_record record = *theirs;
	struct tg_cable *cable;
	enum tg_oper_state before;

	snapshot.linked = !ledger->reach; /* a master knows the cabling itself */
	cable = tg_cabling_track(ledger, &snapshot, moment.now);
	before = tg_cable_oper(cable);
	if (cable->admin)
		clear_record(ledger, cable->admin, moment.now);
	discount(ledger, &record.end);
	discount(ledger, &record.peer);
	subtract(&record.flaps, cable->health ? cable->health->flaps : 0);
	record.admin.inherited = record.wanted == TG_OFF;
	record.admin.reset = false;
	tg_ledger_restore(ledger, &record, moment);
	cable = tg_ledger_find_cable(ledger, snapshot.port.id);
	if (!cable || !cable->admin)
		return;
	if (cable->health)
		resume_damping(ledger, cable->health, theirs, moment);
	announce(ledger, cable->admin, before, moment.now);
}

static struct tg_admin *admin_of(const struct tg_ledger *ledger, const struct tg_record *record)
{
	const struct tg_cable *cable = tg_ledger_find_cable(ledger, tg_record_target(record));

	return cable ? cable->admin : NULL;
}

static void merge_record(struct tg_ledger *ledger, const struct tg_copy *copy,
			 const struct tg_record *record, struct tg_moment moment)
{
	struct tg_admin *admin = admin_of(ledger, record);

	if (is_later(ledger, &copy->snapshot.versions, record, admin, moment.now))
		adopt(ledger, record, moment);
	admin = admin_of(ledger, record);
	if (admin)
		admin->copy = ledger->copies;
}

/* Of a record that the master never had, only the operator's orders are kept. */
static void keep_orders(struct tg_ledger *ledger, struct tg_admin *admin,
			const struct tg_admin_record *was)
{
	if (was->drained)
		tg_admin_change(ledger, admin, TG_ON_DRAIN);
	admin->stored.drain_note = was->drain_note;
	admin->stored.muted_until = was->muted_until;
	admin->stored.mute_note = was->mute_note;
	admin->stored.version = was->version;
}

/* For a record of ours that is missing from its part of the copy. */
static void merge_absence(struct tg_ledger *ledger, const struct tg_merge *merge,
			  struct tg_admin *admin, tg_time now)
{
	const struct tg_admin_record was = admin->stored;
	const bool ended = tg_versions_cover(&merge->copy->snapshot.versions, was.version);
	const bool confirmed =
		ledger->reach &&
		(!was.version.run || (tg_admin_seen(admin) == TG_OFF && !was.inherited));
	struct tg_cable *cable = admin->cable;
	const enum tg_oper_state before = tg_cable_oper(cable);

	if (tg_admin_is_stored(admin, now) && !confirmed && (ended || merge->settled)) {
		clear_record(ledger, admin, now);
		if (!ended)
			keep_orders(ledger, admin, &was);
		announce(ledger, admin, before, now);
	}
	/* Only a master drops needless records by itself. */
	if (!ledger->reach && !admin->query && !tg_admin_is_stored(admin, now)) {
		tg_ledger_drop_admin(ledger, admin);
		tg_ledger_drop_if_unused(ledger, cable);
	}
}

/* The two cannot be added up, as most of either is usually a copy of the other. */
static void merge_budget(struct tg_ledger *ledger, const struct tg_budget *theirs,
			 struct tg_moment moment)
{
	if (TG_BUDGET_MOST - tg_budget_left(&ledger->budget, TG_BUDGET_MOST, moment.now) >
	    theirs->count)
		return;
	ledger->budget.count = 0;
	tg_restore_budget(ledger, theirs, moment);
}

bool tg_ledger_merge(struct tg_ledger *ledger, struct tg_merge *merge, tg_time now)
{
	const struct tg_copy *copy = merge->copy;
	const GArray *records = copy->snapshot.records;
	/* Only the ages of its times count. */
	const struct tg_moment moment = { now, tg_since(merge->asked_at, copy->time) };
	const uint32_t step = merge->step++;

	ledger->copies += !step;
	if (step < records->len) {
		merge_record(ledger, copy, &g_array_index(records, struct tg_record, step), moment);
	} else if (step - records->len < ledger->admins.high) {
		struct tg_admin *admin = tg_admin_at(ledger, step - records->len);

		if (admin->cable && admin->copy != ledger->copies &&
		    copy->parts >> tg_copy_part_of(tg_admin_target(admin)->id) & 1)
			merge_absence(ledger, merge, admin, now);
	} else {
		merge_budget(ledger, &copy->snapshot.budget, moment);
		if (copy->whole)
			tg_versions_merge(&ledger->versions, &copy->snapshot.versions);
		ledger->revision++;
		return false;
	}
	return true;
}
