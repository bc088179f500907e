// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/detour.h"

#include <glib.h>
#include <string.h>

/* An entry moves for its load only if that falls by more than this part. */
#define TOLERANCE 16

/* What a way may be like. */
struct terms {
	enum tg_avoid tolerated;
	bool slower; /* or more heavily weighted */
	bool longer;
	bool for_hosts; /* only their traffic counts towards credit loops, as in ibdmchk */
};

/* One switch's turn to find a way of at most `hops`. */
struct offer {
	struct tg_detour *detour;
	struct tg_ways *ways;
	uint32_t at;
	const struct tg_way *way;
	unsigned int hops;
	struct terms terms;
};

/* Of a way. The busiest channel counts first. */
struct load {
	uint64_t most;
	uint64_t sum;
};

void tg_detour_init(struct tg_detour *detour, struct tg_arena *arena)
{
	tg_ways_init(&detour->ways, arena);
	TG_TAKE(arena, detour->pinned, detour->ways.topology->switch_count);
}

static bool fits(const struct offer *offer, uint32_t exit)
{
	struct tg_ways *ways = offer->ways;
	const struct tg_way *next = tg_way_behind(ways, exit);
	struct tg_course course;

	if (next->search != ways->search || !(next->taken || next->open))
		tg_ways_look_at(ways, next - ways->list);
	if (next->new.hops >= offer->hops)
		return false;
	course = tg_ways_extend(ways, exit, &next->new);
	return course.worst <= offer->terms.tolerated && course.mtu >= offer->way->old.mtu &&
	       (offer->terms.slower ||
		tg_quality_suffices(course.quality, offer->way->old.quality));
}

static bool may_turn(const struct offer *offer, uint32_t exit)
{
	const uint32_t next = tg_way_behind(offer->ways, exit)->new.exit;

	return !offer->terms.for_hosts || next == TG_NOWHERE ||
	       tg_turns_allow(offer->detour->turns, exit, next);
}

/* TG_NOWHERE unless that exit will do. */
static uint32_t if_allowed(const struct offer *offer, uint32_t exit)
{
	return exit != TG_NOWHERE && fits(offer, exit) && may_turn(offer, exit) ? exit : TG_NOWHERE;
}

/*
 * With the switch's own routes added. A link of an impaired switch weighs an eighth more, since it
 * is the other links whose routes have somewhere else to go.
 */
static struct load load_of(const struct offer *offer, uint32_t exit)
{
	const struct tg_ways *ways = offer->ways;
	const bool *impaired = ways->obstructions->impaired;
	struct load load = { 0 };

	for (; exit != TG_NOWHERE; exit = tg_way_behind(ways, exit)->new.exit) {
		const struct tg_channel *out = &ways->topology->channels[exit];
		const uint64_t weight = (tg_ways_routes(ways, exit) + offer->way->hosts) *
					(8 + (impaired[out->from] || impaired[out->to]));

		load.most = MAX(load.most, weight);
		load.sum += weight;
	}
	return load;
}

static bool is_beyond_peak(const struct offer *offer, uint32_t exit)
{
	while (exit != TG_NOWHERE && tg_ways_routes(offer->ways, exit) <= offer->detour->peak)
		exit = tg_way_behind(offer->ways, exit)->new.exit;
	return exit != TG_NOWHERE;
}

static uint32_t least_loaded_exit(const struct offer *offer)
{
	struct load least = { UINT64_MAX, UINT64_MAX };
	uint32_t best = TG_NOWHERE;

	TG_EACH_LINK (offer->ways->topology, offer->at, exit) {
		struct load load;

		if (!fits(offer, exit))
			continue;
		if (!offer->way->hosts && !offer->terms.for_hosts)
			return exit; /* a switch's own traffic is no load */
		load = load_of(offer, exit);
		if ((load.most < least.most || (load.most == least.most && load.sum < least.sum)) &&
		    may_turn(offer, exit)) {
			least = load;
			best = exit;
		}
	}
	return best;
}

static bool is_as_good(const struct offer *offer, uint32_t exit, uint32_t best)
{
	const uint64_t least = load_of(offer, best).most;

	return !offer->way->hosts || load_of(offer, exit).most <= least + least / TOLERANCE;
}

/* With the switch's own routes counted on no way. `own` is the engine's exit, if that will do. */
static uint32_t choose_exit(const struct offer *offer, uint32_t own)
{
	struct tg_detour *detour = offer->detour;
	const uint32_t best = least_loaded_exit(offer);

	if (best == TG_NOWHERE || (own != TG_NOWHERE && is_as_good(offer, own, best)))
		return own;
	for (size_t i = 0; i < G_N_ELEMENTS(detour->hints); i++) {
		const uint32_t exit =
			if_allowed(offer, tg_topology_find_link(offer->ways->topology, offer->at,
								detour->hints[i][offer->at]));

		if (exit == TG_NOWHERE || exit == own)
			continue;
		if (is_as_good(offer, exit, best))
			return exit;
		if (!detour->balancing) {
			detour->hinted = true;
			return exit;
		}
	}
	return best;
}

/* Moves the switch's routes to the exit that it returns, if there is one. */
static uint32_t find_exit(const struct offer *offer)
{
	const uint32_t old = offer->way->old.exit, own = if_allowed(offer, old);
	const int32_t hosts = (int32_t)offer->way->hosts;
	uint32_t exit;

	if (offer->way->bound || offer->detour->pinned[offer->at] ||
	    (own != TG_NOWHERE && (!hosts || !is_beyond_peak(offer, own))))
		return own;
	tg_ways_shift(offer->ways, old, -hosts);
	exit = choose_exit(offer, own);
	tg_ways_shift(offer->ways, exit == TG_NOWHERE ? old : exit, hosts);
	return exit;
}

/* Gives the switch a way of at most `hops`, if it is its turn and there is one. */
static bool make_offer(struct tg_detour *detour, uint32_t at, unsigned int hops, struct terms terms)
{
	struct tg_ways *ways = &detour->ways;
	struct tg_way *way = &ways->list[at];
	const unsigned int old_hops = way->old.hops;
	uint32_t exit;

	if (way->new.hops != TG_FAR ||
	    (terms.longer ? old_hops != TG_FAR && hops < old_hops : hops != old_hops))
		return false;
	exit = find_exit(&(struct offer){ detour, ways, at, way, hops, terms });
	if (exit == TG_NOWHERE)
		return false;
	way->new = tg_ways_extend(ways, exit, &tg_way_behind(ways, exit)->new);
	ways->farthest = MAX(ways->farthest, hops);
	return true;
}

/* Returns how many of the `missing` switches that need a way still have none. */
static uint32_t search(struct tg_detour *detour, uint32_t missing, struct terms terms)
{
	const struct tg_ways *ways = &detour->ways;

	for (unsigned int hops = 1; missing && hops <= MIN(ways->farthest + 1, TG_LONGEST); hops++)
		for (uint32_t i = 0; i < ways->open_count; i++)
			if (make_offer(detour, ways->open[i], hops, terms))
				missing -= ways->list[ways->open[i]].needed;
	return missing;
}

/* Writes the needed ways into the column, and forgets the others. */
static void take_ways(struct tg_ways *ways, uint8_t *column)
{
	for (uint32_t i = 0; i < ways->open_count; i++) {
		struct tg_way *way = &ways->list[ways->open[i]];

		if (!way->needed || way->new.hops == TG_FAR)
			continue;
		for (; !way->taken; way = tg_way_behind(ways, way->new.exit)) {
			way->taken = true;
			column[way - ways->list] = ways->topology->channels[way->new.exit].port;
		}
	}
	for (uint32_t i = 0; i < ways->open_count; i++)
		if (!ways->list[ways->open[i]].taken)
			ways->list[ways->open[i]].new.hops = TG_FAR;
}

typedef bool needs_fn(const struct tg_detour *detour, uint32_t at);

/* A link is tolerated only where no way avoids it, and those that matter least come first. */
static void move(struct tg_detour *detour, needs_fn *needs, struct terms limit, uint8_t *column)
{
	struct terms terms = { .for_hosts = limit.for_hosts };
	struct tg_ways *ways = &detour->ways;
	uint32_t missing = 0;

	for (uint32_t i = 0; i < ways->open_count; i++) {
		struct tg_way *way = &ways->list[ways->open[i]];

		way->needed = !way->taken && needs(detour, ways->open[i]);
		missing += way->needed;
	}
	if (!missing)
		return;
	for (; terms.tolerated <= limit.tolerated; terms.tolerated++) {
		for (unsigned int worse = 0; missing && worse < 4; worse++) {
			terms.slower = worse / 2;
			terms.longer = worse % 2;
			if (limit.longer || !terms.longer)
				missing = search(detour, missing, terms);
		}
	}
	take_ways(ways, column);
}

static bool has_hosts_to_move(const struct tg_detour *detour, uint32_t at)
{
	const struct tg_ways *ways = &detour->ways;

	return ways->topology->addresses[ways->lid].host && ways->topology->switches[at].hosts &&
	       ways->list[at].old.hops != TG_FAR;
}

static bool is_at_avoided_link(const struct tg_detour *detour, uint32_t at)
{
	const struct tg_course *old = &detour->ways.list[at].old;

	return old->hops != TG_FAR && detour->ways.obstructions->avoid[old->exit];
}

static bool would_lose_its_way(const struct tg_detour *detour, uint32_t at)
{
	const struct tg_ways *ways = &detour->ways;
	const struct tg_topology *topology = ways->topology;

	if (ways->list[at].old.hops != TG_FAR)
		return ways->list[at].old.worst >= TG_AVOID_LEAVING;
	return detour->reconnect &&
	       (ways->lid == topology->sm_lid ||
		(at == topology->sm_switch && !topology->addresses[ways->lid].port));
}

/* What is done for the switches' own traffic must not move the hosts' that has to stay. */
static void bind_leftovers(struct tg_detour *detour)
{
	struct tg_ways *ways = &detour->ways;

	for (uint32_t i = 0; i < ways->open_count; i++) {
		if (!has_hosts_to_move(detour, ways->open[i]))
			continue;
		for (struct tg_way *way = &ways->list[ways->open[i]]; !way->taken;
		     way = tg_way_behind(ways, way->old.exit))
			way->bound = true;
	}
}

void tg_detour_find(struct tg_detour *detour, uint32_t lid, uint8_t *column)
{
	const struct tg_topology *topology = detour->ways.topology;

	memcpy(column, topology->table + tg_column_at(topology, lid), topology->switch_count);
	tg_ways_begin(&detour->ways, lid, detour->reconnect);
	move(detour, has_hosts_to_move,
	     (struct terms){ TG_AVOID_LEAVING, .longer = true, .for_hosts = true }, column);
	bind_leftovers(detour);
	move(detour, is_at_avoided_link, (struct terms){ .tolerated = TG_AVOID_NONE }, column);
	move(detour, would_lose_its_way, (struct terms){ TG_AVOID_DRAINED, .longer = true },
	     column);
}
