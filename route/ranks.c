// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/ranks.h"

#include <stdlib.h>

/* How many adapters are at each number of hops from a switch. */
struct distances {
	uint32_t adapters[TG_LONGEST + 1];
};

bool tg_ranks_are_given(const struct tg_topology *topology)
{
	for (uint32_t at = 0; at < topology->switch_count; at++)
		if (topology->switches[at].root)
			return true;
	return false;
}

/* updn's guess: over 90% of the adapters are at one distance, and at most 5% at any other. */
static bool looks_like_root(const struct distances *distances, uint64_t adapters)
{
	unsigned int most = 0, some = 0;

	for (unsigned int hops = 0; hops <= TG_LONGEST; hops++) {
		most += distances->adapters[hops] * 10ull > adapters * 9;
		some += distances->adapters[hops] * 20ull > adapters;
	}
	return most == 1 && some == 1;
}

static bool guess_roots(const struct tg_topology *topology, const uint8_t *gone, uint8_t *hops,
			uint32_t *queue)
{
	struct distances *distances = calloc(topology->switch_count ?: 1, sizeof(*distances));
	uint64_t adapters = 0;

	if (!distances)
		return false;
	for (uint32_t leaf = 0; leaf < topology->switch_count; leaf++) {
		const uint8_t here = topology->switches[leaf].adapters;

		for (uint32_t i = here ? tg_topology_measure(topology, leaf, gone, 0, hops, queue) :
					 0;
		     i--;)
			distances[queue[i]].adapters[hops[queue[i]]] += here;
		adapters += here;
	}
	for (uint32_t at = 0; at < topology->switch_count; at++)
		hops[at] = looks_like_root(&distances[at], adapters) ? 0 : TG_FAR;
	free(distances);
	return true;
}

bool tg_ranks_find(const struct tg_topology *topology, enum tg_method method, const uint8_t *gone,
		   uint8_t *ranks, uint32_t *queue)
{
	const bool guessed = method == TG_METHOD_UPDN && !topology->engine.has_root_file;

	for (uint32_t at = 0; at < topology->switch_count; at++) {
		const struct tg_switch *each = &topology->switches[at];

		ranks[at] = (method == TG_METHOD_DNUP ? each->adapters : each->root) ? 0 : TG_FAR;
	}
	return (!guessed || guess_roots(topology, gone, ranks, queue)) &&
	       tg_topology_spread(topology, gone, 0, ranks, queue);
}

static enum tg_slope slope_of(const struct tg_topology *topology, enum tg_method method,
			      const uint8_t *ranks, const struct tg_channel *link)
{
	const uint8_t here = ranks[link->from], there = ranks[link->to];

	/* dnup counts from the leaves, and the others from the roots. */
	if (here != there)
		return (there < here) != (method == TG_METHOD_DNUP) ? TG_UP : TG_DOWN;
	if (method != TG_METHOD_UPDN)
		return method == TG_METHOD_DNUP ? TG_LEVEL : TG_BARRED;
	return here && topology->switches[link->to].node_guid <
				       topology->switches[link->from].node_guid ?
		       TG_UP :
		       TG_DOWN;
}

void tg_ranks_slope(const struct tg_topology *topology, enum tg_method method, const uint8_t *gone,
		    const uint8_t *ranks, uint8_t *slopes)
{
	for (uint32_t channel = 0; channel < topology->channel_count; channel++)
		if (gone[channel] || topology->channels[channel].to == TG_NOWHERE)
			slopes[channel] = TG_BARRED;
		else
			slopes[channel] = ranks ? slope_of(topology, method, ranks,
							   &topology->channels[channel]) :
						  TG_LEVEL;
}
