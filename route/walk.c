// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/walk.h"

#include <string.h>

#define UNSEEN (TG_FAR - 1)

void tg_walk_init(struct tg_walk *walk, const struct tg_fabric *fabric, struct tg_arena *arena)
{
	TG_TAKE(arena, walk->hops, fabric->switch_count);
	TG_TAKE(arena, walk->exit, fabric->switch_count);
	TG_TAKE(arena, walk->order, fabric->switch_count);
	TG_TAKE(arena, walk->hosts, fabric->switch_count);
}

/* Goes on to a switch that was seen before, and then counts back. The trail is kept in `hosts`. */
static void follow_from(struct tg_walk *walk, const struct tg_fabric *fabric, const uint8_t *column,
			uint32_t at)
{
	uint32_t *trail = walk->hosts, length = 0;

	while (walk->hops[at] == UNSEEN) {
		const struct tg_switch *here = &fabric->switches[at];

		/* So a trail that meets itself leads nowhere. */
		walk->hops[at] = TG_FAR;
		walk->exit[at] = here->first + column[at];
		if (column[at] >= here->ports || fabric->channels[walk->exit[at]].to == TG_NOWHERE)
			return;
		trail[length++] = at;
		at = fabric->channels[walk->exit[at]].to;
	}
	for (unsigned int hops = walk->hops[at]; length && hops < UNSEEN - 1;) {
		walk->hops[trail[--length]] = ++hops;
		walk->order[walk->count++] = trail[length];
	}
}

static void count_hosts(struct tg_walk *walk, const struct tg_fabric *fabric)
{
	for (uint32_t i = 0; i < walk->count; i++)
		walk->hosts[walk->order[i]] = fabric->switches[walk->order[i]].hosts;
	for (uint32_t i = walk->count; i-- > 1;)
		walk->hosts[fabric->channels[walk->exit[walk->order[i]]].to] +=
			walk->hosts[walk->order[i]];
}

void tg_walk_follow(struct tg_walk *walk, const struct tg_fabric *fabric, const uint8_t *column,
		    uint32_t lid)
{
	const struct tg_destination *address = &fabric->addresses[lid];
	const bool delivered = address->at != TG_NOWHERE && column[address->at] == address->port;

	memset(walk->hops, delivered ? UNSEEN : TG_FAR, fabric->switch_count);
	walk->count = 0;
	if (delivered) {
		walk->hops[address->at] = 0;
		walk->exit[address->at] = TG_NOWHERE;
		walk->order[walk->count++] = address->at;
		for (uint32_t at = 0; at < fabric->switch_count; at++)
			follow_from(walk, fabric, column, at);
	}
	memset(walk->hosts, 0, fabric->switch_count * sizeof(*walk->hosts));
	if (address->host)
		count_hosts(walk, fabric);
}

uint32_t tg_walk_crossings(const struct tg_walk *walk, const struct tg_fabric *fabric,
			   uint32_t channel)
{
	const struct tg_channel *out = &fabric->channels[channel];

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
