// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/requests.h"

#include <glib.h>
#include <stdlib.h>

#include "route/routability.h"

uint32_t tg_requests_get(struct tg_route_requests *requests, struct tg_port_id port,
			 struct tg_port_id peer)
{
	uint32_t index = 0;

	while (index < requests->avoidances.count &&
	       !tg_same_port(requests->list[index].ends[0], port) &&
	       !tg_same_port(requests->list[index].ends[1], port))
		index++;
	if (index == requests->avoidances.count) {
		requests->list[index] = (struct tg_requested_link){ .ends = { port, peer } };
		requests->avoidance_list[requests->avoidances.count++] = (struct tg_avoidance){ 0 };
	}
	return index;
}

static void locate(const struct tg_topology *topology, const struct tg_requested_link *link,
		   struct tg_avoidance *avoidance)
{
	avoidance->ends[0] = tg_topology_find(topology, link->ends[0].guid);
	avoidance->ends[1] = tg_topology_find(topology, link->ends[1].guid);
	avoidance->channel =
		tg_topology_find_link(topology, avoidance->ends[0], link->ends[0].number);
	if (avoidance->channel != TG_NOWHERE &&
	    topology->channels[avoidance->channel].back !=
		    tg_topology_find_link(topology, avoidance->ends[1], link->ends[1].number))
		avoidance->channel = TG_NOWHERE;
}

void tg_requests_locate(struct tg_route_requests *requests, const struct tg_topology *topology)
{
	for (uint32_t i = 0; i < requests->avoidances.count; i++)
		locate(topology, &requests->list[i], &requests->avoidance_list[i]);
}

static bool keeps_uplinks(const struct tg_topology *topology, struct tg_route_requests *requests,
			  struct tg_avoidance *avoidance)
{
	struct tg_uplinks *uplinks = calloc(topology->switch_count, sizeof(*uplinks));
	const enum tg_avoid had = avoidance->avoid;
	bool kept = uplinks;

	avoidance->avoid = MAX(had, TG_AVOID_LEAVING);
	if (uplinks)
		tg_uplinks_count(topology, &requests->avoidances, requests->dry_run, uplinks);
	avoidance->avoid = had;
	for (const uint32_t *at = avoidance->ends; kept && at < avoidance->ends + 2; at++)
		kept = *at == TG_NOWHERE ||
		       tg_uplinks_suffice(uplinks[*at], requests->avoidances.min_uplinks);
	free(uplinks);
	return kept;
}

enum tg_hold tg_routability_check(const struct tg_topology *topology,
				  struct tg_route_requests *requests, uint32_t index, bool *losers)
{
	static const enum tg_hold holds[] = {
		[TG_ROUTABILITY_ROUTABLE] = TG_HOLD_NONE,
		[TG_ROUTABILITY_UNSURE] = TG_HOLD_UNSURE,
		[TG_ROUTABILITY_MAY_LOOP] = TG_HOLD_MAY_LOOP,
		[TG_ROUTABILITY_FALLS_BACK] = TG_HOLD_FALLS_BACK,
		[TG_ROUTABILITY_LOSES_ROUTES] = TG_HOLD_LOSES_ROUTES,
		[TG_ROUTABILITY_FAILS] = TG_HOLD_NO_ENGINE,
	};
	const bool ordered = requests->list[index].ordered;

	if (!topology)
		return TG_HOLD_UNSURE;
	if (!ordered && !keeps_uplinks(topology, requests, &requests->avoidance_list[index]))
		return TG_HOLD_MIN_UPLINKS;
	return holds[tg_routability_of(
		&(struct tg_question){ .topology = topology,
				       .avoidances = &requests->avoidances,
				       .asked = &requests->avoidance_list[index],
				       .dry_run = requests->dry_run && !ordered,
				       .losers = losers })];
}
