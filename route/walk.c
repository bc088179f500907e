// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/walk.h"

#include <string.h>

#define UNSEEN (TG_FAR - 1)

void tg_walk_init(struct tg_walk *walk, const struct tg_topology *topology, struct tg_arena *arena)
{
	TG_TAKE(arena, walk->hops, topology->switch_count);
	TG_TAKE(arena, walk->exit, topology->switch_count);
	TG_TAKE(arena, walk->next, topology->switch_count);
	TG_TAKE(arena, walk->order, topology->switch_count);
	TG_TAKE(arena, walk->hosts, topology->switch_count);
}

/* Apart from the rest, since here no read of memory has to wait for another. */
static void find_exits(struct tg_walk *walk, const struct tg_topology *topology,
		       const uint8_t *column)
{
	const struct tg_switch *switches = topology->switches;
	const struct tg_channel *channels = topology->channels;
	uint32_t *exits = walk->exit, *next = walk->next;

	for (uint32_t at = 0, count = topology->switch_count; at < count; at++) {
		const uint32_t exit =
			switches[at].first + (column[at] < switches[at].ports ? column[at] : 0);

		exits[at] = exit;
		next[at] = channels[exit].to;
	}
}

/* Goes on to a switch that was seen before, and then counts back. The trail is kept in `hosts`. */
static void put_in_order(struct tg_walk *walk, uint32_t switches)
{
	uint32_t *trail = walk->hosts, *order = walk->order, count = walk->count;
	const uint32_t *next = walk->next;
	uint8_t *hops = walk->hops;

	for (uint32_t from = 0; from < switches; from++) {
		uint32_t at = from, length = 0;

		for (; at != TG_NOWHERE && hops[at] == UNSEEN; at = next[at]) {
			/* So a trail that meets itself leads nowhere. */
			hops[at] = TG_FAR;
			trail[length++] = at;
		}
		for (unsigned int far = at == TG_NOWHERE ? TG_FAR : hops[at];
		     length && far < UNSEEN - 1;) {
			hops[trail[--length]] = ++far;
			order[count++] = trail[length];
		}
	}
	walk->count = count;
}

static void count_hosts(struct tg_walk *walk, const struct tg_topology *topology)
{
	uint32_t *hosts = walk->hosts;

	for (uint32_t i = walk->count; i--;) {
		const uint32_t at = walk->order[i];

		hosts[at] += topology->switches[at].hosts;
		if (i)
			hosts[walk->next[at]] += hosts[at];
	}
}

void tg_walk_follow(struct tg_walk *walk, const struct tg_topology *topology, const uint8_t *column,
		    uint32_t lid)
{
	const struct tg_destination *address = &topology->addresses[lid];
	const bool delivered = address->at != TG_NOWHERE && column[address->at] == address->port;

	memset(walk->hops, delivered ? UNSEEN : TG_FAR, topology->switch_count);
	walk->count = 0;
	if (delivered) {
		find_exits(walk, topology, column);
		walk->hops[address->at] = 0;
		walk->exit[address->at] = TG_NOWHERE;
		walk->order[walk->count++] = address->at;
		put_in_order(walk, topology->switch_count);
	}
	memset(walk->hosts, 0, topology->switch_count * sizeof(*walk->hosts));
	if (address->host)
		count_hosts(walk, topology);
}

uint32_t tg_walk_crossings(const struct tg_walk *walk, const struct tg_topology *topology,
			   uint32_t channel)
{
	const struct tg_channel *out = &topology->channels[channel];

	if (walk->hosts[out->from] && walk->exit[out->from] == channel)
		return walk->hosts[out->from];
	return walk->hosts[out->to] && walk->exit[out->to] == out->back ? walk->hosts[out->to] : 0;
}

bool tg_walk_keeps_routes(const struct tg_walk *before, const struct tg_walk *after)
{
	for (uint32_t i = 0; i < before->count; i++)
		if (after->hops[before->order[i]] == TG_FAR)
			return false;
	return true;
}
