// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * The rounds in which every Active cable's counters are read, each spread over half of
 * poll_interval at most.
 */
#include "cable/counter-query.h"
#include "cable/queries.h"

#define LONGEST_GAP (2 * TG_MSEC) /* for each cable */
#define BATCH 32 /* cables between pauses, since threads that have slept are slow to run again */
#define PACED_WINDOW 8

static unsigned int window_of(const struct tg_poll *poll)
{
	return poll->kind == TG_POLL_PACED ? PACED_WINDOW : TG_COUNTER_WINDOW;
}

static unsigned int first_idle(const struct tg_poll *poll)
{
	unsigned int index = 0;

	while (index < window_of(poll) && poll->queries[index].cable)
		index++;
	return index;
}

void tg_counter_queries_of_switch(struct tg_ledger *ledger, uint64_t guid)
{
	const struct tg_known_node *node = tg_inventory_node(&ledger->inventory, guid);

	for (unsigned int number = 1;
	     node && ledger->rules.poll_interval && number <= node->node.last_port; number++) {
		struct tg_known_cable *known =
			tg_known_node_cable(&ledger->inventory, node, number);

		if (known)
			tg_ledger_poll_now(ledger, known);
	}
}

static void begin_round(struct tg_poll *poll, enum tg_poll_kind kind, tg_time now)
{
	poll->kind = kind;
	poll->round_at = now;
	poll->cursor = 0;
	poll->rounds++;
}

void tg_ledger_begin_poll(struct tg_ledger *ledger, enum tg_poll_kind kind, tg_time now)
{
	begin_round(&ledger->poll, kind, now);
}

uint32_t tg_ledger_poll_left(const struct tg_ledger *ledger)
{
	return ledger->inventory.cables.high -
	       MIN(ledger->poll.cursor, ledger->inventory.cables.high);
}

tg_time tg_counter_queries_deadline(const struct tg_ledger *ledger)
{
	const struct tg_poll *poll = &ledger->poll;
	const uint32_t cables = ledger->inventory.cables.high;
	const tg_time interval = ledger->rules.poll_interval;

	if (!ledger->judging.compared || ledger->sm.cut_off || first_idle(poll) == window_of(poll))
		return TG_NEVER;
	if (poll->first_urgent < cables || (poll->kind != TG_POLL_PACED && poll->cursor < cables))
		return 0;
	if (!interval || !cables)
		return TG_NEVER;
	if (!poll->round_at || poll->cursor >= cables)
		return poll->round_at ? tg_after(poll->round_at, interval) : 0;
	return poll->round_at + (poll->cursor - poll->cursor % BATCH) *
					tg_earlier(interval / 2 / cables, LONGEST_GAP);
}

static struct tg_known_cable *next_urgent(struct tg_ledger *ledger)
{
	while (ledger->poll.first_urgent < ledger->inventory.cables.high) {
		struct tg_known_cable *known =
			tg_known_cable_at(&ledger->inventory, ledger->poll.first_urgent++);

		if (known->poll_now) {
			known->poll_now = false;
			return known;
		}
	}
	ledger->poll.first_urgent = TG_NO_SLOT;
	return NULL;
}

static struct tg_known_cable *next_of_round(struct tg_ledger *ledger, tg_time now)
{
	struct tg_poll *poll = &ledger->poll;

	if (!poll->round_at || poll->cursor >= ledger->inventory.cables.high)
		begin_round(poll, TG_POLL_PACED, now);
	return tg_known_cable_at(&ledger->inventory, poll->cursor++);
}

bool tg_counter_query_begin(struct tg_ledger *ledger, tg_time now, struct tg_mad *mad)
{
	const bool urgent = ledger->poll.first_urgent < ledger->inventory.cables.high;
	struct tg_known_cable *known = urgent ? next_urgent(ledger) : next_of_round(ledger, now);

	mad->tag = first_idle(&ledger->poll);
	return known && tg_counter_query_start(ledger, known, urgent, mad, now);
}
