// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "trap/policy.h"

#include <string.h>

#include "trap/rate.h"

#define FIRST_SUMMARY 100
#define ASK_AGAIN (10 * TG_SEC)

/* Longer than OpenSM's own retries of one Set, which take 0.8 s by default. */
#define FIRST_RETRY (2 * TG_SEC)
#define RETRY_DOUBLINGS 5
#define ORDERED_ATTEMPTS 5
#define FIRST_VERIFY (10 * TG_MSEC)

static void change(struct tg_ledger *ledger, struct tg_port *port, enum tg_change what)
{
	port->changes |= what;
	tg_ledger_enqueue(ledger, port);
}

static enum tg_verdict report(struct tg_port *port, unsigned int kind, tg_time now)
{
	port->reported_at[kind] = now;
	port->held_back &= ~(1u << kind);
	if (tg_port_is_muted(port, now))
		return TG_HELD_BACK;
	port->reports[kind] += port->reports[kind] < UINT8_MAX;
	return TG_REPORTED;
}

static tg_time run_ends(const struct tg_port *port)
{
	if (port->state == TG_QUIET || port->state == TG_DISABLED || port->ordered)
		return TG_NEVER;
	return tg_after(port->last, port->state == TG_ACTIVE ? TG_ACTIVE_GAP : TG_NOISY_GAP);
}

static tg_time reminder_at(const struct tg_port *port, const struct tg_rules *rules,
			   unsigned int kind)
{
	if (!port->reminding || !(port->held_back & 1u << kind))
		return TG_NEVER;
	/* The last reminder does not outlive its run, however long the interval. */
	return tg_earlier(tg_after(port->reported_at[kind], rules->report_interval),
			  run_ends(port));
}

static bool wants_reminders(const struct tg_port *port, const struct tg_rules *rules)
{
	return rules->babbling_port_policy ? port->state == TG_HELD : port->state != TG_DISABLED;
}

static void remind(struct tg_port *port, const struct tg_rules *rules, tg_time now)
{
	port->reminding = wants_reminders(port, rules);
	for (unsigned int kind = 0; kind < TG_TRAP_KINDS; kind++)
		if (tg_is_due(reminder_at(port, rules, kind), now))
			report(port, kind, now);
}

static void become_quiet(struct tg_port *port)
{
	if (port->routed == TG_AVOIDED)
		port->changes |= TG_RETURNED;
	port->routed = TG_AS_USUAL;
	port->held_back = 0;
	port->ordered = false;
	port->state = TG_QUIET;
}

static void end_run(struct tg_port *port, const struct tg_rules *rules, tg_time now)
{
	remind(port, rules, now);
	if (port->state >= TG_NOISY)
		port->changes |= TG_RECOVERED;
	port->changes &= ~(TG_ASK | TG_DISABLE | TG_VERIFY);
	become_quiet(port);
}

static void start_run(struct tg_ledger *ledger, struct tg_port *port, tg_time now)
{
	port->run_start = now;
	port->ask_at = 0;
	port->state = TG_ACTIVE;
	port->run = 0;
	port->seen = 0;
	change(ledger, port, TG_STARTED);
}

static bool is_summary(uint32_t run)
{
	if (run % FIRST_SUMMARY)
		return false;
	while (run > FIRST_SUMMARY && run % 10 == 0)
		run /= 10;
	return run == FIRST_SUMMARY;
}

static inline void count(struct tg_port *port, const struct tg_source *source, unsigned int kind,
			 tg_time now)
{
	port->source = *source;
	port->level = tg_rate_decay(port->level, port->last, now) + 1;
	port->last = tg_later(port->last, now);
	port->traps[kind]++;
	port->run += port->run < UINT32_MAX;
}

/* Before the trap is counted. */
static void follow_streak(struct tg_ledger *ledger, struct tg_port *port, tg_time now)
{
	if (!(port->traps[0] | port->traps[1] | port->traps[2]))
		port->first = now;
	if (tg_since(now, port->last) >= TG_NOISY_GAP) {
		port->streak = 0;
		port->chronic = false;
	}
	if (port->state == TG_ACTIVE && port->streak <= TG_TOLERATED_TRAPS &&
	    ++port->streak > TG_TOLERATED_TRAPS) {
		port->chronic = true;
		change(ledger, port, TG_BECAME_CHRONIC);
	}
}

static void escalate(struct tg_ledger *ledger, struct tg_port *port, const struct tg_rules *rules,
		     tg_time now)
{
	if (port->state == TG_ACTIVE && port->run <= TG_REPORTED_TRAPS) {
		change(ledger, port, TG_SUSPECT);
	} else if (port->state == TG_ACTIVE) {
		port->state = TG_NOISY;
		change(ledger, port, TG_BECAME_NOISY);
	} else if (port->state <= TG_HELD && rules->babbling_port_policy &&
		   port->run > TG_TOLERATED_TRAPS && port->ask_at <= now) {
		port->ask_at = tg_after(now, ASK_AGAIN);
		change(ledger, port, TG_ASK);
	}
	if (is_summary(port->run))
		change(ledger, port, TG_SUMMARY);
}

__attribute__((noinline)) static enum tg_verdict
decide(struct tg_ledger *ledger, struct tg_port *port, const struct tg_rules *rules,
       const struct tg_source *source, unsigned int kind, tg_time now)
{
	const unsigned int bit = 1u << kind;

	if (tg_is_due(run_ends(port), now))
		end_run(port, rules, now);
	if (port->state == TG_QUIET)
		start_run(ledger, port, now);
	follow_streak(ledger, port, now);
	count(port, source, kind, now);
	escalate(ledger, port, rules, now);

	if (port->state == TG_ACTIVE || !(port->seen & bit)) {
		port->seen |= bit;
		tg_ledger_enqueue(ledger, port);
		return report(port, kind, now);
	}
	/* Its timer has to change if this is the first held back, or if the policy has changed. */
	if (!(port->held_back & bit) || port->reminding != wants_reminders(port, rules) ||
	    (port->state == TG_HELD && !rules->babbling_port_policy)) {
		port->held_back |= bit;
		tg_ledger_enqueue(ledger, port);
	}
	return TG_HELD_BACK;
}

/* In a flood nearly every trap is one more of the same, for which decide() would only count. */
static inline bool is_more_of_the_same(const struct tg_port *port, const struct tg_rules *rules,
				       unsigned int kind, tg_time now)
{
	return port->state == TG_NOISY && port->held_back >> kind & 1 &&
	       now - port->last < TG_NOISY_GAP && (port->run + 1) % FIRST_SUMMARY &&
	       (rules->babbling_port_policy ? !port->reminding && port->run < TG_TOLERATED_TRAPS :
					      port->reminding);
}

enum tg_verdict tg_policy_trap(struct tg_ledger *ledger, const struct tg_rules *rules,
			       const struct tg_source *source, unsigned int kind, tg_time now)
{
	struct tg_port *port = tg_ledger_find(ledger, source->guid, source->port);

	if (port && is_more_of_the_same(port, rules, kind, now)) {
		count(port, source, kind, now);
		return TG_HELD_BACK;
	}
	port = port ? port : tg_ledger_get(ledger, source);
	return port ? decide(ledger, port, rules, source, kind, now) : TG_UNTRACKED;
}

static tg_time retry_at(const struct tg_port *port)
{
	unsigned int doublings =
		port->attempts > RETRY_DOUBLINGS ? RETRY_DOUBLINGS : port->attempts - 1;

	return tg_after(port->attempted_at, FIRST_RETRY << doublings);
}

static void pursue_disable(struct tg_port *port, const struct tg_rules *rules, tg_time now)
{
	port->changes &= ~TG_DISABLE;
	if (port->attempts)
		port->changes |= TG_VERIFY;
	if (port->attempts && !tg_is_due(retry_at(port), now))
		return;

	if (port->ordered ? port->attempts < ORDERED_ATTEMPTS : rules->babbling_port_policy) {
		port->changes |= TG_DISABLE;
		port->attempts += port->attempts < UINT8_MAX;
		port->attempted_at = now;
	} else {
		port->state = TG_NOISY;
		port->ordered = false;
		port->ask_at = 0;
	}
}

static tg_time deadline_of(const struct tg_port *port, const struct tg_rules *rules, tg_time now)
{
	tg_time deadline = run_ends(port);

	for (unsigned int kind = 0; kind < TG_TRAP_KINDS; kind++)
		deadline = tg_earlier(deadline, reminder_at(port, rules, kind));
	if (port->state == TG_DISABLING) {
		tg_time pause = tg_later(tg_since(now, port->attempted_at), FIRST_VERIFY);

		deadline = tg_earlier(deadline, tg_earlier(tg_after(now, pause), retry_at(port)));
	}
	return deadline;
}

static void clear_work(struct tg_port *port)
{
	port->changes = 0;
	memset(port->reports, 0, sizeof(port->reports));
}

bool tg_policy_next(struct tg_ledger *ledger, const struct tg_rules *rules, tg_time now,
		    struct tg_work *work)
{
	struct tg_port *port = tg_ledger_take(ledger, now);

	if (!port)
		return false;

	/* What led up to the end of a run is handed out before it. */
	if (!port->changes && tg_is_due(run_ends(port), now))
		end_run(port, rules, now);
	if (port->state == TG_HELD && !rules->babbling_port_policy) {
		port->state = TG_NOISY;
		port->ask_at = 0;
	}
	if (port->state == TG_DISABLING)
		pursue_disable(port, rules, now);
	remind(port, rules, now);

	work->port = *port;
	work->slot = tg_ledger_slot(ledger, port);
	clear_work(port);
	tg_ledger_file(ledger, port, deadline_of(port, rules, now));
	return true;
}

void tg_policy_routed(struct tg_ledger *ledger, struct tg_port *port, enum tg_routed routed)
{
	if (port->state < TG_NOISY) { /* it recovered while routing ran */
		if (routed == TG_AVOIDED)
			change(ledger, port, TG_RETURNED);
		return;
	}
	if (routed == TG_NEEDED && port->routed != TG_NEEDED)
		change(ledger, port, TG_KEPT);
	port->routed = routed;
}

bool tg_policy_hold(struct tg_ledger *ledger, struct tg_port *port, enum tg_hold hold)
{
	if (port->state != TG_NOISY && (port->state != TG_HELD || port->hold == hold))
		return false;
	port->state = TG_HELD;
	port->hold = hold;
	tg_ledger_enqueue(ledger, port);
	return true;
}

void tg_policy_disable(struct tg_ledger *ledger, struct tg_port *port, bool ordered)
{
	port->state = TG_DISABLING;
	port->ordered = ordered;
	port->attempts = 0;
	port->changes &= ~TG_ASK;
	change(ledger, port, TG_DISABLE);
}

void tg_policy_mute(struct tg_ledger *ledger, struct tg_port *port, tg_time until)
{
	port->muted_until = until;
	tg_ledger_enqueue(ledger, port);
}

bool tg_port_is_chronic(const struct tg_port *port, tg_time now)
{
	return port->chronic && tg_since(now, port->last) < TG_NOISY_GAP;
}

void tg_policy_disabled(struct tg_ledger *ledger, struct tg_port *port)
{
	port->state = TG_DISABLED;
	port->changes &= ~(TG_ASK | TG_DISABLE);
	tg_ledger_enqueue(ledger, port);
}

void tg_policy_reset(struct tg_ledger *ledger, struct tg_port *port)
{
	port->streak = 0;
	port->chronic = false;
	clear_work(port);
	become_quiet(port);
	tg_ledger_enqueue(ledger, port);
}
