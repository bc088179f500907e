/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The subscribers, by address, and how far each is trusted to answer. */
#ifndef TRAP_ROSTER_H
#define TRAP_ROSTER_H

#include "trap/backlog.h"
#include "trap/time.h"

struct tg_address {
	uint32_t qpn;
	uint16_t lid;
};

enum tg_standing {
	TG_UNTRIED,
	TG_LIVE,
	TG_SILENT,
};

struct tg_subscriber {
	struct tg_address address;
	enum tg_standing standing;
	uint32_t window;
	uint32_t in_flight;
	uint32_t in_a_row; /* answers since its last failure */
	tg_time silent_since;
	tg_time resume_at;
	uint64_t sent;
	uint64_t answered;
	uint64_t failed;
	uint64_t no_pkey; /* Reports that it did not get, for want of a shared P_Key */
	bool lost; /* it has been silent for too long */
	uint64_t posting; /* the last notice that it was given */
	uint32_t subscriptions;
	uint32_t named; /* since the last pruning */
	struct tg_backlog backlog;
};

struct tg_roster {
	struct tg_subscriber **members; /* sorted by address */
	uint32_t count;
	uint32_t capacity;
};

bool tg_roster_init(struct tg_roster *roster, uint32_t capacity);
void tg_roster_destroy(struct tg_roster *roster);

struct tg_subscriber *tg_roster_find(const struct tg_roster *roster, struct tg_address address);

/* Finds or adds; NULL if the roster or memory is full. */
struct tg_subscriber *tg_roster_get(struct tg_roster *roster, struct tg_address address);

/* Removes those not `named` since the last call. Returns how many Reports waited for them. */
uint64_t tg_roster_prune(struct tg_roster *roster);

void tg_subscriber_answered(struct tg_subscriber *subscriber, uint32_t max_window);
void tg_subscriber_failed(struct tg_subscriber *subscriber, tg_time now);

#endif
