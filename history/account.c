// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "history/account.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* So that the totals of all signals at both ends cannot overflow, whatever a file says. */
#define MOST_COUNT (INT64_MAX / TG_TOTALS)

static void add(uint64_t *count, uint64_t more)
{
	*count = MIN(*count + MIN(more, MOST_COUNT), MOST_COUNT);
}

unsigned int tg_causes_of_event(enum tg_event_kind kind)
{
	return tg_event_cause(kind) < TG_CAUSES ? 1u << tg_event_cause(kind) : 0;
}

/* A reset or a recabling also ends a disable, and is nobody's verdict on the cable. */
static bool is_repair(const struct tg_account *account, const struct tg_event *event)
{
	if (account->reliability != TG_HAS_BEEN_BAD || event->oper != TG_OPER_IN_USE)
		return false;
	return event->kind == TG_EVENT_ENABLED ||
	       (event->kind == TG_EVENT_RELEASE && event->ordered && !event->refused) ||
	       (event->kind == TG_EVENT_COPIED && account->oper != TG_OPER_IN_USE);
}

/* Fills in what the line means for the sum. */
static void follow(struct tg_account *account, const struct tg_entry *entry, struct tg_sum *more)
{
	const struct tg_event *event = &entry->event;
	const bool is_event = entry->type == TG_ENTRY_EVENT;

	if (is_event) {
		more->causes = tg_causes_of_event(event->kind);
		more->repairs = is_repair(account, event);
	}
	more->relapses = more->causes && account->reliability == TG_REPAIRED;
	more->disables = event->oper == TG_OPER_DISABLED && account->oper != TG_OPER_DISABLED &&
			 !(is_event && event->kind == TG_EVENT_FOUND);
	if (more->repairs)
		account->reliability = TG_REPAIRED;
	else if (more->causes || (more->disables && account->reliability == TG_NEVER_BAD))
		account->reliability = TG_HAS_BEEN_BAD;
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

static void pass(struct tg_account *account, tg_time now, tg_time since, tg_time most_out)
{
	account->sum.out += tg_earlier(tg_since(now, tg_later(account->last, since)), most_out);
	account->last = tg_later(account->last, now);
}

void tg_account_advance(struct tg_account *account, tg_time now, tg_time since)
{
	pass(account, now, since, account->oper == TG_OPER_IN_USE ? 0 : TG_NEVER);
}

void tg_account_add(struct tg_account *account, const struct tg_entry *entry, tg_time since)
{
	const struct tg_event *event = &entry->event;
	const bool swapped = !tg_same_port(event->port.id, account->ends[0].id);
	struct tg_sum more = entry->sum;

	if (entry->type == TG_ENTRY_KEPT)
		return;
	account->ends[swapped] = event->port;
	if (event->peer.id.guid)
		account->ends[!swapped] = event->peer;
	more.from = more.from ?: event->time;
	if (entry->type == TG_ENTRY_SUM) {
		pass(account, event->time, since, more.out);
		account->reliability = entry->reliability;
	} else {
		tg_account_advance(account, event->time, since);
	}
	if (entry->type == TG_ENTRY_EVENT || entry->type == TG_ENTRY_OUT)
		follow(account, entry, &more);
	if (entry->type != TG_ENTRY_COUNTS)
		account->oper = event->oper;
	if (event->time >= since)
		add_sum(&account->sum, &more, swapped);
}

void tg_account_entry(const struct tg_account *account, struct tg_entry *entry)
{
	*entry = (struct tg_entry){ .type = TG_ENTRY_SUM,
				    .event = { .time = account->last,
					       .port = account->ends[0],
					       .peer = account->ends[1],
					       .oper = account->oper },
				    .sum = account->sum,
				    .reliability = account->reliability };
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

int tg_account_worst_first(const void *first, const void *second)
{
	const struct tg_account *a = *(const struct tg_account *const *)first;
	const struct tg_account *b = *(const struct tg_account *const *)second;

	if (tg_sum_is_troubled(&a->sum) != tg_sum_is_troubled(&b->sum))
		return tg_sum_is_troubled(&a->sum) ? -1 : 1;
	if (score(&a->sum) != score(&b->sum))
		return ORDER(score(&b->sum), score(&a->sum));
	return ORDER(b->sum.out, a->sum.out) ?: ORDER(a->index, b->index);
}
