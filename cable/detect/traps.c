// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/detect/traps.h"

#include <glib.h>
#include <string.h>

#include "cable/detect/detector.h"
#include "cable/expected.h"

#define FIRST_SUMMARY 100

static void change(struct tg_ledger *ledger, struct tg_meter *meter, enum tg_change what)
{
	meter->changes |= what;
	tg_meters_enqueue(ledger, meter);
}

static enum tg_trap_outcome report(const struct tg_ledger *ledger, struct tg_meter *meter,
				   enum tg_signal signal, tg_time now)
{
	meter->reported_at[signal] = now;
	meter->held_back &= ~(1u << signal);
	if (tg_cable_is_muted(tg_meter_cable(ledger, meter), now))
		return TG_HELD_BACK;
	meter->reports[signal] += meter->reports[signal] < UINT8_MAX;
	return TG_REPORTED;
}

static tg_time run_ends(const struct tg_ledger *ledger, const struct tg_meter *meter)
{
	if (meter->state == TG_QUIET || meter->state == TG_DISABLED)
		return TG_NEVER;
	if (meter->state == TG_ACTIVE)
		return tg_after(meter->last, TG_ACTIVE_GAP);
	return tg_after(tg_later(meter->last, ledger->listening_since), TG_NOISY_GAP);
}

static tg_time reminder_at(const struct tg_ledger *ledger, const struct tg_meter *meter,
			   enum tg_signal signal)
{
	if (!meter->reminding || !(meter->held_back & 1u << signal))
		return TG_NEVER;
	/* The last reminder does not outlive its run, however long the interval. */
	return tg_earlier(tg_after(meter->reported_at[signal], ledger->rules.report_interval),
			  run_ends(ledger, meter));
}

static bool wants_reminders(const struct tg_ledger *ledger, const struct tg_meter *meter)
{
	return ledger->sm.babbling_port_policy ? meter->state == TG_HELD :
						 meter->state != TG_DISABLED;
}

static void remind(const struct tg_ledger *ledger, struct tg_meter *meter, tg_time now)
{
	meter->reminding = wants_reminders(ledger, meter);
	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++)
		if (tg_is_due(reminder_at(ledger, meter, signal), now))
			report(ledger, meter, signal, now);
}

static void become_quiet(struct tg_meter *meter)
{
	meter->changes &= ~TG_OVER_LIMIT;
	meter->held_back = 0;
	meter->state = TG_QUIET;
}

static void end_run(const struct tg_ledger *ledger, struct tg_meter *meter, tg_time now)
{
	remind(ledger, meter, now);
	if (meter->state >= TG_NOISY)
		meter->changes |= TG_RECOVERED;
	else if (meter->run > 1) /* `active` has told of the first */
		meter->changes |= TG_ENDED;
	become_quiet(meter);
}

static void start_run(struct tg_ledger *ledger, struct tg_meter *meter, tg_time now)
{
	meter->run_start = now;
	meter->guards_due = 0;
	meter->state = TG_ACTIVE;
	meter->run = 0;
	meter->in_run = 0;
	change(ledger, meter, TG_STARTED);
}

static bool is_summary(uint32_t run)
{
	if (run % FIRST_SUMMARY)
		return false;
	while (run > FIRST_SUMMARY && run % 10 == 0)
		run /= 10;
	return run == FIRST_SUMMARY;
}

static inline void count(struct tg_meter *meter, enum tg_signal signal, tg_time now)
{
	meter->level = tg_rate_decay(meter->level, meter->last, now) + 1;
	meter->last = tg_later(meter->last, now);
	meter->counts[signal]++;
	meter->run += meter->run < UINT32_MAX;
}

/* Before the trap is counted. */
static void follow_streak(struct tg_ledger *ledger, struct tg_meter *meter, tg_time now)
{
	if (!tg_signals_total(meter->counts))
		meter->first = now;
	if (tg_since(now, meter->last) >= TG_NOISY_GAP) {
		meter->streak = 0;
		meter->chronic = false;
	}
	if (meter->state == TG_ACTIVE && meter->streak <= TG_TOLERATED_TRAPS &&
	    ++meter->streak > TG_TOLERATED_TRAPS) {
		meter->chronic = true;
		change(ledger, meter, TG_BECAME_CHRONIC);
	}
}

static void escalate(struct tg_ledger *ledger, struct tg_meter *meter, tg_time now)
{
	if (meter->state == TG_ACTIVE && meter->run <= TG_REPORTED_TRAPS) {
		change(ledger, meter, TG_EARLY_TRAP);
	} else if (meter->state == TG_ACTIVE) {
		meter->state = TG_NOISY;
		change(ledger, meter, TG_BECAME_NOISY);
	} else if (meter->state != TG_DISABLED && ledger->sm.babbling_port_policy &&
		   meter->run > TG_TOLERATED_TRAPS && meter->guards_due <= now) {
		meter->guards_due = tg_after(now, TG_GUARDS_GAP);
		change(ledger, meter, TG_OVER_LIMIT);
	}
	if (is_summary(meter->run))
		change(ledger, meter, TG_SUMMARY);
}

static bool is_held_without_policy(const struct tg_ledger *ledger, const struct tg_meter *meter)
{
	return meter->state == TG_HELD && !ledger->sm.babbling_port_policy;
}

__attribute__((noinline)) static enum tg_trap_outcome
decide(struct tg_ledger *ledger, struct tg_meter *meter, const struct tg_observation *observation)
{
	const unsigned int bit = 1u << observation->signal;
	const tg_time now = observation->when;

	meter->producer = observation->producer;
	meter->notice_type = observation->notice_type;
	if (tg_is_due(run_ends(ledger, meter), now))
		end_run(ledger, meter, now);
	if (meter->state == TG_QUIET)
		start_run(ledger, meter, now);
	follow_streak(ledger, meter, now);
	count(meter, observation->signal, now);
	escalate(ledger, meter, now);

	if (meter->state == TG_ACTIVE || !(meter->in_run & bit)) {
		meter->in_run |= bit;
		tg_meters_enqueue(ledger, meter);
		return report(ledger, meter, observation->signal, now);
	}
	/* Its timer has to change if this is the first held back, or if the policy has changed. */
	if (!(meter->held_back & bit) || meter->reminding != wants_reminders(ledger, meter) ||
	    is_held_without_policy(ledger, meter)) {
		meter->held_back |= bit;
		tg_meters_enqueue(ledger, meter);
	}
	return TG_HELD_BACK;
}

/* In a flood nearly every trap is one more of the same, for which decide() would only count. */
static inline bool only_counts(const struct tg_ledger *ledger, const struct tg_meter *meter,
			       const struct tg_observation *observation)
{
	return meter->state == TG_NOISY && meter->held_back >> observation->signal & 1 &&
	       observation->when - meter->last < TG_NOISY_GAP && (meter->run + 1) % FIRST_SUMMARY &&
	       (ledger->sm.babbling_port_policy ?
			!meter->reminding && meter->run < TG_TOLERATED_TRAPS :
			meter->reminding);
}

static inline enum tg_trap_outcome observe(struct tg_ledger *ledger,
					   const struct tg_observation *observation)
{
	struct tg_meter *meter = tg_ledger_find_meter(ledger, observation->at);

	if (meter && only_counts(ledger, meter, observation)) {
		count(meter, observation->signal, observation->when);
		return TG_HELD_BACK;
	}
	meter = meter ?: tg_ledger_get_meter(ledger, observation->at);
	return meter ? decide(ledger, meter, observation) : TG_UNTRACKED;
}

enum tg_trap_outcome tg_ledger_observe_trap(struct tg_ledger *ledger,
					    const struct tg_observation *observation,
					    enum tg_trap_outcome located)
{
	const enum tg_trap_outcome outcome =
		located == TG_REPORTED ? observe(ledger, observation) : located;

	ledger->outcomes[outcome]++;
	return outcome;
}

void tg_ledger_count_report(struct tg_ledger *ledger, const struct tg_report *report)
{
	const struct tg_port_id source = { report->source.guid, report->source.port };

	if (tg_same_port(tg_meter_at(ledger, report->item.slot)->id, source))
		ledger->report_counts[report->item.slot].sent[report->item.kind]++;
}

/* If there are several changes, they happened in this order. */
static void announce(struct tg_ledger *ledger, const struct tg_meter *meter, tg_time now)
{
	const struct tg_cable *cable = tg_meter_cable(ledger, meter);
	const unsigned int side = tg_cable_side(cable, meter->id);

	/* A dead link is silent too. Its cause then ends only after a clean time on the link. */
	if (meter->changes & TG_RECOVERED && cable->health && tg_expected_is_missing(ledger, cable))
		cable->health->conditions[TG_CAUSE_TRAPS].last = now;
	else if (meter->changes & TG_RECOVERED)
		tg_ledger_say(ledger, TG_EVENT_RECOVERED, cable, side, now, "silent for %u s; %s",
			      (unsigned int)(TG_NOISY_GAP / TG_SEC),
			      cable->health && cable->health->conditions[TG_CAUSE_TRAPS].relapses ?
				      "after a relapse, routes stay off it for longer" :
				      "back in routing");
	if (meter->changes & TG_ENDED)
		tg_ledger_say(ledger, TG_EVENT_QUIET, cable, side, now, "a short run has ended");
	if (meter->changes & TG_STARTED)
		tg_ledger_say(ledger, TG_EVENT_ACTIVE, cable, side, now,
			      "a run of traps has begun");
	if (meter->changes & TG_BECAME_CHRONIC)
		tg_ledger_say(
			ledger, TG_EVENT_CHRONIC, cable, side, now,
			"the port has sent over %u traps, too slowly to become noisy but with no pause of a minute",
			TG_TOLERATED_TRAPS);
	if (meter->changes & TG_BECAME_NOISY)
		tg_ledger_say(ledger, TG_EVENT_NOISY, cable, side, now,
			      "over %u traps in a run; routes will avoid it if they can",
			      TG_REPORTED_TRAPS);
	if (meter->changes & TG_SUMMARY)
		tg_ledger_say(ledger, TG_EVENT_SUMMARY, cable, side, now, "%u traps in this run",
			      meter->run);
}

static void hand_out(struct tg_ledger *ledger, struct tg_meter *meter, struct tg_work *work)
{
	const struct tg_cable *cable = tg_meter_cable(ledger, meter);

	*work = (struct tg_work){
		.source = { .guid = meter->id.guid,
			    .port = meter->id.number,
			    .lid = cable->ends[tg_cable_side(cable, meter->id)].lid,
			    .producer = meter->producer,
			    .type = meter->notice_type },
		.slot = tg_meter_slot(ledger, meter),
		.light_sweep = meter->changes & TG_EARLY_TRAP,
	};
	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++) {
		work->reports[signal] = meter->reports[signal];
		ledger->report_counts[work->slot].reported[signal] += meter->reports[signal];
		meter->reports[signal] = 0;
	}
	meter->changes = 0;
}

static tg_time deadline_of(const struct tg_ledger *ledger, const struct tg_meter *meter)
{
	tg_time deadline = run_ends(ledger, meter);

	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++)
		deadline = tg_earlier(deadline, reminder_at(ledger, meter, signal));
	return deadline;
}

unsigned int tg_policy_serve(struct tg_ledger *ledger, struct tg_meter *meter, tg_time now,
			     struct tg_work *work)
{
	unsigned int changes;

	/* What led up to the end of a run is handed out before it. */
	if (!meter->changes && tg_is_due(run_ends(ledger, meter), now))
		end_run(ledger, meter, now);
	if (is_held_without_policy(ledger, meter)) {
		meter->state = TG_NOISY;
		meter->guards_due = 0;
	}
	remind(ledger, meter, now);
	announce(ledger, meter, now);
	changes = meter->changes;
	hand_out(ledger, meter, work);
	tg_totals_changed(ledger);
	tg_meters_file(ledger, meter, deadline_of(ledger, meter));
	return changes;
}

bool tg_policy_hold(struct tg_ledger *ledger, struct tg_meter *meter, uint8_t hold)
{
	if (meter->state != TG_NOISY && (meter->state != TG_HELD || meter->hold == hold))
		return false;
	meter->state = TG_HELD;
	meter->hold = hold;
	tg_meters_enqueue(ledger, meter);
	return true;
}

void tg_policy_unhold(struct tg_ledger *ledger, struct tg_meter *meter)
{
	if (meter->state == TG_HELD)
		meter->state = TG_NOISY;
	tg_meters_enqueue(ledger, meter);
}

void tg_policy_freeze(struct tg_ledger *ledger, struct tg_meter *meter)
{
	meter->state = TG_DISABLED;
	meter->changes &= ~TG_OVER_LIMIT;
	tg_meters_enqueue(ledger, meter);
}

void tg_policy_resume(struct tg_ledger *ledger, struct tg_meter *meter, tg_time since, tg_time now)
{
	if (meter->state > TG_ACTIVE)
		return;
	meter->state = TG_NOISY;
	meter->run_start = since;
	ledger->listening_since = now;
	tg_meters_enqueue(ledger, meter);
}

void tg_policy_reset(struct tg_ledger *ledger, struct tg_meter *meter)
{
	meter->streak = 0;
	meter->chronic = false;
	become_quiet(meter);
	tg_meters_enqueue(ledger, meter);
}

void tg_policy_stand_down(struct tg_ledger *ledger, struct tg_meter *meter)
{
	if (meter->state == TG_QUIET || meter->state == TG_DISABLED)
		return;
	meter->changes = 0;
	memset(meter->reports, 0, sizeof(meter->reports));
	meter->held_back = 0;
	if (!tg_ledger_passes_on(ledger, tg_meter_cable(ledger, meter)))
		tg_policy_reset(ledger, meter);
}

bool tg_meter_is_chronic(const struct tg_meter *meter, tg_time now)
{
	return meter->chronic && tg_since(now, meter->last) < TG_NOISY_GAP;
}

static tg_time clean_time(G_GNUC_UNUSED const struct tg_ledger *ledger,
			  G_GNUC_UNUSED const struct tg_health *health)
{
	return TG_NOISY_GAP;
}

const struct tg_detector tg_detect_traps = { .clean_time = clean_time, .blames_switch = true };
