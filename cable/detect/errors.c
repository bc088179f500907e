// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/detect/errors.h"

#include <inttypes.h>

#include "cable/detect/detector.h"
#include "cable/health.h"
#include "cable/switches.h"
#include "cable/inventory.h"

#define CLEAN_TIME (15 * TG_MINUTE)

/* The errors are new, so the policy may act on them. */
static void confirm(struct tg_health *health)
{
	struct tg_condition *condition = &health->conditions[TG_CAUSE_ERRORS];

	health->reconsider |= condition->since && condition->preexisting;
	condition->preexisting = false;
}

static void raise_rate(struct tg_ledger *ledger, struct tg_health *health, enum tg_error_kind kind,
		       const struct tg_growth *growth, struct tg_training link, tg_time now)
{
	const double per_second = (double)growth->errors[kind] * (double)TG_SEC /
				  (double)MAX(growth->intervals[kind], TG_MSEC);

	confirm(health);
	health->poll_gap = growth->intervals[kind];
	if (kind == TG_ERRORS_RECOVERY)
		tg_health_raise(ledger, health, TG_CAUSE_ERRORS, now,
				"%.0f link recoveries an hour", 3600 * per_second);
	else if (kind == TG_ERRORS_RECEIVE)
		tg_health_raise(ledger, health, TG_CAUSE_ERRORS, now,
				"%.0f receive errors a minute", 60 * per_second);
	else
		tg_health_raise(ledger, health, TG_CAUSE_ERRORS, now, "a bit error rate of %.1e%s",
				per_second / tg_training_bits(link),
				kind == TG_ERRORS_SYMBOL ? "" : " after FEC");
	if (health->reconsider)
		tg_health_changed(ledger, health, now);
}

/* It may have filled years ago, so the policy does not act on this alone. */
static void raise_full(struct tg_ledger *ledger, struct tg_health *health, unsigned int full,
		       tg_time now)
{
	if (!tg_cable_has(health->cable, TG_CAUSE_ERRORS))
		health->conditions[TG_CAUSE_ERRORS].preexisting = true;
	tg_health_raise(ledger, health, TG_CAUSE_ERRORS, now,
			"a full counter of %s errors, which hides new ones",
			tg_error_kind_name(g_bit_nth_lsf(full, -1)));
}

/* A leaky bucket, so that it does not matter how often it is read. Returns the kind that spills. */
static enum tg_error_kind weigh(const struct tg_ledger *ledger, struct tg_known_end *end,
				struct tg_training link, const struct tg_growth *growth)
{
	enum tg_error_kind spilt = TG_ERROR_KINDS;

	for (enum tg_error_kind kind = 0; kind < TG_ERROR_KINDS; kind++) {
		const double more = (double)growth->errors[kind] -
				    tg_errors_allowed(kind, link, ledger->rules.max_ber,
						      growth->intervals[kind]);

		end->excess[kind] =
			(float)CLAMP(end->excess[kind] + more, 0, tg_errors_margin(kind));
		if (more > 0 && end->excess[kind] >= (float)tg_errors_margin(kind))
			spilt = MIN(spilt, kind);
	}
	return spilt;
}

/* The history has only the errors of cables that are of interest already. */
static void count(struct tg_ledger *ledger, struct tg_health *health,
		  const struct tg_growth *growth)
{
	for (enum tg_error_kind kind = 0; kind < TG_ERROR_KINDS; kind++) {
		ledger->poll.errors[kind] += growth->errors[kind];
		if (health && growth->errors[kind]) {
			health->uncollected[kind] += growth->errors[kind];
			tg_totals_changed(ledger);
		}
	}
}

static bool is_clean_since(const struct tg_known_end *end, tg_time time)
{
	return !end->high_ber && tg_later(end->tally.last[TG_READ_BY_US].when,
					  end->tally.last[TG_READ_BY_SM].when) >= time;
}

static void end_if_clean(struct tg_ledger *ledger, const struct tg_known_cable *known,
			 struct tg_health *health, tg_time now)
{
	const tg_time until = tg_health_until(ledger, health, TG_CAUSE_ERRORS);

	if (is_clean_since(&known->ends[0], until) && is_clean_since(&known->ends[1], until))
		tg_health_end(ledger, health, TG_CAUSE_ERRORS, "it has been clean long enough",
			      now);
}

/* The SM has not told of that loss, so the link may be down, or left in Init. */
static void query_switch(struct tg_ledger *ledger, const struct tg_known_end *end, tg_time now)
{
	const uint64_t guid = end->node->node.port.id.guid;
	struct tg_switch_record *record = tg_reach_has(ledger->reach, guid) && !ledger->sm.foreign ?
						  tg_switch_get(ledger, guid, now) :
						  NULL;

	if (record)
		tg_switch_query_at(ledger, record, now);
}

void tg_errors_observe(struct tg_ledger *ledger, struct tg_known_cable *known, unsigned int side,
		       enum tg_reader reader, const struct tg_counts *counts, tg_time now)
{
	const struct tg_cable *cable = tg_ledger_find_cable(ledger, known->spec.ends[side]);
	struct tg_health *health = cable ? cable->health : NULL;
	struct tg_known_end *end = &known->ends[side];
	enum tg_error_kind spilt;
	struct tg_growth growth;

	if (counts->when < known->changed_at || (cable && !tg_cable_is_in_use(cable)))
		return;
	if (tg_tally_add(&end->tally, reader, counts, &growth) == TG_LINK_WAS_LOST) {
		tg_tally_restart(&known->ends[!side].tally);
		query_switch(ledger, &known->ends[0], now);
	}
	/* A first poll can come before the link's speed, and still finds a full counter. */
	spilt = known->training.width ? weigh(ledger, end, known->training, &growth) :
					TG_ERROR_KINDS;
	if (spilt != TG_ERROR_KINDS || counts->full)
		health = tg_known_health(ledger, known, side, TG_MOST_HEALTHS, now);
	count(ledger, health, &growth);
	if (health && spilt != TG_ERROR_KINDS)
		raise_rate(ledger, health, spilt, &growth, known->training, now);
	else if (health && counts->full)
		raise_full(ledger, health, counts->full, now);
	else if (health && known->training.width)
		end_if_clean(ledger, known, health, now);
}

/* The errors may be old, so the policy does not act on this alone. */
static struct tg_health *suspect(struct tg_ledger *ledger, const struct tg_known_cable *known,
				 unsigned int side, tg_time now)
{
	struct tg_health *health = tg_known_health(ledger, known, side, TG_MOST_HEALTHS, now);

	if (health && !tg_cable_has(health->cable, TG_CAUSE_ERRORS))
		health->conditions[TG_CAUSE_ERRORS].preexisting = true;
	return health;
}

void tg_errors_judge_totals(struct tg_ledger *ledger, const struct tg_known_cable *known,
			    unsigned int side, const struct tg_counts *counts, tg_time now)
{
	for (enum tg_error_kind kind = 0; kind < TG_ERROR_KINDS && !counts->full; kind++) {
		const double most =
			tg_errors_allowed(kind, known->training, ledger->rules.max_ber, TG_HOUR) +
			tg_errors_margin(kind);
		struct tg_health *health = (double)counts->errors[kind] >= most ?
						   suspect(ledger, known, side, now) :
						   NULL;

		if (!health)
			continue;
		tg_health_raise(ledger, health, TG_CAUSE_ERRORS, now,
				"%" PRIu64 " %s errors since the counter was cleared",
				counts->errors[kind], tg_error_kind_name(kind));
		return;
	}
}

void tg_errors_observe_rates(struct tg_ledger *ledger, struct tg_known_cable *known,
			     unsigned int side, const struct tg_bit_errors *errors, tg_time now)
{
	const struct tg_cable *cable = tg_ledger_find_cable(ledger, known->spec.ends[side]);
	struct tg_known_end *end = &known->ends[side];
	const bool first = !end->bit_errors.seconds;
	struct tg_error_ratio ratio;
	struct tg_health *health;

	if (!errors->age || !known->training.width || (cable && !tg_cable_is_in_use(cable)))
		return;
	ratio = tg_bit_errors_follow(&end->bit_errors, errors, known->training,
				     ledger->rules.max_ber);
	end->high_ber = ratio.name;
	health = ratio.name ? suspect(ledger, known, side, now) : NULL;
	if (!health)
		return;
	if (!first)
		confirm(health);
	tg_health_raise(ledger, health, TG_CAUSE_ERRORS, now,
			"%s bit error rate of %.1e, over the limit of %.0e", ratio.name, ratio.rate,
			ratio.limit);
	if (health->reconsider)
		tg_health_changed(ledger, health, now);
}

void tg_ledger_observe_sm_counts(struct tg_ledger *ledger, struct tg_port_id at,
				 const struct tg_counts *counts, tg_time now)
{
	struct tg_known_cable *known =
		ledger->judging.compared ? tg_inventory_cable(&ledger->inventory, at) : NULL;

	if (known)
		tg_errors_observe(ledger, known, tg_known_side(known, at), TG_READ_BY_SM, counts,
				  now);
}

static tg_time clean_time(G_GNUC_UNUSED const struct tg_ledger *ledger,
			  const struct tg_health *health)
{
	return tg_later(CLEAN_TIME, 2 * health->poll_gap);
}

const struct tg_detector tg_detect_errors = { .clean_time = clean_time,
					      .needs_reading = true,
					      .blames_switch = true };
