// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/reach.h"

#include <glib.h>
#include <stdlib.h>

#include "trap/port-info.h"

struct tg_reach *tg_reach_new(struct tg_topology *topology)
{
	struct tg_reach *reach = calloc(1, sizeof(*reach));

	if (!reach) {
		tg_topology_free(topology);
		return NULL;
	}
	reach->topology = topology;
	TG_TAKE(&reach->arena, reach->states, topology->channel_count);
	TG_TAKE(&reach->arena, reach->costs, topology->channel_count);
	reach->paths = (struct tg_paths){ topology, .costs = reach->costs };
	tg_paths_init(&reach->paths, &reach->arena);
	if (reach->arena.failed) {
		tg_reach_free(reach);
		return NULL;
	}
	for (uint32_t channel = 0; channel < topology->channel_count; channel++)
		if (topology->channels[channel].disabled &&
		    topology->channels[channel].to != TG_NOWHERE)
			reach->states[channel] = reach->states[topology->channels[channel].back] =
				TG_LINK_DOWN;
	return reach;
}

void tg_reach_free(struct tg_reach *reach)
{
	if (!reach)
		return;
	tg_arena_clear(&reach->arena);
	tg_topology_free(reach->topology);
	free(reach);
}

const struct tg_switch *tg_reach_switch(const struct tg_reach *reach, uint64_t guid)
{
	const uint32_t at = reach ? tg_topology_find(reach->topology, guid) : TG_NOWHERE;

	return at == TG_NOWHERE ? NULL : &reach->topology->switches[at];
}

unsigned int tg_reach_ports(const struct tg_reach *reach, uint64_t guid)
{
	const struct tg_switch *found = tg_reach_switch(reach, guid);

	return found ? found->ports : 0;
}

unsigned int tg_reach_cables(const struct tg_reach *reach, uint64_t guid)
{
	const struct tg_switch *found = tg_reach_switch(reach, guid);
	unsigned int count = 0;

	for (unsigned int port = 1; found && port < found->ports; port++)
		count += reach->topology->channels[found->first + port].cabled;
	return count;
}

static uint32_t channel_at(const struct tg_reach *reach, struct tg_port_id end)
{
	return tg_topology_find_link(reach->topology, tg_topology_find(reach->topology, end.guid),
				     end.number);
}

uint64_t tg_reach_peer(const struct tg_reach *reach, struct tg_port_id end)
{
	const uint32_t channel = channel_at(reach, end);

	if (channel == TG_NOWHERE || reach->states[channel] >= TG_LINK_IDLE)
		return 0;
	return reach->topology->switches[reach->topology->channels[channel].to].guid;
}

bool tg_reach_has_peers(const struct tg_reach *reach, uint64_t guid)
{
	for (unsigned int number = 1; number < tg_reach_ports(reach, guid); number++)
		if (tg_reach_peer(reach, (struct tg_port_id){ guid, number }))
			return true;
	return false;
}

static bool worsen(struct tg_reach *reach, uint8_t *by_channel, struct tg_port_id end,
		   uint8_t state)
{
	const uint32_t channel = channel_at(reach, end);

	if (channel == TG_NOWHERE || by_channel[channel] >= state)
		return false;
	by_channel[channel] = by_channel[reach->topology->channels[channel].back] = state;
	reach->current = false;
	return true;
}

bool tg_reach_demote(struct tg_reach *reach, struct tg_port_id end, enum tg_link_state state)
{
	return worsen(reach, reach->states, end, state);
}

void tg_reach_exclude(struct tg_reach *reach, struct tg_port_id end)
{
	worsen(reach, reach->costs, end, TG_LINK_IDLE);
}

bool tg_reach_path(const struct tg_reach *reach, uint64_t guid, struct tg_path *path)
{
	return tg_paths_get(&reach->paths, tg_topology_find(reach->topology, guid), path);
}

void tg_reach_address(const struct tg_reach *reach, struct tg_route route, struct tg_port_id port,
		      uint16_t attribute, struct tg_mad *mad)
{
	const struct tg_switch *found = tg_reach_switch(reach, port.guid);
	const uint32_t extended = found && found->extended_speeds ? TG_EXTENDED_SPEEDS : 0;

	*mad = (struct tg_mad){ mad->queue,
				mad->tag,
				.route = route,
				.guid = port.guid,
				.attribute = attribute,
				.modifier =
					attribute == TG_PORT_INFO ? port.number | extended : 0 };
}
