// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/requests.h"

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
