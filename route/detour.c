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

void tg_detour_init(struct tg_detour *detour, struct tg_arena *arena)
{
	TG_TAKE(arena, detour->pinned, detour->fabric->switch_count);
	TG_TAKE(arena, detour->ways, detour->fabric->switch_count);
	TG_TAKE(arena, detour->shifts, detour->fabric->channel_count);
	TG_TAKE(arena, detour->open, detour->fabric->switch_count);
}

static const struct tg_way *way_behind(const struct tg_detour *detour, uint32_t channel)
{
	return &detour->ways[detour->fabric->channels[channel].to];
}

static void set_way(struct tg_detour *detour, struct tg_way *way, uint32_t exit)
{
	const struct tg_way *rest = way_behind(detour, exit);

	way->exit = exit;
	way->quality = tg_quality_of_both(rest->quality, detour->fabric->channels[exit].quality);
	way->hops = rest->hops + 1;
	way->mtu = MIN(rest->mtu, detour->fabric->channels[exit].mtu);
	way->worst = MAX(rest->worst, detour->avoid[exit]);
}

static void take_over(struct tg_detour *detour, uint32_t at)
{
	const uint32_t exit = detour->before->exit[at];
	const struct tg_way *rest = way_behind(detour, exit);
	struct tg_way *way = &detour->ways[at];

	*way = (struct tg_way){ .hops = TG_FAR,
				.hosts = detour->before->hosts[at],
				.old_quality = tg_quality_of_both(
					rest->old_quality, detour->fabric->channels[exit].quality),
				.old_mtu = MIN(rest->old_mtu, detour->fabric->channels[exit].mtu),
				.old_worst = MAX(rest->old_worst, detour->avoid[exit]),
				.bound = detour->pinned[at] };
	way->overloaded = rest->overloaded || detour->overloaded[exit];
	way->taken = !way->old_worst && !way->overloaded;
	if (way->taken)
		set_way(detour, way, exit);
	else if (way->old_worst)
		detour->open[detour->open_count++] = at;
}

static void begin(struct tg_detour *detour)
{
	const struct tg_walk *before = detour->before;

	detour->open_count = 0;
	detour->search++;
	detour->ways[before->order[0]] = (struct tg_way){ .exit = TG_NOWHERE,
							  .quality = TG_BEST_QUALITY,
							  .old_quality = TG_BEST_QUALITY,
							  .mtu = UINT8_MAX,
							  .old_mtu = UINT8_MAX,
							  .taken = true };
	for (uint32_t i = 1; i < before->count; i++)
		take_over(detour, before->order[i]);
	/* Those that need not move come last, when the others have added their load. */
	for (uint32_t i = 1; detour->overloads && i < before->count; i++)
		if (detour->ways[before->order[i]].overloaded &&
		    !detour->ways[before->order[i]].old_worst)
			detour->open[detour->open_count++] = before->order[i];
	for (uint32_t at = 0; at < detour->fabric->switch_count; at++) {
		if (before->hops[at] != TG_FAR)
			continue;
		detour->ways[at] = (struct tg_way){ .hops = TG_FAR,
						    .old_quality = TG_ANY_QUALITY,
						    .bound = detour->pinned[at] };
		detour->open[detour->open_count++] = at;
	}
}

static bool fits(const struct tg_detour *detour, const struct tg_way *way, uint32_t exit,
		 unsigned int hops, struct terms terms)
{
	const struct tg_channel *out = &detour->fabric->channels[exit];
	const struct tg_way *rest = &detour->ways[out->to];

	return rest->hops < hops && MAX(rest->worst, detour->avoid[exit]) <= terms.tolerated &&
	       MIN(rest->mtu, out->mtu) >= way->old_mtu &&
	       (terms.slower || tg_quality_suffices(tg_quality_of_both(rest->quality, out->quality),
						    way->old_quality));
}

static bool may_turn(const struct tg_detour *detour, uint32_t exit, struct terms terms)
{
	const uint32_t next = way_behind(detour, exit)->exit;

	return !terms.for_hosts || next == TG_NOWHERE || tg_turns_allow(detour->turns, exit, next);
}

static uint64_t routes_over(const struct tg_detour *detour, uint32_t channel)
{
	const struct tg_shift *shift = &detour->shifts[channel];

	return detour->routes[channel] + (shift->search == detour->search ? shift->routes : 0);
}

/* Of a way. The busiest channel counts first. */
struct load {
	uint64_t most;
	uint64_t sum;
};

/*
 * With that many more routes. A link of an impaired switch weighs an eighth more, since it is the
 * other links whose routes have somewhere else to go.
 */
static struct load load_of(const struct tg_detour *detour, uint32_t exit, uint32_t more)
{
	struct load load = { 0 };

	for (; exit != TG_NOWHERE; exit = way_behind(detour, exit)->exit) {
		const struct tg_channel *out = &detour->fabric->channels[exit];
		const uint64_t routes = routes_over(detour, exit) + more;
		const uint64_t weight =
			routes * (8 + (detour->impaired[out->from] || detour->impaired[out->to]));

		load.most = MAX(load.most, weight);
		load.sum += weight;
	}
	return load;
}

static bool is_beyond_peak(const struct tg_detour *detour, uint32_t exit)
{
	while (exit != TG_NOWHERE && routes_over(detour, exit) <= detour->peak)
		exit = way_behind(detour, exit)->exit;
	return exit != TG_NOWHERE;
}

/* Adds that many hosts' routes from there on. A switch with no way yet goes by the engine's. */
static void shift_hosts(struct tg_detour *detour, uint32_t exit, int32_t hosts)
{
	while (hosts && exit != TG_NOWHERE) {
		const uint32_t to = detour->fabric->channels[exit].to;
		struct tg_shift *shift = &detour->shifts[exit];
		struct tg_way *next = &detour->ways[to];

		if (shift->search != detour->search)
			*shift = (struct tg_shift){ .search = detour->search };
		shift->routes += hosts;
		next->hosts += hosts;
		exit = next->hops == TG_FAR ? detour->before->exit[to] : next->exit;
	}
}

/* TG_NOWHERE unless that port will do. */
static uint32_t exit_by(const struct tg_detour *detour, uint32_t at, uint8_t port,
			unsigned int hops, struct terms terms)
{
	const uint32_t exit = tg_fabric_find_link(detour->fabric, at, port);

	return exit != TG_NOWHERE && fits(detour, &detour->ways[at], exit, hops, terms) &&
			       may_turn(detour, exit, terms) ?
		       exit :
		       TG_NOWHERE;
}

static uint32_t least_loaded_exit(const struct tg_detour *detour, uint32_t at, unsigned int hops,
				  struct terms terms)
{
	struct load least = { UINT64_MAX, UINT64_MAX };
	uint32_t best = TG_NOWHERE;

	TG_EACH_LINK (detour->fabric, at, exit) {
		struct load load;

		if (!fits(detour, &detour->ways[at], exit, hops, terms))
			continue;
		load = load_of(detour, exit, detour->ways[at].hosts);
		if ((load.most < least.most || (load.most == least.most && load.sum < least.sum)) &&
		    may_turn(detour, exit, terms)) {
			least = load;
			best = exit;
		}
	}
	return best;
}

/* With the switch's own routes counted on neither way. */
static bool is_as_good(const struct tg_detour *detour, uint32_t exit, uint32_t best, uint32_t hosts)
{
	const uint64_t least = load_of(detour, best, hosts).most;

	return !hosts || load_of(detour, exit, hosts).most <= least + least / TOLERANCE;
}

/* `own` is the engine's exit, if that will do. */
static uint32_t choose_exit(struct tg_detour *detour, uint32_t at, uint32_t own, unsigned int hops,
			    struct terms terms)
{
	const uint32_t best = least_loaded_exit(detour, at, hops, terms);
	const uint32_t hosts = detour->ways[at].hosts;

	if (best == TG_NOWHERE || (own != TG_NOWHERE && is_as_good(detour, own, best, hosts)))
		return own;
	for (size_t i = 0; i < G_N_ELEMENTS(detour->hints); i++) {
		const uint32_t exit = exit_by(detour, at, detour->hints[i][at], hops, terms);

		if (exit == TG_NOWHERE || exit == own)
			continue;
		if (is_as_good(detour, exit, best, hosts))
			return exit;
		if (!detour->balancing) {
			detour->hinted = true;
			return exit;
		}
	}
	return best;
}

/* Moves the switch's routes to the exit that it returns, if there is one. */
static uint32_t find_exit(struct tg_detour *detour, uint32_t at, unsigned int hops,
			  struct terms terms)
{
	const struct tg_fabric *fabric = detour->fabric;
	const uint32_t own = exit_by(
		detour, at, fabric->table[tg_column_at(fabric, detour->lid) + at], hops, terms);
	const uint32_t old = detour->before->exit[at];
	const int32_t hosts = (int32_t)detour->ways[at].hosts;
	uint32_t exit;

	if (detour->ways[at].bound ||
	    (own != TG_NOWHERE && (!hosts || !is_beyond_peak(detour, own))))
		return own;
	shift_hosts(detour, old, -hosts);
	exit = choose_exit(detour, at, own, hops, terms);
	shift_hosts(detour, exit == TG_NOWHERE ? old : exit, hosts);
	return exit;
}

/* Gives the switch a way of at most `hops`, if it is its turn and there is one. */
static bool offer(struct tg_detour *detour, uint32_t at, unsigned int hops, struct terms terms)
{
	const unsigned int old_hops = detour->before->hops[at];
	struct tg_way *way = &detour->ways[at];
	uint32_t exit;

	if (way->hops != TG_FAR ||
	    (terms.longer ? old_hops != TG_FAR && hops < old_hops : hops != old_hops))
		return false;
	exit = find_exit(detour, at, hops, terms);
	if (exit != TG_NOWHERE)
		set_way(detour, way, exit);
	return exit != TG_NOWHERE;
}

/* Returns how many of the `missing` switches that need a way still have none. */
static uint32_t search(struct tg_detour *detour, uint32_t missing, struct terms terms)
{
	unsigned int farthest = 0;

	for (uint32_t at = 0; at < detour->fabric->switch_count; at++) {
		const unsigned int hops = detour->ways[at].hops != TG_FAR ?
						  detour->ways[at].hops :
						  detour->before->hops[at];

		if (hops != TG_FAR)
			farthest = MAX(farthest, hops);
	}
	for (unsigned int hops = 1; missing && hops <= MIN(farthest + 1, TG_LONGEST); hops++)
		for (uint32_t i = 0; i < detour->open_count; i++)
			if (offer(detour, detour->open[i], hops, terms)) {
				missing -= detour->ways[detour->open[i]].needed;
				farthest = MAX(farthest, hops);
			}
	return missing;
}

/* Writes the needed ways into the column, and forgets the others. */
static void take_ways(struct tg_detour *detour, uint8_t *column)
{
	const struct tg_channel *channels = detour->fabric->channels;

	for (uint32_t i = 0; i < detour->open_count; i++) {
		uint32_t at = detour->open[i];

		if (!detour->ways[at].needed || detour->ways[at].hops == TG_FAR)
			continue;
		for (; !detour->ways[at].taken; at = channels[detour->ways[at].exit].to) {
			detour->ways[at].taken = true;
			column[at] = channels[detour->ways[at].exit].port;
		}
	}
	for (uint32_t i = 0; i < detour->open_count; i++)
		if (!detour->ways[detour->open[i]].taken)
			detour->ways[detour->open[i]].hops = TG_FAR;
}

typedef bool needs_fn(const struct tg_detour *detour, uint32_t at);

/* A link is tolerated only where no way avoids it, and those that matter least come first. */
static void move(struct tg_detour *detour, needs_fn *needs, struct terms limit, uint8_t *column)
{
	struct terms terms = { .for_hosts = limit.for_hosts };
	uint32_t missing = 0;

	for (uint32_t i = 0; i < detour->open_count; i++) {
		struct tg_way *way = &detour->ways[detour->open[i]];

		way->needed = !way->taken && needs(detour, detour->open[i]);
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
	take_ways(detour, column);
}

static bool has_hosts_to_move(const struct tg_detour *detour, uint32_t at)
{
	return detour->before->hosts[at] && detour->fabric->switches[at].hosts;
}

static bool is_at_avoided_link(const struct tg_detour *detour, uint32_t at)
{
	return detour->before->hops[at] != TG_FAR && detour->avoid[detour->before->exit[at]];
}

static bool would_lose_its_way(const struct tg_detour *detour, uint32_t at)
{
	const struct tg_fabric *fabric = detour->fabric;

	if (detour->before->hops[at] != TG_FAR)
		return detour->ways[at].old_worst >= TG_AVOID_LEAVING;
	return detour->reconnect &&
	       (detour->lid == fabric->sm_lid ||
		(at == fabric->sm_switch && !fabric->addresses[detour->lid].port));
}

/* What is done for the switches' own traffic must not move the hosts' that has to stay. */
static void bind_leftovers(struct tg_detour *detour)
{
	for (uint32_t i = 0; i < detour->open_count; i++) {
		uint32_t at = detour->open[i];

		if (!has_hosts_to_move(detour, at))
			continue;
		for (; !detour->ways[at].taken;
		     at = detour->fabric->channels[detour->before->exit[at]].to)
			detour->ways[at].bound = true;
	}
}

void tg_detour_find(struct tg_detour *detour, uint8_t *column)
{
	const struct tg_fabric *fabric = detour->fabric;

	memcpy(column, fabric->table + tg_column_at(fabric, detour->lid), fabric->switch_count);
	if (!detour->before->count)
		return;
	begin(detour);
	move(detour, has_hosts_to_move,
	     (struct terms){ TG_AVOID_LEAVING, .longer = true, .for_hosts = true }, column);
	bind_leftovers(detour);
	move(detour, is_at_avoided_link, (struct terms){ .tolerated = TG_AVOID_NONE }, column);
	move(detour, would_lose_its_way, (struct terms){ TG_AVOID_DRAINED, .longer = true },
	     column);
}
