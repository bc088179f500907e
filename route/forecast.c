// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/forecast.h"

#include <string.h>

#include "route/ranks.h"
#include "route/turns.h"
#include "route/walk.h"

/* The ways to one switch. All by switch. */
struct ways {
	const struct tg_topology *topology;
	const uint8_t *slopes;
	bool first_only;
	bool *losers;
	struct tg_turns turns;
	struct tg_walk now;

	uint8_t *hops;
	bool *climbs; /* a shortest way from it goes up, so no packet may come down to it */
	bool *used; /* by hosts */
	bool *done; /* it has been the destination */
	uint32_t *queue;
	uint32_t count;
	uint32_t *exits; /* each switch's choices, from its first channel on */
	uint16_t *exit_count;
};

static bool is_legal(const struct ways *ways, uint32_t channel)
{
	const uint32_t to = ways->topology->channels[channel].to;

	return ways->slopes[channel] != TG_BARRED && ways->hops[to] != TG_FAR &&
	       (ways->slopes[channel] != TG_DOWN || !ways->climbs[to]);
}

/* All that are nearer have been through this. */
static void find_exits(struct ways *ways, uint32_t at)
{
	const struct tg_channel *channels = ways->topology->channels;
	uint32_t *exits = &ways->exits[ways->topology->switches[at].first];
	uint16_t count = 0;

	ways->climbs[at] = false;
	TG_EACH_LINK (ways->topology, at, channel) {
		if (ways->hops[channels[channel].to] + 1 != ways->hops[at] ||
		    !is_legal(ways, channel) ||
		    (ways->first_only && count && channels[channel].to != channels[exits[0]].to))
			continue;
		exits[count++] = channel;
		ways->climbs[at] |= ways->slopes[channel] == TG_UP;
	}
	ways->exit_count[at] = count;
}

static void find_ways(struct ways *ways, uint32_t destination)
{
	const struct tg_topology *topology = ways->topology;

	memset(ways->hops, TG_FAR, topology->switch_count);
	ways->hops[destination] = 0;
	ways->queue[0] = destination;
	ways->count = 1;
	for (uint32_t i = 0; i < ways->count; i++) {
		const uint32_t at = ways->queue[i];

		find_exits(ways, at);
		TG_EACH_LINK (topology, at, channel) {
			const struct tg_channel *link = &topology->channels[channel];

			if (ways->hops[link->to] == TG_FAR && ways->hops[at] < TG_LONGEST &&
			    is_legal(ways, link->back)) {
				ways->hops[link->to] = ways->hops[at] + 1;
				ways->queue[ways->count++] = link->to;
			}
		}
	}
}

/* A switch that may climb, and need not: OpenSM may or may not let packets come down to it. */
static bool is_ambiguous(const struct ways *ways, uint32_t at)
{
	bool descends = false, is_shortcut = false;

	TG_EACH_LINK (ways->topology, at, channel) {
		const struct tg_channel *link = &ways->topology->channels[channel];

		descends |= ways->slopes[channel] != TG_UP && is_legal(ways, channel);
		is_shortcut |= ways->slopes[link->back] == TG_DOWN &&
			       ways->hops[link->to] > ways->hops[at];
	}
	return descends && is_shortcut;
}

static void add_turns(struct ways *ways, uint32_t at)
{
	const struct tg_topology *topology = ways->topology;
	const uint32_t *exits = &ways->exits[topology->switches[at].first];

	for (const uint32_t *in = exits; in < exits + ways->exit_count[at]; in++) {
		const uint32_t next = topology->channels[*in].to;

		ways->used[next] = true;
		for (unsigned int i = 0; i < ways->exit_count[next]; i++)
			tg_turns_fix(&ways->turns, *in,
				     ways->exits[topology->switches[next].first + i]);
	}
}

static void add_destination(struct ways *ways, uint32_t lid, struct tg_forecast *forecast)
{
	const struct tg_topology *topology = ways->topology;
	const uint32_t destination = topology->addresses[lid].at;

	find_ways(ways, destination);
	tg_walk_follow(&ways->now, topology, topology->table + tg_column_at(topology, lid), lid);
	for (uint32_t at = 0; at < topology->switch_count; at++) {
		ways->used[at] = topology->switches[at].hosts;
		if (!ways->used[at] || ways->hops[at] != TG_FAR || ways->now.hops[at] == TG_FAR)
			continue;
		forecast->pairs_lost += (uint64_t)topology->switches[at].hosts *
					topology->switches[destination].hosts;
		if (ways->losers)
			ways->losers[at] = true;
	}
	for (uint32_t i = ways->count; i--;) {
		const uint32_t at = ways->queue[i];

		forecast->unsure |= ways->climbs[at] && is_ambiguous(ways, at);
		if (ways->used[at])
			add_turns(ways, at);
	}
}

static bool reserve(struct ways *ways, struct tg_arena *arena)
{
	const struct tg_topology *topology = ways->topology;

	TG_TAKE(arena, ways->hops, topology->switch_count);
	TG_TAKE(arena, ways->climbs, topology->switch_count);
	TG_TAKE(arena, ways->used, topology->switch_count);
	TG_TAKE(arena, ways->done, topology->switch_count);
	TG_TAKE(arena, ways->queue, topology->switch_count);
	TG_TAKE(arena, ways->exits, topology->channel_count);
	TG_TAKE(arena, ways->exit_count, topology->switch_count);
	tg_walk_init(&ways->now, topology, arena);
	return tg_turns_init(&ways->turns, topology, arena);
}

bool tg_forecast_make(const struct tg_topology *topology, const uint8_t *slopes, bool first_only,
		      bool *losers, struct tg_forecast *forecast)
{
	struct ways ways = {
		.topology = topology, .slopes = slopes, .first_only = first_only, .losers = losers
	};
	TG_ARENA(arena);
	bool good = reserve(&ways, &arena);

	*forecast = (struct tg_forecast){ 0 };
	for (uint32_t lid = 1; good && lid < topology->lid_count; lid++) {
		if (!topology->addresses[lid].host || ways.done[topology->addresses[lid].at])
			continue;
		ways.done[topology->addresses[lid].at] = true;
		add_destination(&ways, lid, forecast);
	}
	good = good && tg_turns_seal(&ways.turns);
	forecast->may_loop = ways.turns.looped;
	return good;
}
