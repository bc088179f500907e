// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/fabric.h"

#include <stdlib.h>
#include <string.h>

struct tg_fabric *tg_fabric_new(uint32_t switches, uint32_t ports_of_all, uint32_t top_lid)
{
	const uint32_t lids = (top_lid / TG_BLOCK + 1) * TG_BLOCK;
	const size_t entries = (size_t)lids * switches;
	struct tg_fabric *fabric = entries <= TG_MOST_ENTRIES ? calloc(1, sizeof(*fabric)) : NULL;

	if (!fabric)
		return NULL;
	TG_TAKE(&fabric->arena, fabric->switches, switches);
	TG_TAKE(&fabric->arena, fabric->channels, ports_of_all);
	TG_TAKE(&fabric->arena, fabric->addresses, lids);
	TG_TAKE(&fabric->arena, fabric->table, entries);
	if (fabric->arena.failed) {
		tg_fabric_free(fabric);
		return NULL;
	}
	fabric->lid_count = lids;
	fabric->sm_switch = TG_NOWHERE;
	for (uint32_t lid = 0; lid < lids; lid++)
		fabric->addresses[lid].at = TG_NOWHERE;
	return fabric;
}

void tg_fabric_free(struct tg_fabric *fabric)
{
	if (fabric)
		tg_arena_clear(&fabric->arena);
	free(fabric);
}

void tg_fabric_add_switch(struct tg_fabric *fabric, const struct tg_switch *added)
{
	fabric->switches[fabric->switch_count++] = *added;
}

static int by_guid(const void *left, const void *right)
{
	const struct tg_switch *a = left, *b = right;

	return (a->guid > b->guid) - (a->guid < b->guid);
}

void tg_fabric_sort(struct tg_fabric *fabric)
{
	qsort(fabric->switches, fabric->switch_count, sizeof(*fabric->switches), by_guid);
	for (uint32_t at = 0; at < fabric->switch_count; at++) {
		fabric->switches[at].first = fabric->channel_count;
		for (unsigned int port = 0; port < fabric->switches[at].ports; port++)
			fabric->channels[fabric->channel_count++] = (struct tg_channel){
				.from = at, .to = TG_NOWHERE, .back = TG_NOWHERE, .port = port
			};
	}
}

void tg_fabric_link(struct tg_fabric *fabric, uint32_t channel, uint32_t back, uint8_t mtu)
{
	struct tg_channel *out = &fabric->channels[channel], *in = &fabric->channels[back];

	out->to = in->from;
	out->back = back;
	in->to = out->from;
	in->back = channel;
	out->far_port = in->port;
	in->far_port = out->port;
	out->mtu = in->mtu = mtu;
}

uint32_t tg_fabric_find(const struct tg_fabric *fabric, uint64_t guid)
{
	const struct tg_switch *found =
		bsearch(&(struct tg_switch){ .guid = guid }, fabric->switches, fabric->switch_count,
			sizeof(*fabric->switches), by_guid);

	return found ? (uint32_t)(found - fabric->switches) : TG_NOWHERE;
}

uint32_t tg_column_difference(const struct tg_fabric *fabric, const uint8_t *one,
			      const uint8_t *other, uint32_t from)
{
	/* Eight at a time, as few differ. */
	while (from + 8 <= fabric->switch_count && !memcmp(one + from, other + from, 8))
		from += 8;
	while (from < fabric->switch_count && one[from] == other[from])
		from++;
	return from < fabric->switch_count ? from : TG_NOWHERE;
}

uint32_t tg_fabric_spread(const struct tg_fabric *fabric, const uint8_t *barred, uint8_t tolerated,
			  uint8_t *hops, uint32_t *queue)
{
	uint32_t count = 0;

	for (uint32_t at = 0; at < fabric->switch_count; at++)
		if (!hops[at])
			queue[count++] = at;
	for (uint32_t i = 0; i < count && hops[queue[i]] < TG_LONGEST; i++) {
		TG_EACH_LINK (fabric, queue[i], channel) {
			const uint32_t to = fabric->channels[channel].to;

			if (hops[to] == TG_FAR && barred[channel] <= tolerated) {
				hops[to] = hops[queue[i]] + 1;
				queue[count++] = to;
			}
		}
	}
	return count;
}

uint32_t tg_fabric_measure(const struct tg_fabric *fabric, uint32_t from, const uint8_t *barred,
			   uint8_t tolerated, uint8_t *hops, uint32_t *queue)
{
	memset(hops, TG_FAR, fabric->switch_count);
	if (from != TG_NOWHERE)
		hops[from] = 0;
	return tg_fabric_spread(fabric, barred, tolerated, hops, queue);
}
