// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "record/merge.h"

#include <string.h>

#include "cable/health.h"
#include "cable/service.h"
#include "record/restore.h"
#include "record/view.h"

unsigned int tg_copy_part_of(struct tg_port_id target)
{
	return ((target.guid ^ (uint64_t)target.number << 56) * 0x9e3779b97f4a7c15 >> 32) %
	       TG_COPY_PARTS;
}

/* Decided by this SM since it took over, and so later than anything in a copy. */
static bool is_ours(const struct tg_ledger *ledger, const struct tg_service *service)
{
	return ledger->graph && service->stamp.run == ledger->run &&
	       service->stamp.number > ledger->took_over && !service->unexplained;
}

/* We have no record. If we had this one, we have ended it; but a cause is no decision. */
static bool is_news(const struct tg_ledger *ledger, const struct tg_service *theirs)
{
	const bool decided = theirs->wanted == TG_OFF || theirs->drained || theirs->muted_until;

	return !decided || !tg_stamps_have(&ledger->stamps, theirs->stamp) ||
	       (theirs->seen == TG_OFF && !ledger->graph);
}

static bool is_later(const struct tg_ledger *ledger, const struct tg_stamps *their_stamps,
		     const struct tg_service *theirs, const struct tg_watch *watch, tg_time now)
{
	const struct tg_service *mine = watch ? &watch->service : NULL;

	if (mine && is_ours(ledger, mine))
		return false;
	if (!mine || !tg_view_is_stored(watch, now))
		return is_news(ledger, theirs);
	if (tg_stamps_cover(their_stamps, mine->stamp))
		return true;
	if (mine->unexplained != theirs->unexplained && mine->wanted == theirs->wanted)
		return mine->unexplained;
	return theirs->stamp.run && !tg_stamps_have(&ledger->stamps, theirs->stamp);
}

/* Leaves the cable in use, without causes, and with its counts. */
static void blank(struct tg_ledger *ledger, struct tg_watch *watch, tg_time now)
{
	struct tg_health *health = watch->cable->health;

	if (health) {
		memset(health->conditions, 0, sizeof(health->conditions));
		tg_health_changed(ledger, health, now);
	}
	tg_service_close(ledger, watch, now);
	watch->service = (struct tg_service){ .side = watch->subject };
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
		const struct tg_tally *tally = &ledger->tallies[tg_meter_slot(ledger, meter)];

		subtract(&end->traps[signal], meter->counts[signal]);
		subtract(&end->reported[signal], tally->reported[signal]);
		subtract(&end->sent[signal], tally->sent[signal]);
	}
}

/* Unlike after a restart, somebody has been watching. */
static void resume_damping(struct tg_ledger *ledger, struct tg_health *health,
			   const struct tg_record *record, struct tg_moment moment)
{
	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++)
		health->conditions[cause].last = tg_earlier(
			tg_from_wall(record->conditions[cause].last, moment), moment.now);
	tg_health_changed(ledger, health, moment.now);
}

static void announce(struct tg_ledger *ledger, const struct tg_watch *watch, enum tg_duty before,
		     tg_time now)
{
	const enum tg_duty duty = tg_cable_duty(watch->cable);

	if (duty == before)
		return;
	if (duty == TG_DUTY_DISABLED)
		tg_watch_say(ledger, watch, TG_EVENT_COPIED, now, "disabled on another SM: %s",
			     watch->service.reason);
	else
		tg_watch_say(ledger, watch, TG_EVENT_COPIED, now, "%s on another SM",
			     duty == TG_DUTY_DRAINED ? "drained" : "back in use");
}

static void adopt(struct tg_ledger *ledger, const struct tg_record *theirs, struct tg_moment moment)
{
	struct tg_sighting sighting = tg_restore_sighting(theirs);
	struct tg_record record = *theirs;
	struct tg_cable *cable;
	enum tg_duty before;

	sighting.linked = !ledger->graph; /* a master knows the cabling itself */
	cable = tg_cabling_track(ledger, &sighting, moment.now);
	before = tg_cable_duty(cable);
	if (cable->watch)
		blank(ledger, cable->watch, moment.now);
	discount(ledger, &record.end);
	discount(ledger, &record.peer);
	subtract(&record.flaps, cable->health ? cable->health->flaps : 0);
	record.service.inherited = record.service.wanted == TG_OFF;
	record.service.reset = false;
	tg_restore_record(ledger, &record, moment);
	cable = tg_ledger_find_cable(ledger, sighting.port.id);
	if (!cable || !cable->watch)
		return;
	if (cable->health)
		resume_damping(ledger, cable->health, theirs, moment);
	announce(ledger, cable->watch, before, moment.now);
}

static struct tg_watch *watch_of(const struct tg_ledger *ledger, const struct tg_record *record)
{
	const struct tg_cable *cable = tg_ledger_find_cable(ledger, tg_record_target(record));

	return cable ? cable->watch : NULL;
}

static void merge_record(struct tg_ledger *ledger, const struct tg_copy *copy,
			 const struct tg_record *record, struct tg_moment moment)
{
	struct tg_watch *watch = watch_of(ledger, record);

	if (is_later(ledger, &copy->snapshot.stamps, &record->service, watch, moment.now))
		adopt(ledger, record, moment);
	watch = watch_of(ledger, record);
	if (watch)
		watch->copy = ledger->copies;
}

/* Of a record that the master never had, only the operator's wishes are for good. */
static void keep_orders(struct tg_service *service, const struct tg_service *was)
{
	service->drained = was->drained;
	service->drain_note = was->drain_note;
	service->muted_until = was->muted_until;
	service->mute_note = was->mute_note;
	service->stamp = was->stamp;
}

/* For a watch that the copy would have had, if the master kept one. */
static void merge_absence(struct tg_ledger *ledger, const struct tg_merge *merge,
			  struct tg_watch *watch, tg_time now)
{
	const struct tg_service was = watch->service;
	const bool ended = tg_stamps_cover(&merge->copy->snapshot.stamps, was.stamp);
	const bool confirmed =
		ledger->graph && (!was.stamp.run || (was.seen == TG_OFF && !was.inherited));
	struct tg_cable *cable = watch->cable;
	const enum tg_duty before = tg_cable_duty(cable);

	if (tg_view_is_stored(watch, now) && !confirmed && (ended || merge->settled)) {
		blank(ledger, watch, now);
		if (!ended)
			keep_orders(&watch->service, &was);
		announce(ledger, watch, before, now);
	}
	/* Only a master retires watches by itself. */
	if (!ledger->graph && !watch->probing && !tg_view_is_stored(watch, now)) {
		tg_ledger_unwatch(ledger, watch);
		tg_ledger_tidy(ledger, cable);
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

bool tg_merge_step(struct tg_ledger *ledger, struct tg_merge *merge, tg_time now)
{
	const struct tg_copy *copy = merge->copy;
	const GArray *records = copy->snapshot.records;
	/* Only the ages of its times count. */
	const struct tg_moment moment = { now, tg_since(merge->asked_at, copy->time) };
	const uint32_t step = merge->step++;

	ledger->copies += !step;
	if (step < records->len) {
		merge_record(ledger, copy, &g_array_index(records, struct tg_record, step), moment);
	} else if (step - records->len < ledger->watches.high) {
		struct tg_watch *watch = tg_watch_at(ledger, step - records->len);

		if (watch->cable && watch->copy != ledger->copies &&
		    copy->parts >> tg_copy_part_of(tg_watch_target(watch)->id) & 1)
			merge_absence(ledger, merge, watch, now);
	} else {
		merge_budget(ledger, &copy->snapshot.budget, moment);
		if (copy->whole)
			tg_stamps_merge(&ledger->stamps, &copy->snapshot.stamps);
		ledger->revision++;
		return false;
	}
	return true;
}
