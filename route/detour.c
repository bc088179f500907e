// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/detour.h"

#include <glib.h>
#include <string.h>

/* What a way may be like. */
struct terms {
	enum tg_avoid tolerated;
	bool longer;
	bool for_hosts; /* only their traffic counts towards credit loops, as in ibdmchk */
};

void tg_detour_init(struct tg_detour *detour, struct tg_arena *arena)
{
	TG_TAKE(arena, detour->pinned, detour->fabric->switch_count);
	TG_TAKE(arena, detour->ways, detour->fabric->switch_count);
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
	way->load = rest->load + detour->load[exit];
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
				.old_mtu = MIN(rest->old_mtu, detour->fabric->channels[exit].mtu),
				.old_worst = MAX(rest->old_worst, detour->avoid[exit]),
				.bound = detour->pinned[at] };
	way->taken = !way->old_worst;
	if (way->taken)
		set_way(detour, way, exit);
	else
		detour->open[detour->open_count++] = at;
}

static void begin(struct tg_detour *detour)
{
	const struct tg_walk *before = detour->before;

	detour->open_count = 0;
	detour->ways[before->order[0]] = (struct tg_way){
		.exit = TG_NOWHERE, .mtu = UINT8_MAX, .old_mtu = UINT8_MAX, .taken = true
	};
	for (uint32_t i = 1; i < before->count; i++)
		take_over(detour, before->order[i]);
	for (uint32_t at = 0; at < detour->fabric->switch_count; at++) {
		if (before->hops[at] != TG_FAR)
			continue;
		detour->ways[at] = (struct tg_way){ .hops = TG_FAR, .bound = detour->pinned[at] };
		detour->open[detour->open_count++] = at;
	}
}

static bool fits(const struct tg_detour *detour, const struct tg_way *way, uint32_t exit,
		 unsigned int hops, struct terms terms)
{
	const struct tg_way *rest = way_behind(detour, exit);

	return rest->hops < hops && MAX(rest->worst, detour->avoid[exit]) <= terms.tolerated &&
	       MIN(rest->mtu, detour->fabric->channels[exit].mtu) >= way->old_mtu;
}

static bool may_turn(const struct tg_detour *detour, uint32_t exit, struct terms terms)
{
	const uint32_t next = way_behind(detour, exit)->exit;

	return !terms.for_hosts || next == TG_NOWHERE || tg_turns_allow(detour->turns, exit, next);
}

static uint32_t usual_exit(const struct tg_detour *detour, uint32_t at, unsigned int hops,
			   struct terms terms)
{
	const struct tg_fabric *fabric = detour->fabric;
	const uint8_t ports[] = { fabric->table[tg_column_at(fabric, detour->lid) + at],
				  detour->hints[0][at], detour->hints[1][at] };

	for (size_t i = 0; i < (detour->ways[at].bound ? 1 : G_N_ELEMENTS(ports)); i++) {
		const uint32_t exit = tg_fabric_find_link(fabric, at, ports[i]);

		if (exit != TG_NOWHERE && fits(detour, &detour->ways[at], exit, hops, terms) &&
		    may_turn(detour, exit, terms))
			return exit;
	}
	return TG_NOWHERE;
}

static uint32_t least_loaded_exit(const struct tg_detour *detour, uint32_t at, unsigned int hops,
				  struct terms terms)
{
	uint64_t least = UINT64_MAX;
	uint32_t best = TG_NOWHERE;

	TG_EACH_LINK (detour->fabric, at, exit) {
		const uint64_t cost =
			(uint64_t)detour->load[exit] << 32 | way_behind(detour, exit)->load;

		if (cost < least && fits(detour, &detour->ways[at], exit, hops, terms) &&
		    may_turn(detour, exit, terms)) {
			least = cost;
			best = exit;
		}
	}
	return best;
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
	exit = usual_exit(detour, at, hops, terms);
	if (exit == TG_NOWHERE && !way->bound)
		exit = least_loaded_exit(detour, at, hops, terms);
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
	for (; missing && terms.tolerated <= limit.tolerated; terms.tolerated++) {
		terms.longer = false;
		missing = search(detour, missing, terms);
		terms.longer = true;
		if (missing && limit.longer)
			missing = search(detour, missing, terms);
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
	move(detour, has_hosts_to_move, (struct terms){ TG_AVOID_LEAVING, true, true }, column);
	bind_leftovers(detour);
	move(detour, is_at_avoided_link, (struct terms){ TG_AVOID_NONE, false, false }, column);
	move(detour, would_lose_its_way, (struct terms){ TG_AVOID_DRAINED, true, false }, column);
}
