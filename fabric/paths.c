// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "fabric/paths.h"

#include <glib.h>

void tg_paths_init(struct tg_paths *paths, struct tg_arena *arena)
{
	TG_TAKE(arena, paths->entrances, paths->topology->switch_count);
	TG_TAKE(arena, paths->hops, paths->topology->switch_count);
	TG_TAKE(arena, paths->queue, paths->topology->switch_count);
}

static void find_entrance(struct tg_paths *paths, uint32_t at)
{
	uint32_t *entrance = &paths->entrances[at];

	TG_EACH_LINK (paths->topology, at, channel)
		if (paths->hops[paths->topology->channels[channel].to] < paths->hops[at] &&
		    (*entrance == TG_NOWHERE || paths->costs[channel] < paths->costs[*entrance]))
			*entrance = channel;
}

void tg_paths_find(struct tg_paths *paths, uint8_t unusable)
{
	const struct tg_topology *topology = paths->topology;
	uint32_t reached = 0;

	for (uint32_t at = 0; at < topology->switch_count; at++)
		paths->entrances[at] = TG_NOWHERE;
	for (uint8_t worst = 0; worst < unusable && reached < topology->switch_count; worst++) {
		reached = tg_topology_measure(topology, topology->sm_switch, paths->costs, worst,
					      paths->hops, paths->queue);
		for (uint32_t i = 1; i < reached; i++)
			if (paths->entrances[paths->queue[i]] == TG_NOWHERE)
				find_entrance(paths, paths->queue[i]);
	}
}

bool tg_paths_get(const struct tg_paths *paths, uint32_t at, struct tg_path *path)
{
	const struct tg_topology *topology = paths->topology;
	struct tg_port_id *end = path->hops + TG_LONGEST, *hop = end;

	if (at == TG_NOWHERE)
		return false;
	path->sm_port = topology->sm_port;
	path->cost = 0;
	while (at != topology->sm_switch) {
		const uint32_t entrance = paths->entrances[at];

		if (entrance == TG_NOWHERE || hop == path->hops)
			return false;
		at = topology->channels[entrance].to;
		*--hop = (struct tg_port_id){ topology->switches[at].guid,
					      topology->channels[entrance].far_port };
		path->cost = MAX(path->cost, paths->costs[entrance]);
	}
	path->length = end - hop;
	memmove(path->hops, hop, path->length * sizeof(*hop));
	return true;
}

struct tg_route tg_path_route(const struct tg_path *path, unsigned int hops)
{
	struct tg_route route = { !!path->sm_port, { path->sm_port } };

	for (unsigned int i = 0; i < hops; i++)
		route.ports[route.length++] = path->hops[i].number;
	return route;
}

bool tg_paths_is_costly(const struct tg_paths *paths, const struct tg_route *route, uint8_t cost)
{
	const struct tg_topology *topology = paths->topology;
	uint32_t at = topology->sm_switch;

	for (unsigned int hop = !!topology->sm_port; hop < route->length; hop++) {
		const uint32_t channel = tg_topology_find_link(topology, at, route->ports[hop]);

		if (channel == TG_NOWHERE || paths->costs[channel] >= cost)
			return channel != TG_NOWHERE;
		at = topology->channels[channel].to;
	}
	return false;
}
