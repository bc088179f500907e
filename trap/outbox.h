/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The Report queue. It says which Report goes to whom and when, within a window for each
 * subscriber, a total in flight and a rate. The caller sends, and tells it what came of each.
 */
#ifndef TRAP_OUTBOX_H
#define TRAP_OUTBOX_H

#include "trap/limiter.h"
#include "trap/notice.h"
#include "trap/roster.h"

/* Twice the most that may be in flight: a record outlives its answer, in case that was none. */
#define TG_FLIGHT_RECORDS 1024

/* The origin of a trap. GUID and port number identify it; the rest is as last seen. */
struct tg_source {
	uint64_t guid;
	uint32_t producer;
	uint16_t lid;
	uint8_t port;
	uint8_t type;
};

struct tg_outbox_limits {
	tg_time timeout;
	uint32_t rate;
	uint32_t window;
	uint32_t in_flight;
	tg_time silence; /* how long a subscriber may stay silent; 0 is for ever */
};

struct tg_report {
	struct tg_address to;
	struct tg_source source;
	struct tg_item item;
	uint32_t tid;
	tg_time timeout;
};

/* In order of precedence. Each has a share of the total in flight, so that none can take it all. */
enum tg_lane {
	TG_LANE_FIRST, /* to a live subscriber with nothing in flight */
	TG_LANE_MORE, /* the rest of its window */
	TG_LANE_TRIAL, /* to one that has not been tried */
	TG_LANE_PROBE, /* to a silent one */
	TG_LANES,
};

struct tg_flight {
	struct tg_report report;
	tg_time sent_at;
	tg_time believed_at; /* when to count it as answered; 0 while it is seen pending */
	enum {
		TG_FLIGHT_UNUSED,
		TG_FLIGHT_PENDING,
		TG_FLIGHT_ANSWERED
	} state;
	enum tg_lane lane;
};

/* Each Report posted to a subscriber ends as answered, merged or dropped. */
struct tg_outbox_counts {
	uint64_t posted;
	uint64_t sent;
	uint64_t answered;
	uint64_t failed;
	uint64_t merged;
	uint64_t dropped;
};

struct tg_outbox {
	struct tg_outbox_limits limits;
	struct tg_outbox_counts counts;
	struct tg_roster roster;
	struct tg_source *sources; /* by ledger slot */
	struct tg_limiter pace;
	uint32_t turns[TG_LANES];
	uint32_t in_lane[TG_LANES];
	uint32_t in_flight;
	uint32_t serial;
	tg_time last_sent;
	bool any_lost;

	uint64_t posting;
	struct tg_item posting_item;
	unsigned int posting_copies;

	struct tg_flight flights[TG_FLIGHT_RECORDS];
};

/* `seed` picks the first TID, and should differ at each start. NULL without memory. */
struct tg_outbox *tg_outbox_new(uint32_t slots, uint32_t subscribers,
				const struct tg_outbox_limits *limits, uint32_t seed);
void tg_outbox_free(struct tg_outbox *outbox);
void tg_outbox_set_limits(struct tg_outbox *outbox, const struct tg_outbox_limits *limits);

/* Opens a notice. Then post it to each match; a subscriber that matches twice gets it once. */
void tg_outbox_open(struct tg_outbox *outbox, const struct tg_source *source, struct tg_item item,
		    unsigned int copies);
void tg_outbox_post(struct tg_outbox *outbox, struct tg_address to);

/* Name the subscriber of each subscription, then prune those who have none left. */
void tg_outbox_keep(struct tg_outbox *outbox, struct tg_address address);
void tg_outbox_prune(struct tg_outbox *outbox);

/* The next Report that may go now. It counts as in flight, unless it is then withdrawn. */
bool tg_outbox_next(struct tg_outbox *outbox, tg_time now, struct tg_report *report);
void tg_outbox_withdraw(struct tg_outbox *outbox, uint32_t tid);

bool tg_outbox_owns(uint32_t tid);
bool tg_outbox_is_overdue(const struct tg_outbox *outbox, uint32_t tid, tg_time now);

/* The Report is owed again. A failure may follow what was taken for an answer. */
void tg_outbox_failed(struct tg_outbox *outbox, uint32_t tid, tg_time now);

/* A subscriber that has been silent for longer than `silence`. Its subscriptions should go. */
bool tg_outbox_take_lost(struct tg_outbox *outbox, struct tg_address *address);

/* Every Report in flight but these has been answered. */
void tg_outbox_settle(struct tg_outbox *outbox, const uint32_t *pending, size_t count, tg_time now);

/* When to look for answers and call tg_outbox_next() again. */
tg_time tg_outbox_deadline(const struct tg_outbox *outbox, tg_time now);

#endif
