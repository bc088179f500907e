// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/ways.h"

#include <glib.h>

void tg_obstructions_update(struct tg_obstructions *obstructions,
			    const struct tg_topology *topology)
{
	obstructions->count = 0;
	for (uint32_t at = 0; at < topology->switch_count; at++) {
		bool impaired = false, overloaded = false, dead = true;

		TG_EACH_LINK (topology, at, channel) {
			impaired |= obstructions->avoid[channel];
			overloaded |= obstructions->overloaded[channel];
			dead &= obstructions->avoid[channel] == TG_AVOID_DOWN;
		}
		obstructions->impaired[at] = impaired;
		obstructions->dead[at] = dead;
		if ((impaired || overloaded) && !dead)
			obstructions->switches[obstructions->count++] = at;
	}
}

void tg_ways_init(struct tg_ways *ways, struct tg_arena *arena)
{
	TG_TAKE(arena, ways->list, ways->topology->switch_count);
	TG_TAKE(arena, ways->open, ways->topology->switch_count);
	TG_TAKE(arena, ways->trail, ways->topology->switch_count);
	TG_TAKE(arena, ways->shifts, ways->topology->channel_count);
}

static uint32_t engine_exit(const struct tg_ways *ways, uint32_t at)
{
	const struct tg_topology *topology = ways->topology;

	return tg_topology_find_link(topology, at,
				     topology->table[tg_column_at(topology, ways->lid) + at]);
}

static void take_over(struct tg_ways *ways, struct tg_way *way)
{
	const struct tg_way *rest = tg_way_behind(ways, way->old.exit);

	way->old = tg_ways_extend(ways, way->old.exit, &rest->old);
	way->overloaded = rest->overloaded || ways->obstructions->overloaded[way->old.exit];
	way->taken = !way->old.worst && !way->overloaded;
	if (way->taken)
		way->new = way->old;
	ways->farthest = MAX(ways->farthest, way->old.hops);
}

/* Follows the engine's entries to a switch that is known. A trail that meets itself is lost. */
static void follow(struct tg_ways *ways, uint32_t at)
{
	uint32_t length = 0;

	while (at != TG_NOWHERE && ways->list[at].search != ways->search) {
		const uint32_t exit = engine_exit(ways, at);

		ways->list[at] = (struct tg_way){ .search = ways->search,
						  .old = { exit, TG_ANY_QUALITY, .hops = TG_FAR },
						  .new.hops = TG_FAR };
		ways->trail[length++] = at;
		at = exit == TG_NOWHERE ? TG_NOWHERE : ways->topology->channels[exit].to;
	}
	while (length && at != TG_NOWHERE && ways->list[at].old.hops < TG_FAR - 2) {
		at = ways->trail[--length];
		take_over(ways, &ways->list[at]);
	}
}

void tg_ways_look_at(struct tg_ways *ways, uint32_t at)
{
	struct tg_way *way = &ways->list[at];

	if (way->search != ways->search)
		follow(ways, at);
	if (way->taken || way->open || ways->obstructions->dead[at])
		return;
	way->open = true;
	ways->open[ways->open_count++] = at;
}

static void open_obstructed(struct tg_ways *ways)
{
	const struct tg_obstructions *obstructions = ways->obstructions;

	for (uint32_t i = 0; i < obstructions->count; i++) {
		const uint32_t exit = engine_exit(ways, obstructions->switches[i]);

		if (exit != TG_NOWHERE &&
		    (obstructions->avoid[exit] || obstructions->overloaded[exit]))
			tg_ways_look_at(ways, obstructions->switches[i]);
	}
}

static void open_disconnected(struct tg_ways *ways)
{
	const struct tg_topology *topology = ways->topology;

	for (uint32_t at = 0; ways->lid == topology->sm_lid && at < topology->switch_count; at++)
		tg_ways_look_at(ways, at);
	if (!topology->addresses[ways->lid].port && topology->sm_switch != TG_NOWHERE)
		tg_ways_look_at(ways, topology->sm_switch);
}

static void open_senders(struct tg_ways *ways, uint32_t at)
{
	const struct tg_topology *topology = ways->topology;
	const uint8_t *column = topology->table + tg_column_at(topology, ways->lid);

	TG_EACH_LINK (topology, at, channel) {
		const struct tg_channel *out = &topology->channels[channel];

		if (column[out->to] == out->far_port)
			tg_ways_look_at(ways, out->to);
	}
}

static void count_hosts(struct tg_ways *ways, uint32_t from)
{
	const uint8_t hosts = ways->topology->switches[from].hosts;
	struct tg_way *way = &ways->list[from];

	if (!hosts || way->old.hops == TG_FAR || !ways->topology->addresses[ways->lid].host)
		return;
	for (; !way->taken; way = tg_way_behind(ways, way->old.exit))
		way->hosts += hosts;
}

/* Those that need not move come last, when the others have added their load. */
static void sort_open(struct tg_ways *ways)
{
	uint32_t first = 0, last = 0;

	for (uint32_t i = 0; i < ways->open_count; i++) {
		const struct tg_way *way = &ways->list[ways->open[i]];

		if (way->overloaded && !way->old.worst)
			ways->trail[last++] = ways->open[i];
		else
			ways->open[first++] = ways->open[i];
	}
	memcpy(ways->open + first, ways->trail, last * sizeof(*ways->open));
}

void tg_ways_begin(struct tg_ways *ways, uint32_t lid, bool reconnect)
{
	const struct tg_topology *topology = ways->topology;
	const struct tg_destination *address = &topology->addresses[lid];
	const struct tg_course end = { TG_NOWHERE, TG_BEST_QUALITY, .mtu = UINT8_MAX };

	ways->lid = lid;
	ways->open_count = ways->farthest = 0;
	if (topology->table[tg_column_at(topology, lid) + address->at] != address->port)
		return;
	ways->list[address->at] =
		(struct tg_way){ .search = ++ways->search, .old = end, .new = end, .taken = true };
	open_obstructed(ways);
	if (reconnect)
		open_disconnected(ways);
	for (uint32_t i = 0; i < ways->open_count; i++) {
		open_senders(ways, ways->open[i]);
		count_hosts(ways, ways->open[i]);
	}
	sort_open(ways);
}

void tg_ways_shift(struct tg_ways *ways, uint32_t exit, int32_t hosts)
{
	while (hosts && exit != TG_NOWHERE) {
		struct tg_shift *shift = &ways->shifts[exit];
		struct tg_way *next = tg_way_behind(ways, exit);

		if (shift->search != ways->search)
			*shift = (struct tg_shift){ .search = ways->search };
		shift->routes += hosts;
		next->hosts += hosts;
		exit = next->new.hops == TG_FAR ? next->old.exit : next->new.exit;
	}
}
