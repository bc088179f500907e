// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tests/unit/graphs.h"

#include "tests/unit/seeded.h"

#define MOST_CHANNELS (MOST_SWITCHES * GRAPH_PORTS)
#define TRUNK_PORTS 8

static struct tg_topology *begin(unsigned int switches, unsigned int lids)
{
	struct tg_topology *topology = tg_topology_new(switches, switches * GRAPH_PORTS, lids);

	for (unsigned int at = 0; at < switches; at++)
		tg_topology_add_switch(topology, &(struct tg_switch){ .guid = at + 1,
								      .node_guid = at + 1,
								      .ports = GRAPH_PORTS });
	tg_topology_sort(topology);
	g_assert_true(tg_topology_add_table(topology));
	memset(topology->table, TG_NO_PORT, tg_column_at(topology, topology->lid_count));
	topology->engine = (struct tg_engine){ .methods = { TG_METHOD_SHORTEST }, .count = 1 };
	topology->sm_switch = 0;
	topology->sm_lid = 1;
	return topology;
}

static uint32_t free_channel(const struct tg_topology *topology, uint32_t at)
{
	for (unsigned int port = 1; port < TRUNK_PORTS; port++)
		if (tg_topology_find_link(topology, at, port) == TG_NOWHERE)
			return topology->switches[at].first + port;
	return TG_NOWHERE;
}

static bool join(struct tg_topology *topology, uint32_t one, uint32_t other)
{
	const uint32_t out = free_channel(topology, one), back = free_channel(topology, other);

	if (one == other || out == TG_NOWHERE || back == TG_NOWHERE)
		return false;
	tg_topology_link(topology, out, back, 5);
	return true;
}

static uint32_t add_lids(struct tg_topology *topology, uint32_t lid, uint32_t at,
			 unsigned int hosts, unsigned int each)
{
	topology->addresses[lid++] = (struct tg_destination){ .at = at };
	topology->switches[at].hosts = topology->switches[at].adapters = hosts;
	for (unsigned int i = 0; i < hosts * each; i++)
		topology->addresses[lid++] =
			(struct tg_destination){ at, TRUNK_PORTS + i / each, true };
	return lid;
}

/* Up is towards a lower index. Gives a way of `hops` to those that can climb or descend to one. */
static void spread(struct tg_topology *topology, uint32_t lid, uint8_t *hops, bool climb,
		   bool descend)
{
	for (unsigned int length = 1; length < MOST_SWITCHES; length++) {
		for (uint32_t at = 0; at < topology->switch_count; at++) {
			uint32_t exits[GRAPH_PORTS], count = 0;

			TG_EACH_LINK (topology, at, channel) {
				const uint32_t to = topology->channels[channel].to;

				if (hops[at] == TG_FAR && hops[to] == length - 1 &&
				    (to < at ? climb : descend))
					exits[count++] = channel;
			}
			if (!count)
				continue;
			hops[at] = length;
			topology->table[tg_column_at(topology, lid) + at] =
				topology->channels[exits[lid % count]].port;
		}
	}
}

static struct tg_topology *route(struct tg_topology *topology, bool up_down)
{
	for (uint32_t lid = 1; topology->addresses[lid].at != TG_NOWHERE; lid++) {
		const struct tg_destination *address = &topology->addresses[lid];
		uint8_t hops[MOST_SWITCHES];

		memset(hops, TG_FAR, sizeof(hops));
		hops[address->at] = 0;
		topology->table[tg_column_at(topology, lid) + address->at] = address->port;
		spread(topology, lid, hops, !up_down, true);
		spread(topology, lid, hops, true, false);
	}
	return topology;
}

struct tg_topology *graph_random(const void *generator, bool up_down)
{
	const unsigned int switches = 3 + tg_test_below(generator, 12),
			   each = 1 + tg_test_below(generator, 2);
	struct tg_topology *topology = begin(switches, switches * (1 + 3 * each) + 1);

	for (uint32_t at = 1; at < switches; at++)
		while (!join(topology, at, tg_test_below(generator, at)))
			continue;
	for (unsigned int i = tg_test_below(generator, 3 * switches); i; i--)
		join(topology, tg_test_below(generator, switches),
		     tg_test_below(generator, switches));
	for (uint32_t at = 0, lid = 1; at < switches; at++)
		lid = add_lids(topology, lid, at, tg_test_below(generator, 4), each);
	return route(topology, up_down);
}

struct tg_topology *graph_fat_tree(unsigned int leaves, unsigned int spines)
{
	struct tg_topology *topology = begin(leaves + spines, 9 * leaves + spines + 1);

	for (uint32_t at = 0, lid = 1; at < leaves + spines; at++) {
		for (uint32_t spine = leaves; at < leaves && spine < leaves + spines; spine++)
			g_assert_true(join(topology, at, spine));
		lid = add_lids(topology, lid, at, at < leaves ? 8 : 0, 1);
	}
	return route(topology, false);
}

bool graph_follow(const struct tg_topology *topology, const uint8_t *table, uint32_t from,
		  uint32_t lid, uint32_t way[MOST_SWITCHES + 1])
{
	for (unsigned int hops = 0;; from = topology->channels[way[hops++]].to) {
		const uint8_t port = table[lid * topology->switch_count + from];

		g_assert_cmpuint(hops, <, topology->switch_count);
		way[hops] = tg_topology_find_link(topology, from, port);
		if (way[hops] == TG_NOWHERE)
			return from == topology->addresses[lid].at &&
			       port == topology->addresses[lid].port;
	}
}

/* Goes on to the next switch with hosts and LID of a host between which there is a way. */
static bool next_route(const struct tg_topology *topology, const uint8_t *table, uint32_t *entry,
		       uint32_t *way)
{
	while (++*entry < topology->lid_count * topology->switch_count) {
		const uint32_t lid = *entry / topology->switch_count,
			       from = *entry % topology->switch_count;

		if (topology->addresses[lid].host && topology->switches[from].hosts &&
		    graph_follow(topology, table, from, lid, way))
			return true;
	}
	return false;
}

uint64_t graph_crossings(const struct tg_topology *topology, const uint8_t *table, uint32_t channel)
{
	uint32_t way[MOST_SWITCHES + 1];
	uint64_t count = 0;

	for (uint32_t entry = 0; next_route(topology, table, &entry, way);)
		for (const uint32_t *hop = way; *hop != TG_NOWHERE; hop++)
			if (*hop == channel || *hop == topology->channels[channel].back)
				count += topology->switches[entry % topology->switch_count].hosts;
	return count;
}

/* Takes away, again and again, the channels that wait for none. */
bool graph_has_credit_loop(const struct tg_topology *topology, const uint8_t *table)
{
	uint16_t waits[MOST_CHANNELS] = { 0 }; /* a bit for each port of the next switch */
	uint32_t way[MOST_SWITCHES + 1];
	bool changed = true, left = false;

	for (uint32_t entry = 0; next_route(topology, table, &entry, way);)
		for (const uint32_t *hop = way; hop[0] != TG_NOWHERE && hop[1] != TG_NOWHERE; hop++)
			waits[hop[0]] |= 1 << topology->channels[hop[1]].port;
	while (changed) {
		changed = left = false;
		for (uint32_t in = 0; in < topology->channel_count; in++) {
			for (unsigned int port = 0; port < GRAPH_PORTS; port++) {
				if (waits[in] >> port & 1 &&
				    !waits[topology->channels[in].to * GRAPH_PORTS + port]) {
					waits[in] &= ~(1 << port);
					changed = true;
				}
			}
			left |= waits[in];
		}
	}
	return left;
}

void graph_assert_routes(const struct tg_topology *topology, const uint8_t *table)
{
	uint32_t way[MOST_SWITCHES + 1];

	for (uint32_t lid = 1; topology->addresses[lid].at != TG_NOWHERE; lid++)
		for (uint32_t from = 0; from < topology->switch_count; from++)
			g_assert_true(graph_follow(topology, table, from, lid, way) ||
				      !graph_follow(topology, topology->table, from, lid, way));
}

uint32_t graph_random_link(const struct tg_topology *topology, const void *generator)
{
	uint32_t channel;

	do
		channel = tg_test_below(generator, topology->channel_count);
	while (topology->channels[channel].to == TG_NOWHERE);
	return MIN(channel, topology->channels[channel].back);
}
