// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "history/stats.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* So that the totals of all signals at both ends cannot overflow, whatever a file says. */
#define MOST_COUNT (INT64_MAX / TG_TOTALS)

static void add(uint64_t *count, uint64_t more)
{
	*count = MIN(*count + MIN(more, MOST_COUNT), MOST_COUNT);
}

unsigned int tg_causes_of_event(const struct tg_event *event)
{
	return tg_event_cause(event) < TG_CAUSES ? 1u << tg_event_cause(event) : 0;
}

/* A reset or a recabling also ends a disable, but does not mean that the cable was repaired. */
static bool is_repair(const struct tg_stats *stats, const struct tg_event *event)
{
	if (stats->reliability != TG_HAS_BEEN_BAD || event->oper != TG_OPER_IN_USE)
		return false;
	return event->kind == TG_EVENT_ENABLED || event->kind == TG_EVENT_REPLACED ||
	       (event->kind == TG_EVENT_RELEASE && event->ordered && !event->refused) ||
	       (event->kind == TG_EVENT_COPIED && stats->oper != TG_OPER_IN_USE);
}

/* Fills in what the line means for the sum. */
static void classify(struct tg_stats *stats, const struct tg_entry *entry, struct tg_sum *more)
{
	const struct tg_event *event = &entry->event;
	const bool is_event = entry->type == TG_ENTRY_EVENT;

	if (is_event) {
		more->causes = tg_causes_of_event(event);
		more->repairs = is_repair(stats, event);
	}
	more->relapses = more->causes && stats->reliability == TG_REPAIRED;
	more->disables = event->oper == TG_OPER_DISABLED && stats->oper != TG_OPER_DISABLED &&
			 !(is_event && event->kind == TG_EVENT_FOUND);
	if (more->repairs)
		stats->reliability = TG_REPAIRED;
	else if (more->causes || (more->disables && stats->reliability == TG_NEVER_BAD))
		stats->reliability = TG_HAS_BEEN_BAD;
}

static void add_sum(struct tg_sum *sum, const struct tg_sum *more, bool swapped)
{
	for (enum tg_total total = 0; total < TG_TOTALS; total++) {
		const bool other_end = swapped && total < TG_TOTAL_LOSSES;

		add(&sum->totals[total],
		    more->totals[other_end ? (total + TG_SIGNALS) % TG_TOTAL_LOSSES : total]);
	}
	add(&sum->disables, more->disables);
	add(&sum->repairs, more->repairs);
	add(&sum->relapses, more->relapses);
	sum->causes |= more->causes;
	sum->from = tg_earlier(sum->from ?: TG_NEVER, more->from);
}

static void pass(struct tg_stats *stats, tg_time now, tg_time since, tg_time most_out)
{
	stats->sum.out += tg_earlier(tg_since(now, tg_later(stats->last, since)), most_out);
	stats->last = tg_later(stats->last, now);
}

void tg_stats_advance(struct tg_stats *stats, tg_time now, tg_time since)
{
	pass(stats, now, since, stats->oper == TG_OPER_IN_USE ? 0 : TG_NEVER);
}

void tg_stats_add(struct tg_stats *stats, const struct tg_entry *entry, tg_time since)
{
	const struct tg_event *event = &entry->event;
	const bool swapped = !tg_same_port(event->port.id, stats->ends[0].id);
	struct tg_sum more = entry->sum;

	if (entry->type == TG_ENTRY_KEPT)
		return;
	stats->ends[swapped] = event->port;
	if (event->peer.id.guid)
		stats->ends[!swapped] = event->peer;
	more.from = more.from ?: event->time;
	if (entry->type == TG_ENTRY_SUM) {
		pass(stats, event->time, since, more.out);
		stats->reliability = entry->reliability;
	} else {
		tg_stats_advance(stats, event->time, since);
	}
	if (entry->type == TG_ENTRY_EVENT || entry->type == TG_ENTRY_OUT)
		classify(stats, entry, &more);
	if (entry->type != TG_ENTRY_COUNTS)
		stats->oper = event->oper;
	if (event->time >= since)
		add_sum(&stats->sum, &more, swapped);
}

void tg_stats_entry(const struct tg_stats *stats, struct tg_entry *entry)
{
	*entry = (struct tg_entry){ .type = TG_ENTRY_SUM,
				    .event = { .time = stats->last,
					       .port = stats->ends[0],
					       .peer = stats->ends[1],
					       .oper = stats->oper },
				    .sum = stats->sum,
				    .reliability = stats->reliability };
}

void tg_sum_traps(const struct tg_sum *sum, uint64_t traps[TG_SIGNALS])
{
	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++)
		traps[signal] = sum->totals[TG_TOTAL_TRAPS + signal] +
				sum->totals[TG_TOTAL_PEER_TRAPS + signal];
}

uint64_t tg_sum_flaps(const struct tg_sum *sum)
{
	return sum->totals[TG_TOTAL_LOSSES] -
	       MIN(sum->totals[TG_TOTAL_LOSSES], sum->totals[TG_TOTAL_FORGIVEN]);
}

uint64_t tg_sum_errors(const struct tg_sum *sum)
{
	uint64_t errors = 0;

	for (enum tg_error_kind kind = 0; kind < TG_ERROR_KINDS; kind++)
		errors += sum->totals[TG_TOTAL_ERRORS + kind];
	return errors;
}

double tg_sum_weight(const struct tg_sum *sum)
{
	const uint64_t recoveries = sum->totals[TG_TOTAL_ERRORS + TG_ERRORS_RECOVERY];
	uint64_t traps[TG_SIGNALS];

	tg_sum_traps(sum, traps);
	return (double)tg_signals_total(traps) + 10 * (double)tg_sum_flaps(sum) +
	       (double)recoveries + (double)(tg_sum_errors(sum) - recoveries) / 10;
}

static double score(const struct tg_sum *sum)
{
	return tg_sum_weight(sum) * (1 + (double)sum->relapses);
}

int tg_stats_worst_first(const void *first, const void *second)
{
	const struct tg_stats *a = *(const struct tg_stats *const *)first;
	const struct tg_stats *b = *(const struct tg_stats *const *)second;

	if (tg_sum_is_troubled(&a->sum) != tg_sum_is_troubled(&b->sum))
		return tg_sum_is_troubled(&a->sum) ? -1 : 1;
	if (score(&a->sum) != score(&b->sum))
		return ORDER(score(&b->sum), score(&a->sum));
	return ORDER(b->sum.out, a->sum.out) ?: ORDER(a->index, b->index);
}
