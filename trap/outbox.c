// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "trap/outbox.h"

#include <stdlib.h>

/* OpenSM's own Reports count up from 0x02dab000. */
#define TID_BASE 0xa7000000u
#define TID_MASK 0x00ffffffu

#define BURSTS_PER_SECOND 10
#define MIN_POLL TG_MSEC
#define MAX_POLL (50 * TG_MSEC)

/*
 * A failed Report leaves OpenSM's table a moment before we hear that it failed, and so looks
 * answered. A subscriber's first answers are believed only after that moment.
 */
#define DOUBTED_ANSWERS 2
#define DOUBT (25 * TG_MSEC)

/* Even at the full rate, one Report in so many goes to a subscriber that is not live. */
#define STRANGER_EVERY 8

struct tg_outbox *tg_outbox_new(uint32_t slots, uint32_t subscribers,
				const struct tg_outbox_limits *limits, uint32_t seed)
{
	struct tg_outbox *outbox = calloc(1, sizeof(*outbox));

	if (!outbox)
		return NULL;
	outbox->sources = calloc(slots, sizeof(*outbox->sources));
	if (!outbox->sources || !tg_roster_init(&outbox->roster, subscribers)) {
		tg_outbox_free(outbox);
		return NULL;
	}
	outbox->serial = seed;
	tg_outbox_set_limits(outbox, limits);
	return outbox;
}

void tg_outbox_free(struct tg_outbox *outbox)
{
	if (!outbox)
		return;
	tg_roster_destroy(&outbox->roster);
	free(outbox->sources);
	free(outbox);
}

void tg_outbox_set_limits(struct tg_outbox *outbox, const struct tg_outbox_limits *limits)
{
	outbox->limits = *limits;
	if (limits->in_flight > TG_FLIGHT_RECORDS / 2)
		outbox->limits.in_flight = TG_FLIGHT_RECORDS / 2;
	outbox->pace = (struct tg_limiter){
		.interval = (TG_SEC + limits->rate - 1) / limits->rate,
		.burst = (limits->rate + BURSTS_PER_SECOND - 1) / BURSTS_PER_SECOND,
	};
}

static void owe(struct tg_outbox *outbox, struct tg_subscriber *subscriber, struct tg_item item)
{
	enum tg_backlog_result result =
		tg_backlog_add(&subscriber->backlog, item, subscriber->standing != TG_SILENT);

	outbox->counts.merged += result == TG_BACKLOG_MERGED;
	outbox->counts.dropped += result == TG_BACKLOG_NO_MEMORY;
}

static bool is_same_port(const struct tg_source *a, const struct tg_source *b)
{
	return a->guid == b->guid && a->port == b->port;
}

/* If the ledger has given the slot to another port, what was owed about the last one is dropped. */
static void claim(struct tg_outbox *outbox, uint32_t slot, const struct tg_source *source)
{
	struct tg_source *owner = &outbox->sources[slot];

	if (owner->guid && !is_same_port(owner, source))
		for (uint32_t i = 0; i < outbox->roster.count; i++)
			outbox->counts.dropped +=
				tg_backlog_forget(&outbox->roster.members[i]->backlog, slot);
	*owner = *source;
}

void tg_outbox_open(struct tg_outbox *outbox, const struct tg_source *source, struct tg_item item,
		    unsigned int copies)
{
	claim(outbox, item.slot, source);
	outbox->posting++;
	outbox->posting_item = item;
	outbox->posting_copies = copies;
}

void tg_outbox_post(struct tg_outbox *outbox, struct tg_address to)
{
	struct tg_subscriber *subscriber = tg_roster_get(&outbox->roster, to);

	if (subscriber && subscriber->posting == outbox->posting)
		return;
	outbox->counts.posted += outbox->posting_copies;
	if (!subscriber) {
		outbox->counts.dropped += outbox->posting_copies;
		return;
	}
	subscriber->posting = outbox->posting;
	for (unsigned int i = 0; i < outbox->posting_copies; i++)
		owe(outbox, subscriber, outbox->posting_item);
}

void tg_outbox_keep(struct tg_outbox *outbox, struct tg_address address)
{
	struct tg_subscriber *subscriber = tg_roster_get(&outbox->roster, address);

	if (subscriber)
		subscriber->named++;
}

void tg_outbox_prune(struct tg_outbox *outbox)
{
	outbox->counts.dropped += tg_roster_prune(&outbox->roster);
}

static bool is_below_share(const struct tg_outbox *outbox, enum tg_lane lane, uint32_t count)
{
	static const unsigned int eighths[TG_LANES] = { 8, 3, 3, 1 };

	return count * 8 < outbox->limits.in_flight * eighths[lane];
}

static bool lane_has_room(const struct tg_outbox *outbox, enum tg_lane lane)
{
	return outbox->in_flight < outbox->limits.in_flight &&
	       is_below_share(outbox, lane, outbox->in_lane[lane]);
}

static enum tg_lane lane_of(const struct tg_subscriber *subscriber)
{
	if (subscriber->standing == TG_LIVE)
		return subscriber->in_flight ? TG_LANE_MORE : TG_LANE_FIRST;
	return subscriber->standing == TG_UNTRIED ? TG_LANE_TRIAL : TG_LANE_PROBE;
}

/* TG_NEVER if it has nothing to get, or must wait for an answer. */
static tg_time ready_at(const struct tg_outbox *outbox, const struct tg_subscriber *subscriber)
{
	if (!tg_backlog_length(&subscriber->backlog) ||
	    subscriber->in_flight >= subscriber->window ||
	    !lane_has_room(outbox, lane_of(subscriber)))
		return TG_NEVER;
	return subscriber->resume_at;
}

static struct tg_subscriber *next_in_lane(struct tg_outbox *outbox, enum tg_lane lane, tg_time now)
{
	const struct tg_roster *roster = &outbox->roster;

	if (!lane_has_room(outbox, lane))
		return NULL;
	for (uint32_t i = 1; i <= roster->count; i++) {
		uint32_t turn = (outbox->turns[lane] + i) % roster->count;
		struct tg_subscriber *subscriber = roster->members[turn];

		if (lane_of(subscriber) == lane && tg_is_due(ready_at(outbox, subscriber), now)) {
			outbox->turns[lane] = turn;
			return subscriber;
		}
	}
	return NULL;
}

static struct tg_subscriber *next_subscriber(struct tg_outbox *outbox, tg_time now)
{
	unsigned int start = outbox->serial % STRANGER_EVERY ? TG_LANE_FIRST : TG_LANE_TRIAL;
	struct tg_subscriber *subscriber = NULL;

	for (unsigned int i = 0; i < TG_LANES && !subscriber; i++)
		subscriber = next_in_lane(outbox, (start + i) % TG_LANES, now);
	return subscriber;
}

static struct tg_flight *new_flight(struct tg_outbox *outbox)
{
	struct tg_flight *flight;

	do
		flight = &outbox->flights[++outbox->serial % TG_FLIGHT_RECORDS];
	while (flight->state == TG_FLIGHT_PENDING);
	flight->state = TG_FLIGHT_PENDING;
	flight->believed_at = 0;
	flight->report.tid = TID_BASE | (outbox->serial & TID_MASK);
	return flight;
}

/* A crowd of dead subscribers must not keep a new one waiting for its first Report. */
static tg_time timeout_in(const struct tg_outbox *outbox, enum tg_lane lane)
{
	uint32_t untried = 0;

	for (uint32_t i = 0; lane == TG_LANE_TRIAL && i < outbox->roster.count; i++)
		untried += outbox->roster.members[i]->standing == TG_UNTRIED;
	return outbox->limits.timeout /
	       (untried > 1 && !is_below_share(outbox, lane, untried) ? 4 : 1);
}

bool tg_outbox_next(struct tg_outbox *outbox, tg_time now, struct tg_report *report)
{
	struct tg_subscriber *subscriber;
	struct tg_flight *flight;

	if (tg_limiter_ready(&outbox->pace) > now || !(subscriber = next_subscriber(outbox, now)))
		return false;
	tg_limiter_take(&outbox->pace, now);

	flight = new_flight(outbox);
	flight->lane = lane_of(subscriber);
	flight->sent_at = outbox->last_sent = now;
	flight->report.to = subscriber->address;
	flight->report.timeout = timeout_in(outbox, flight->lane);
	flight->report.item = tg_backlog_take(&subscriber->backlog);
	flight->report.source = outbox->sources[flight->report.item.slot];

	outbox->in_lane[flight->lane]++;
	outbox->in_flight++;
	outbox->counts.sent++;
	subscriber->in_flight++;
	subscriber->sent++;
	*report = flight->report;
	return true;
}

bool tg_outbox_owns(uint32_t tid)
{
	return (tid & ~TID_MASK) == TID_BASE;
}

static bool is_recorded(const struct tg_flight *flight, uint32_t tid)
{
	return flight->state != TG_FLIGHT_UNUSED && flight->report.tid == tid;
}

/* Returns the subscriber, if it is still there. */
static struct tg_subscriber *land(struct tg_outbox *outbox, struct tg_flight *flight)
{
	struct tg_subscriber *subscriber = tg_roster_find(&outbox->roster, flight->report.to);

	if (flight->state == TG_FLIGHT_PENDING) {
		outbox->in_lane[flight->lane]--;
		outbox->in_flight--;
		/* It may have left and come back since. */
		if (subscriber && subscriber->in_flight)
			subscriber->in_flight--;
	}
	flight->state = TG_FLIGHT_UNUSED;
	return subscriber;
}

void tg_outbox_withdraw(struct tg_outbox *outbox, uint32_t tid)
{
	struct tg_flight *flight = &outbox->flights[tid % TG_FLIGHT_RECORDS];
	struct tg_subscriber *subscriber = land(outbox, flight);

	if (subscriber)
		subscriber->sent--;
	outbox->counts.sent--;
	outbox->counts.dropped++;
	tg_limiter_refund(&outbox->pace);
}

bool tg_outbox_is_overdue(const struct tg_outbox *outbox, uint32_t tid, tg_time now)
{
	const struct tg_flight *flight = &outbox->flights[tid % TG_FLIGHT_RECORDS];

	return !is_recorded(flight, tid) ||
	       tg_since(now, flight->sent_at) >= flight->report.timeout;
}

void tg_outbox_failed(struct tg_outbox *outbox, uint32_t tid, tg_time now)
{
	struct tg_flight *flight = &outbox->flights[tid % TG_FLIGHT_RECORDS];
	const struct tg_report *report = &flight->report;
	const bool was_answered = flight->state == TG_FLIGHT_ANSWERED;
	struct tg_subscriber *subscriber;

	if (!is_recorded(flight, tid))
		return;
	subscriber = land(outbox, flight);
	outbox->counts.answered -= was_answered;
	outbox->counts.failed++;

	if (subscriber) {
		subscriber->answered -= was_answered && subscriber->answered;
		/* One lost Report is no reason to merge; a second failure in a row is. */
		if (subscriber->standing == TG_SILENT)
			outbox->counts.merged += tg_backlog_merge(&subscriber->backlog);
	}
	if (subscriber && is_same_port(&outbox->sources[report->item.slot], &report->source))
		owe(outbox, subscriber, report->item);
	else
		outbox->counts.dropped++;
	if (!subscriber)
		return;
	tg_subscriber_failed(subscriber, now);
	if (outbox->limits.silence &&
	    tg_since(now, subscriber->silent_since) >= outbox->limits.silence)
		subscriber->lost = outbox->any_lost = true;
}

bool tg_outbox_take_lost(struct tg_outbox *outbox, struct tg_address *address)
{
	for (uint32_t i = 0; outbox->any_lost && i < outbox->roster.count; i++) {
		struct tg_subscriber *subscriber = outbox->roster.members[i];

		if (subscriber->lost) {
			subscriber->lost = false;
			*address = subscriber->address;
			return true;
		}
	}
	outbox->any_lost = false;
	return false;
}

static bool is_believed(const struct tg_outbox *outbox, struct tg_flight *flight, tg_time now)
{
	const struct tg_subscriber *subscriber = tg_roster_find(&outbox->roster, flight->report.to);

	if (!subscriber || subscriber->in_a_row >= DOUBTED_ANSWERS)
		return true;
	if (!flight->believed_at)
		flight->believed_at = tg_after(now, DOUBT);
	return flight->believed_at <= now;
}

void tg_outbox_settle(struct tg_outbox *outbox, const uint32_t *pending, size_t count, tg_time now)
{
	bool is_pending[TG_FLIGHT_RECORDS] = { false };

	for (size_t i = 0; i < count; i++)
		is_pending[pending[i] % TG_FLIGHT_RECORDS] = true;

	for (unsigned int i = 0; i < TG_FLIGHT_RECORDS; i++) {
		struct tg_flight *flight = &outbox->flights[i];
		struct tg_subscriber *subscriber;

		if (is_pending[i] || flight->state != TG_FLIGHT_PENDING ||
		    !is_believed(outbox, flight, now))
			continue;
		subscriber = land(outbox, flight);
		flight->state = TG_FLIGHT_ANSWERED;
		outbox->counts.answered++;
		if (subscriber)
			tg_subscriber_answered(subscriber, outbox->limits.window);
	}
}

tg_time tg_outbox_deadline(const struct tg_outbox *outbox, tg_time now)
{
	tg_time deadline = TG_NEVER;

	for (uint32_t i = 0; i < outbox->roster.count; i++)
		deadline = tg_earlier(deadline, ready_at(outbox, outbox->roster.members[i]));
	deadline = tg_later(deadline, tg_limiter_ready(&outbox->pace));

	/* OpenSM tells a plugin of no answer, so we look: soon at first, then ever more rarely. */
	if (outbox->in_flight) {
		tg_time pause = tg_clamp(tg_since(now, outbox->last_sent) / 2, MIN_POLL, MAX_POLL);

		deadline = tg_earlier(deadline, tg_after(now, pause));
	}
	for (unsigned int i = 0; outbox->in_flight && i < TG_FLIGHT_RECORDS; i++) {
		const struct tg_flight *flight = &outbox->flights[i];
		const tg_time overdue = tg_after(flight->sent_at, flight->report.timeout);

		if (flight->state == TG_FLIGHT_PENDING && overdue > now)
			deadline = tg_earlier(deadline, overdue);
	}
	return deadline;
}
