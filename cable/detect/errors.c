// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A cable whose error counters grow faster than its speed allows. */
#include <glib.h>

#include "cable/cabling.h"
#include "cable/detect/detector.h"
#include "cable/health.h"
#include "trap/counter.h"

#define CLEAN_TIME (15 * TG_MINUTE)

bool tg_errors_between(const struct tg_counts *before, const struct tg_counts *after,
		       struct tg_growth *growth)
{
	bool any = false;

	*growth = (struct tg_growth){ .interval = tg_since(after->when, before->when) };
	for (enum tg_error_kind kind = 0; kind < TG_ERROR_KINDS; kind++) {
		const struct tg_counter_change change =
			tg_counter_change(before->errors[kind], after->errors[kind],
					  kind == TG_ERRORS_RECOVERY ? 8 : 16);

		/* perfmgr clears a counter near its top, which looks just like a wrap. */
		growth->errors[kind] = change.trend == TG_TREND_WRAPPED ? 0 : change.delta;
		growth->hidden |= change.trend >= TG_TREND_STUCK && after->errors[kind];
		any |= growth->errors[kind];
	}
	return (any || growth->hidden) && growth->interval &&
	       !tg_counter_change(before->link_downed, after->link_downed, 8).delta;
}

static void raise_errors(struct tg_ledger *ledger, struct tg_health *health,
			 enum tg_error_kind kind, double per_second, double bits, tg_time now)
{
	if (kind == TG_ERRORS_SYMBOL)
		tg_health_raise(ledger, health, TG_CAUSE_ERRORS, now, "a bit error rate of %.1e",
				per_second / bits);
	else if (kind == TG_ERRORS_RECOVERY)
		tg_health_raise(ledger, health, TG_CAUSE_ERRORS, now,
				"%.0f link recoveries an hour", 3600 * per_second);
	else
		tg_health_raise(ledger, health, TG_CAUSE_ERRORS, now,
				"%.0f receive errors a minute", 60 * per_second);
}

/* A leaky bucket, so that it does not matter how often perfmgr polls. */
static void weigh(struct tg_ledger *ledger, struct tg_health *health, unsigned int side,
		  double bits, const struct tg_growth *growth, tg_time now)
{
	const tg_time quiet = tg_since(tg_since(now, health->excess_at[side]), growth->interval);
	const double max_ber = ledger->rules.max_ber;
	unsigned int raised = 0;

	health->excess_at[side] = now;
	health->poll_gap = growth->interval;
	tg_totals_changed(ledger);
	for (enum tg_error_kind kind = 0; kind < TG_ERROR_KINDS; kind++) {
		const double more = growth->errors[kind] -
				    tg_errors_allowed(kind, bits, max_ber, growth->interval);
		const double left =
			health->excess[side][kind] - tg_errors_allowed(kind, bits, max_ber, quiet);

		health->uncollected[kind] += growth->errors[kind];
		health->excess[side][kind] =
			(float)CLAMP(MAX(left, 0) + more, 0, tg_errors_margin(kind));
		if (more <= 0 || health->excess[side][kind] < (float)tg_errors_margin(kind) ||
		    raised++)
			continue;
		health->subject = tg_cable_causes(health->cable) ? health->subject : side;
		raise_errors(ledger, health, kind,
			     growth->errors[kind] * (double)TG_SEC / (double)growth->interval, bits,
			     now);
	}
}

static bool is_beyond_allowance(const struct tg_ledger *ledger, double bits,
				const struct tg_growth *growth)
{
	for (enum tg_error_kind kind = 0; kind < TG_ERROR_KINDS; kind++)
		if (growth->errors[kind] >
		    tg_errors_allowed(kind, bits, ledger->rules.max_ber, growth->interval))
			return true;
	return false;
}

static void observe_link(struct tg_ledger *ledger, const struct tg_link_reading *reading,
			 const struct tg_port_snapshot *snapshot, tg_time now)
{
	const struct tg_growth *growth = &reading->growth;
	const double bits = tg_training_bits(reading->training);
	struct tg_cable *cable;
	unsigned int side;

	if (!growth->interval || bits <= 0)
		return;
	cable = tg_cabling_track(ledger, snapshot, now);
	side = tg_cable_side(cable, reading->at);
	if (tg_cable_is_in_use(cable) &&
	    (cable->health || is_beyond_allowance(ledger, bits, growth)) &&
	    tg_health_get(ledger, cable, side, now)) {
		weigh(ledger, cable->health, side, bits, growth, now);
		/* A counter that cannot be read is no sign of recovery. */
		if (growth->hidden && tg_cable_has(cable, TG_CAUSE_ERRORS))
			cable->health->conditions[TG_CAUSE_ERRORS].last = now;
	}
	tg_ledger_drop_if_unused(ledger, cable);
}

static tg_time clean_time(G_GNUC_UNUSED const struct tg_ledger *ledger,
			  const struct tg_health *health)
{
	return tg_later(CLEAN_TIME, 2 * health->poll_gap);
}

const struct tg_detector tg_detect_errors = { .observe_link = observe_link,
					      .clean_time = clean_time };
