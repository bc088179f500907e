// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/tree.h"

#include <glib.h>
#include <string.h>

#define MOST_ROOTS 48 /* that are tried for one tree */

void tg_trees_init(struct tg_trees *trees, struct tg_arena *arena)
{
	const struct tg_topology *topology = trees->topology;

	TG_TAKE(arena, trees->barred, topology->channel_count);
	TG_TAKE(arena, trees->draft, topology->channel_count);
	TG_TAKE(arena, trees->member, topology->switch_count);
	TG_TAKE(arena, trees->joined, topology->switch_count);
	TG_TAKE(arena, trees->radius, topology->switch_count);
	TG_TAKE(arena, trees->hops, topology->switch_count);
	TG_TAKE(arena, trees->queue, topology->switch_count);
}

/* Finds the switches with members, and the links that will not do. Returns its worst link. */
static enum tg_avoid study(struct tg_trees *trees, const bool *tree, bool slower)
{
	struct tg_quality least = slower ? TG_ANY_QUALITY : TG_BEST_QUALITY;
	const struct tg_topology *topology = trees->topology;
	uint8_t worst = TG_AVOID_NONE, mtu = UINT8_MAX;

	memset(trees->member, false, topology->switch_count);
	for (uint32_t channel = 0; channel < topology->channel_count; channel++) {
		const struct tg_channel *out = &topology->channels[channel];

		if (tree[channel] && out->to == TG_NOWHERE) {
			trees->member[out->from] = true;
		} else if (tree[channel]) {
			worst = MAX(worst, trees->avoid[channel]);
			mtu = MIN(mtu, out->mtu);
			least = tg_quality_of_both(least, out->quality);
		}
	}
	for (uint32_t channel = 0; worst && channel < topology->channel_count; channel++) {
		const struct tg_channel *out = &topology->channels[channel];
		const bool unfit =
			out->to == TG_NOWHERE || out->mtu < mtu ||
			!tg_quality_suffices(
				tg_quality_of_both(out->quality,
						   topology->channels[out->back].quality),
				least) ||
			topology->switches[out->from].no_multicast ||
			topology->switches[out->to].no_multicast;

		trees->barred[channel] = unfit ? TG_AVOID_DOWN : trees->avoid[channel];
	}
	return worst;
}

/* Counts the hops from there, and returns the farthest member. */
static uint32_t measure(struct tg_trees *trees, uint32_t from, uint8_t tolerated)
{
	uint32_t farthest = from;

	tg_topology_measure(trees->topology, from, trees->barred, tolerated, trees->hops,
			    trees->queue);
	for (uint32_t at = 0; at < trees->topology->switch_count; at++)
		if (trees->member[at] && trees->hops[at] >= trees->hops[farthest])
			farthest = at;
	return farthest;
}

/* Of the links towards the root, one of the old tree, or else one to a switch of the new. */
static uint32_t way_to_root(const struct tg_trees *trees, const bool *old, uint32_t at,
			    uint8_t tolerated)
{
	uint32_t best = TG_NOWHERE;
	int best_merit = -1;

	TG_EACH_LINK (trees->topology, at, channel) {
		const uint32_t to = trees->topology->channels[channel].to;
		const int merit = 2 * old[channel] + trees->joined[to];

		if (trees->hops[to] < trees->hops[at] && trees->barred[channel] <= tolerated &&
		    merit > best_merit) {
			best = channel;
			best_merit = merit;
		}
	}
	return best;
}

static void draft(struct tg_trees *trees, const bool *old, uint8_t tolerated)
{
	const struct tg_topology *topology = trees->topology;

	memset(trees->joined, false, topology->switch_count);
	for (uint32_t channel = 0; channel < topology->channel_count; channel++)
		trees->draft[channel] =
			old[channel] && topology->channels[channel].to == TG_NOWHERE;
	for (uint32_t member = 0; member < topology->switch_count; member++) {
		for (uint32_t at = member;
		     trees->member[member] && trees->hops[at] && !trees->joined[at];) {
			const uint32_t up = way_to_root(trees, old, at, tolerated);

			trees->joined[at] = true;
			trees->draft[up] = trees->draft[topology->channels[up].back] = true;
			at = topology->channels[up].to;
		}
	}
}

/* Takes or drops the first `most` of the draft's turns, and returns how many; fewer if refused. */
static uint32_t each_turn(struct tg_trees *trees, uint32_t most, bool take, bool *refused)
{
	const struct tg_topology *topology = trees->topology;
	uint32_t count = 0;

	for (uint32_t in = 0; in < topology->channel_count; in++) {
		if (!trees->draft[in] || topology->channels[in].to == TG_NOWHERE)
			continue;
		TG_EACH_LINK (topology, topology->channels[in].to, out) {
			if (!trees->draft[out] || out == topology->channels[in].back)
				continue;
			*refused |= take && !tg_turns_take(trees->turns, in, out);
			if (count == most || (take && *refused))
				return count;
			if (!take)
				tg_turns_drop(trees->turns, in, out);
			count++;
		}
	}
	return count;
}

static bool take_turns(struct tg_trees *trees)
{
	bool refused = false;
	const uint32_t taken = each_turn(trees, UINT32_MAX, true, &refused);

	if (refused) {
		each_turn(trees, taken, false, &refused);
		tg_turns_forget_refusals(trees->turns);
	}
	return !refused;
}

/* The switch that may be nearest to all members; of equals, one with most links of the old tree. */
static uint32_t next_root(const struct tg_trees *trees, const bool *old)
{
	uint32_t best = TG_NOWHERE, best_links = 0;

	for (uint32_t at = 0; at < trees->topology->switch_count; at++) {
		const uint8_t least = best == TG_NOWHERE ? TG_FAR - 1 : trees->radius[best];
		uint32_t links = 0;

		if (trees->radius[at] > least)
			continue;
		TG_EACH_LINK (trees->topology, at, channel)
			links += old[channel];
		if (trees->radius[at] < least || links > best_links) {
			best = at;
			best_links = links;
		}
	}
	return best;
}

static bool find_tree(struct tg_trees *trees, const bool *old, uint8_t tolerated)
{
	memset(trees->radius, 0, trees->topology->switch_count);
	for (unsigned int tries = 0; tries < MOST_ROOTS; tries++) {
		const uint32_t root = next_root(trees, old);
		uint32_t farthest;

		if (root == TG_NOWHERE)
			break;
		farthest = measure(trees, root, tolerated);
		if (trees->hops[farthest] > trees->radius[root]) {
			measure(trees, farthest, tolerated);
			for (uint32_t at = 0; at < trees->topology->switch_count; at++)
				trees->radius[at] = MAX(trees->radius[at], trees->hops[at]);
			continue;
		}
		draft(trees, old, tolerated);
		if (take_turns(trees))
			return true;
		trees->radius[root] = TG_FAR;
	}
	return false;
}

bool tg_trees_move(struct tg_trees *trees, bool *tree)
{
	for (unsigned int worse = 0;; worse++) {
		const enum tg_avoid tolerated = worse / 2;

		if (tolerated >= study(trees, tree, worse % 2))
			return false;
		if (find_tree(trees, tree, tolerated)) {
			memcpy(tree, trees->draft, trees->topology->channel_count);
			return true;
		}
	}
}
