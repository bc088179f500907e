// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "fabric/topology.h"

#include <stdlib.h>

struct tg_topology *tg_topology_new(uint32_t switches, uint32_t ports_of_all, uint32_t top_lid)
{
	const uint32_t lids = (top_lid / TG_BLOCK + 1) * TG_BLOCK;
	struct tg_topology *topology = calloc(1, sizeof(*topology));

	if (!topology)
		return NULL;
	TG_TAKE(&topology->arena, topology->switches, switches);
	TG_TAKE(&topology->arena, topology->channels, ports_of_all);
	TG_TAKE(&topology->arena, topology->addresses, lids);
	if (topology->arena.failed) {
		tg_topology_free(topology);
		return NULL;
	}
	topology->lid_count = lids;
	topology->sm_switch = TG_NOWHERE;
	for (uint32_t lid = 0; lid < lids; lid++)
		topology->addresses[lid].at = TG_NOWHERE;
	return topology;
}

void tg_topology_free(struct tg_topology *topology)
{
	if (topology)
		tg_arena_clear(&topology->arena);
	free(topology);
}

bool tg_topology_add_table(struct tg_topology *topology)
{
	const size_t entries = tg_column_at(topology, topology->lid_count);

	return entries <= TG_MOST_ENTRIES && TG_TAKE(&topology->arena, topology->table, entries);
}

void tg_topology_add_switch(struct tg_topology *topology, const struct tg_switch *added)
{
	topology->switches[topology->switch_count++] = *added;
}

static int by_guid(const void *left, const void *right)
{
	const struct tg_switch *a = left, *b = right;

	return (a->guid > b->guid) - (a->guid < b->guid);
}

void tg_topology_sort(struct tg_topology *topology)
{
	qsort(topology->switches, topology->switch_count, sizeof(*topology->switches), by_guid);
	for (uint32_t at = 0; at < topology->switch_count; at++) {
		topology->switches[at].first = topology->channel_count;
		for (unsigned int port = 0; port < topology->switches[at].ports; port++)
			topology->channels[topology->channel_count++] = (struct tg_channel){
				.from = at, .to = TG_NOWHERE, .back = TG_NOWHERE, .port = port
			};
	}
}

void tg_topology_link(struct tg_topology *topology, uint32_t channel, uint32_t back, uint8_t mtu)
{
	struct tg_channel *out = &topology->channels[channel], *in = &topology->channels[back];

	out->to = in->from;
	out->back = back;
	in->to = out->from;
	in->back = channel;
	out->far_port = in->port;
	in->far_port = out->port;
	out->mtu = in->mtu = mtu;
}

uint32_t tg_topology_find(const struct tg_topology *topology, uint64_t guid)
{
	const struct tg_switch *found =
		bsearch(&(struct tg_switch){ .guid = guid }, topology->switches,
			topology->switch_count, sizeof(*topology->switches), by_guid);

	return found ? (uint32_t)(found - topology->switches) : TG_NOWHERE;
}

uint32_t tg_column_difference(const struct tg_topology *topology, const uint8_t *one,
			      const uint8_t *other, uint32_t from)
{
	/* Eight at a time, as few differ. */
	while (from + 8 <= topology->switch_count && !memcmp(one + from, other + from, 8))
		from += 8;
	while (from < topology->switch_count && one[from] == other[from])
		from++;
	return from < topology->switch_count ? from : TG_NOWHERE;
}

uint32_t tg_topology_spread(const struct tg_topology *topology, const uint8_t *barred,
			    uint8_t tolerated, uint8_t *hops, uint32_t *queue)
{
	uint32_t count = 0;

	for (uint32_t at = 0; at < topology->switch_count; at++)
		if (!hops[at])
			queue[count++] = at;
	for (uint32_t i = 0; i < count && hops[queue[i]] < TG_LONGEST; i++) {
		TG_EACH_LINK (topology, queue[i], channel) {
			const uint32_t to = topology->channels[channel].to;

			if (hops[to] == TG_FAR && barred[channel] <= tolerated) {
				hops[to] = hops[queue[i]] + 1;
				queue[count++] = to;
			}
		}
	}
	return count;
}

uint32_t tg_topology_measure(const struct tg_topology *topology, uint32_t from,
			     const uint8_t *barred, uint8_t tolerated, uint8_t *hops,
			     uint32_t *queue)
{
	memset(hops, TG_FAR, topology->switch_count);
	if (from != TG_NOWHERE)
		hops[from] = 0;
	return tg_topology_spread(topology, barred, tolerated, hops, queue);
}
