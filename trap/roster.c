// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "trap/roster.h"

#include <stdlib.h>
#include <string.h>

#define MIN_BACKOFF (250 * TG_MSEC)
#define MAX_BACKOFF (30 * TG_SEC)

bool tg_roster_init(struct tg_roster *roster, uint32_t capacity)
{
	*roster = (struct tg_roster){
		.members = calloc(capacity, sizeof(struct tg_subscriber *)),
		.capacity = capacity,
	};
	return roster->members;
}

static void release(struct tg_subscriber *subscriber)
{
	tg_backlog_destroy(&subscriber->backlog);
	free(subscriber);
}

void tg_roster_destroy(struct tg_roster *roster)
{
	for (uint32_t i = 0; i < roster->count; i++)
		release(roster->members[i]);
	free(roster->members);
}

static uint64_t key_of(struct tg_address address)
{
	return (uint64_t)address.lid << 32 | address.qpn;
}

static uint32_t place_of(const struct tg_roster *roster, struct tg_address address)
{
	uint32_t low = 0, high = roster->count;

	while (low < high) {
		uint32_t middle = (low + high) / 2;

		if (key_of(roster->members[middle]->address) < key_of(address))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct tg_subscriber *tg_roster_find(const struct tg_roster *roster, struct tg_address address)
{
	uint32_t place = place_of(roster, address);

	if (place == roster->count || key_of(roster->members[place]->address) != key_of(address))
		return NULL;
	return roster->members[place];
}

struct tg_subscriber *tg_roster_get(struct tg_roster *roster, struct tg_address address)
{
	struct tg_subscriber *subscriber = tg_roster_find(roster, address);
	uint32_t place;

	if (subscriber || roster->count == roster->capacity)
		return subscriber;
	subscriber = calloc(1, sizeof(*subscriber));
	if (!subscriber)
		return NULL;
	subscriber->address = address;
	subscriber->window = 1;

	place = place_of(roster, address);
	memmove(roster->members + place + 1, roster->members + place,
		(roster->count++ - place) * sizeof(struct tg_subscriber *));
	roster->members[place] = subscriber;
	return subscriber;
}

uint64_t tg_roster_prune(struct tg_roster *roster)
{
	uint64_t dropped = 0;
	uint32_t kept = 0;

	for (uint32_t i = 0; i < roster->count; i++) {
		struct tg_subscriber *subscriber = roster->members[i];

		if (subscriber->named) {
			subscriber->subscriptions = subscriber->named;
			subscriber->named = 0;
			roster->members[kept++] = subscriber;
		} else {
			dropped += tg_backlog_length(&subscriber->backlog);
			release(subscriber);
		}
	}
	roster->count = kept;
	return dropped;
}

void tg_subscriber_answered(struct tg_subscriber *subscriber, uint32_t max_window)
{
	subscriber->in_a_row += subscriber->in_a_row < UINT32_MAX;
	subscriber->standing = TG_LIVE;
	subscriber->resume_at = 0;
	subscriber->window = subscriber->window < max_window ? subscriber->window + 1 : max_window;
	subscriber->answered++;
}

void tg_subscriber_failed(struct tg_subscriber *subscriber, tg_time now)
{
	if (subscriber->standing != TG_SILENT)
		subscriber->silent_since = now;
	subscriber->standing = TG_SILENT;
	subscriber->window = 1;
	subscriber->in_a_row = 0;
	subscriber->resume_at = tg_after(now, tg_clamp(tg_since(now, subscriber->silent_since) / 2,
						       MIN_BACKOFF, MAX_BACKOFF));
	subscriber->failed++;
}
