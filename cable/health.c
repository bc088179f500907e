// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/health.h"

#include <glib.h>
#include <stdio.h>

#include "cable/detect/detector.h"
#include "cable/detect/traps.h"
#include "cable/suspicion.h"
#include "trap/port-info.h"
#include "cable/expected.h"

#define PROBATION (24 * TG_HOUR)
#define LONGEST_DAMPING (24 * TG_HOUR)
#define SLOTS_PER_STEP 1024
#define PRUNE_GAP TG_MINUTE
#define MOST_STORED                                                                   \
	(TG_MOST_ADMINS / 4) /* records, beyond which none is added for a cause alone \
			      */

#define DETECTOR(id, name, ...) &tg_detect_##name,

const struct tg_detector *const tg_detectors[TG_CAUSES] = { &tg_detect_traps,
							    TG_CAUSE_TABLE(DETECTOR) };

void tg_health_drop(struct tg_ledger *ledger, struct tg_health *health)
{
	health->cable->health = NULL;
	tg_pool_return(&ledger->healths, health);
}

/* Routes keep off a link between switches for longer if it goes bad again within this time. */
static bool is_on_probation(const struct tg_health *health, enum tg_cause cause, tg_time now)
{
	const tg_time ended = health->conditions[cause].ended;

	return ended && tg_since(now, ended) < PROBATION && tg_cable_joins_switches(health->cable);
}

static bool is_needless(const struct tg_health *health, tg_time idle, tg_time now)
{
	if (!health->cable || health->cable->admin || tg_cable_causes(health->cable) ||
	    health->uncounted || tg_since(now, health->touched) < idle)
		return false;
	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++)
		if (is_on_probation(health, cause, now))
			return false;
	return true;
}

/* Drops those that are needless, and that nothing has happened to for that long. */
static void prune(struct tg_ledger *ledger, tg_time idle, tg_time now)
{
	TG_ALL_HEALTHS (ledger, health) {
		struct tg_cable *cable = health->cable;

		if (!is_needless(health, idle, now))
			continue;
		tg_health_drop(ledger, health);
		tg_ledger_drop_if_unused(ledger, cable);
	}
}

/* Losses that could still add up go only if they have to. */
bool tg_health_make_room(struct tg_ledger *ledger, uint32_t most, tg_time now)
{
	if (ledger->healths.used >= most && tg_since(now, ledger->health_pruned_at) >= PRUNE_GAP) {
		ledger->health_pruned_at = now;
		prune(ledger, ledger->rules.flap_window, now);
		if (ledger->healths.used >= most)
			prune(ledger, 0, now);
	}
	return ledger->healths.used < most;
}

struct tg_health *tg_health_get(struct tg_ledger *ledger, struct tg_cable *cable, unsigned int side,
				tg_time now)
{
	if (!cable->health && tg_health_make_room(ledger, TG_MOST_HEALTHS, now)) {
		cable->health = tg_pool_take(&ledger->healths);
		cable->health->cable = cable;
		cable->health->subject = side;
	}
	if (cable->health)
		cable->health->touched = now;
	return cable->health;
}

static bool is_noisy(const struct tg_cable *cable)
{
	return tg_meter_is_noisy(cable->ends[0].meter) || tg_meter_is_noisy(cable->ends[1].meter);
}

static tg_time last_sign(const struct tg_health *health, enum tg_cause cause)
{
	tg_time last = health->conditions[cause].last;

	for (const struct tg_end *end = health->cable->ends; end < health->cable->ends + 2; end++)
		if (cause == TG_CAUSE_TRAPS && end->meter && health->conditions[cause].relapses)
			last = tg_later(last, end->meter->last);
	return last;
}

/* For traps: unless it is a relapse, or the link has been down since. */
static bool ends_with_run(const struct tg_condition *condition)
{
	return !condition->relapses && condition->last == condition->since;
}

tg_time tg_health_until(const struct tg_ledger *ledger, const struct tg_health *health,
			enum tg_cause cause)
{
	const struct tg_condition *condition = &health->conditions[cause];
	const struct tg_detector *detector = tg_detectors[cause];
	tg_time clean = detector->clean_time ? detector->clean_time(ledger, health) : 0;

	/* A link that is off or down shows nothing, but a host that stays off has left its loop. */
	if (!condition->since || !clean || tg_cable_seen(health->cable) == TG_OFF ||
	    (cause != TG_CAUSE_REBOOTING && tg_expected_is_missing(ledger, health->cable)) ||
	    (cause == TG_CAUSE_TRAPS && is_noisy(health->cable)))
		return TG_NEVER;
	if (cause == TG_CAUSE_TRAPS && ends_with_run(condition))
		return condition->since;
	for (unsigned int i = 0; i < condition->relapses && clean < LONGEST_DAMPING; i++)
		clean = tg_earlier(2 * clean, LONGEST_DAMPING);
	return tg_after(last_sign(health, cause), clean);
}

void tg_health_schedule(struct tg_ledger *ledger, const struct tg_health *health)
{
	tg_time due = health->hold ? health->guards_due : TG_NEVER;

	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++)
		if (!tg_detectors[cause]->needs_reading)
			due = tg_earlier(due, tg_health_until(ledger, health, cause));
	ledger->health_due = tg_earlier(ledger->health_due, due);
	ledger->health_next = tg_earlier(ledger->health_next, due);
}

void tg_health_catch_up_sweep(struct tg_ledger *ledger, struct tg_health *health)
{
	if (health->skipped_at)
		tg_ledger_require_sweep(ledger, health->skipped_at);
	health->skipped_at = 0;
}

void tg_health_changed(struct tg_ledger *ledger, struct tg_health *health, tg_time now)
{
	const struct tg_cable *cable = health->cable;
	struct tg_meter *meter = cable->ends[health->subject].meter;

	if (!meter && tg_cable_causes(cable) && cable->ends[health->subject].id.guid)
		meter = tg_ledger_get_meter(ledger, cable->ends[health->subject].id);
	if (meter)
		tg_meters_enqueue(ledger, meter);
	for (const struct tg_end *end = cable->ends; end < cable->ends + 2; end++)
		if (end->type == TG_NODE_SWITCH)
			tg_suspicion_update(ledger, end->id.guid, now);
	if (tg_health_disabling_cause(ledger, cable) == TG_CAUSES)
		health->hold = 0;
	if (!tg_health_is_damped(ledger, cable))
		tg_health_catch_up_sweep(ledger, health);
	if (cable->admin)
		tg_ledger_touch(ledger, cable);
	tg_health_schedule(ledger, health);
}

void tg_health_store(struct tg_ledger *ledger, struct tg_health *health)
{
	struct tg_cable *cable = health->cable;

	if (tg_cable_has_lasting_cause(cable))
		tg_ledger_get_admin(ledger, cable, health->subject, MOST_STORED);
	if (!cable->admin)
		return;
	ledger->revision++;
	if (tg_cable_is_in_use(cable))
		tg_ledger_schedule(ledger, cable->admin, 0);
}

/* A new cause that may be the cable's own fault has its serial numbers read. */
static void suspect_modules(struct tg_ledger *ledger, const struct tg_cable *cable,
			    enum tg_cause cause)
{
	struct tg_known_cable *known = tg_expected_find(ledger, cable);

	if (!known || !ledger->rules.registers || !ledger->rules.poll_interval ||
	    (known->ends[0].node->node.vendor != TG_NVIDIA &&
	     known->ends[1].node->node.vendor != TG_NVIDIA))
		return;
	if (cause > TG_CAUSE_DEGRADED &&
	    !(cause == TG_CAUSE_DOWN && tg_cable_outage(cable) == TG_OUTAGE_CABLE))
		return;
	known->modules = TG_MODULES_ARE_SUSPECT;
	tg_ledger_poll_now(ledger, known);
}

void tg_health_raise(struct tg_ledger *ledger, struct tg_health *health, enum tg_cause cause,
		     tg_time now, const char *format, ...)
{
	struct tg_condition *condition = &health->conditions[cause];
	const bool relapse = is_on_probation(health, cause, now) && cause < TG_CAUSE_MISWIRED;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(condition->evidence, sizeof(condition->evidence), format, arguments);
	va_end(arguments);
	/* One that the inventory shows has no time of its own, which would have to be stored. */
	condition->last = tg_detectors[cause]->review && condition->since ? condition->last : now;
	if (condition->since)
		return;
	condition->since = now;
	condition->relapses = relapse ? MIN(condition->relapses + 1, UINT8_MAX) : 0;
	if (cause != TG_CAUSE_TRAPS) { /* the policy has told of that */
		tg_ledger_say(ledger, TG_EVENT_NOISY + cause, health->cable, health->subject, now,
			      "%s%s", condition->evidence, relapse ? ", again" : "");
		health->reconsider = true;
		tg_health_store(ledger, health);
	}
	suspect_modules(ledger, health->cable, cause);
	tg_health_changed(ledger, health, now);
}

void tg_health_end(struct tg_ledger *ledger, struct tg_health *health, enum tg_cause cause,
		   const char *why, tg_time now)
{
	struct tg_condition *condition = &health->conditions[cause];

	if (!condition->since)
		return;
	condition->since = 0;
	condition->ended = health->touched = now;
	if (why)
		tg_ledger_say(ledger, TG_EVENT_RECOVERED, health->cable, health->subject, now,
			      "%s: %s", tg_cause_name(cause), why);
	if (cause != TG_CAUSE_TRAPS)
		tg_health_store(ledger, health);
	tg_health_changed(ledger, health, now);
}

static void reset(struct tg_ledger *ledger, struct tg_health *health, bool all, tg_time now)
{
	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++) {
		if (tg_detectors[cause]->review && !all && health->conditions[cause].since)
			continue;
		tg_health_end(ledger, health, cause, NULL, now);
		health->conditions[cause] = (struct tg_condition){ 0 };
	}
	memset(health->losses, 0, sizeof(health->losses));
	health->uncounted = health->unconfirmed = health->latest_losses = health->reboots = 0;
}

void tg_health_forget(struct tg_ledger *ledger, const struct tg_cable *cable, tg_time now)
{
	if (cable->health)
		reset(ledger, cable->health, true, now);
}

void tg_health_reset(struct tg_ledger *ledger, const struct tg_cable *cable, tg_time now)
{
	if (cable->health)
		reset(ledger, cable->health, false, now);
}

static void expire(struct tg_ledger *ledger, struct tg_health *health, tg_time now)
{
	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++)
		if (!tg_detectors[cause]->needs_reading &&
		    tg_is_due(tg_health_until(ledger, health, cause), now))
			tg_health_end(ledger, health, cause,
				      cause || !ends_with_run(&health->conditions[cause]) ?
					      "it has been clean long enough" :
					      NULL,
				      now);
}

void tg_health_follow_traps(struct tg_ledger *ledger, struct tg_cable *cable, tg_time now)
{
	/* A storm of traps leaves room to the other causes, and hosts leave some to switches. */
	const uint32_t most = TG_MOST_HEALTHS / 4 * (tg_cable_joins_switches(cable) ? 3 : 2);

	if (is_noisy(cable) && !tg_cable_has(cable, TG_CAUSE_TRAPS) &&
	    (cable->health || tg_health_make_room(ledger, most, now))) {
		struct tg_health *health =
			tg_health_get(ledger, cable, !tg_meter_is_noisy(cable->ends[0].meter), now);

		tg_health_raise(ledger, health, TG_CAUSE_TRAPS, now, "over %u traps in a run",
				TG_REPORTED_TRAPS);
	} else if (cable->health) {
		expire(ledger, cable->health, now);
		tg_health_schedule(ledger, cable->health);
	}
}

void tg_health_run_timers(struct tg_ledger *ledger, tg_time now)
{
	const uint32_t end = MIN(ledger->health_cursor + SLOTS_PER_STEP, ledger->healths.high);

	if (!ledger->health_cursor)
		ledger->health_next = TG_NEVER;
	/* It stops at each event, so that the caller can take it. */
	for (const uint32_t events = ledger->event_count;
	     ledger->health_cursor < end && ledger->event_count == events;) {
		struct tg_health *health = tg_health_at(ledger, ledger->health_cursor++);

		if (!health->cable)
			continue;
		expire(ledger, health, now);
		if (health->hold && health->guards_due <= now) {
			health->guards_due = tg_after(now, TG_GUARDS_GAP);
			health->reconsider = true;
			tg_health_changed(ledger, health, now);
		}
		tg_health_schedule(ledger, health);
	}
	if (ledger->health_cursor < ledger->healths.high)
		return;
	ledger->health_cursor = 0;
	ledger->health_due = ledger->health_next;
}

void tg_health_review(struct tg_ledger *ledger, tg_time now)
{
	ledger->policy_reviewed = ledger->sm.babbling_port_policy;
	TG_ALL_HEALTHS (ledger, health) {
		if (!health->cable || tg_cable_causes(health->cable) <= 1 << TG_CAUSE_TRAPS)
			continue;
		health->reconsider = true;
		tg_health_changed(ledger, health, now);
	}
}

static enum tg_action action_for(const struct tg_ledger *ledger, const struct tg_cable *cable,
				 enum tg_cause cause)
{
	if (!tg_cable_has(cable, cause) ||
	    (cause == TG_CAUSE_ERRORS && cable->health->conditions[cause].preexisting))
		return TG_REPORT;
	return ledger->rules.actions[cause];
}

enum tg_cause tg_health_disabling_cause(const struct tg_ledger *ledger,
					const struct tg_cable *cable)
{
	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++)
		if (ledger->sm.babbling_port_policy &&
		    action_for(ledger, cable, cause) == TG_DISABLE &&
		    (!tg_detectors[cause]->spares_hosts || tg_cable_joins_switches(cable)))
			return cause;
	return TG_CAUSES;
}

bool tg_health_avoids(const struct tg_ledger *ledger, const struct tg_cable *cable)
{
	bool avoids = is_noisy(cable);

	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++)
		avoids |= action_for(ledger, cable, cause) >= TG_AVOID;
	return avoids && tg_cable_joins_switches(cable) && tg_cable_seen(cable) != TG_OFF;
}

bool tg_health_is_damped(const struct tg_ledger *ledger, const struct tg_cable *cable)
{
	return tg_cable_has(cable, TG_CAUSE_FLAPPING) &&
	       ledger->rules.actions[TG_CAUSE_FLAPPING] >= TG_AVOID && !ledger->rules.observe &&
	       tg_cable_joins_switches(cable) && tg_cable_is_in_use(cable);
}
