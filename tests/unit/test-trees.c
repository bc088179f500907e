// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Multicast trees on random fabrics. */
#include "route/graft.h"
#include "route/plan.h"
#include "tests/unit/graphs.h"
#include "tests/unit/seeded.h"

#define GROUPS 4
#define MEMBER_PORT 15

static void add_tree(const struct tg_topology *topology, const void *generator, unsigned int group,
		     uint32_t *image)
{
	uint32_t way[MOST_SWITCHES + 1], root;

	do
		root = 1 + tg_test_below(generator, topology->lid_count - 1);
	while (topology->addresses[root].at == TG_NOWHERE);
	image[topology->switches[topology->addresses[root].at].first + MEMBER_PORT] |= 1u << group;
	for (uint32_t at = 0; at < topology->switch_count; at++) {
		if (tg_test_below(generator, 2) ||
		    !graph_follow(topology, topology->table, at, root, way))
			continue;
		image[topology->switches[at].first + MEMBER_PORT] |= 1u << group;
		for (const uint32_t *hop = way; *hop != TG_NOWHERE; hop++) {
			image[*hop] |= 1u << group;
			image[topology->channels[*hop].back] |= 1u << group;
		}
	}
}

/* A bit for each switch that the packet reaches. None may get it twice. */
static uint32_t flood(const struct tg_topology *topology, const uint32_t *image, unsigned int group,
		      uint32_t from)
{
	uint32_t entrances[MOST_SWITCHES] = { topology->switches[from].first }, count = 1,
		 reached = 1u << from;

	for (uint32_t i = 0; i < count; i++) {
		TG_EACH_LINK (topology, topology->channels[entrances[i]].from, out) {
			if (!(image[out] >> group & 1) || out == entrances[i])
				continue;
			g_assert_false(reached >> topology->channels[out].to & 1);
			reached |= 1u << topology->channels[out].to;
			entrances[count++] = topology->channels[out].back;
		}
	}
	return reached;
}

static uint32_t members_of(const struct tg_topology *topology, const uint32_t *image,
			   unsigned int group)
{
	uint32_t members = 0;

	for (uint32_t at = 0; at < topology->switch_count; at++)
		members |= (image[topology->switches[at].first + MEMBER_PORT] >> group & 1) << at;
	return members;
}

/* Sends the pieces to the switches' `image` in a random order, and looks for loops after each. */
static void send_pieces(struct tg_graft *graft, const void *generator, uint32_t *image)
{
	const struct tg_topology *topology = graft->trees.topology;
	const uint32_t first = tg_test_below(generator, topology->switch_count);

	for (uint32_t i = 0; i < topology->switch_count; i++) {
		const uint32_t at = (first + i) % topology->switch_count;
		uint16_t ports[TG_GROUPS];

		if (!graft->unsent[at])
			continue;
		graft->unsent[at] = 0;
		tg_graft_piece(graft, at, 0, ports);
		memset(&image[topology->switches[at].first], 0, GRAPH_PORTS * sizeof(*image));
		for (unsigned int bit = 0; bit < GROUPS * GRAPH_PORTS; bit++)
			image[topology->switches[at].first + bit / GROUPS] |=
				(ports[bit % GROUPS] >> bit / GROUPS & 1u) << bit % GROUPS;
		for (unsigned int each = 0; each < GROUPS * topology->switch_count; each++)
			flood(topology, image, each % GROUPS, each / GROUPS);
	}
}

static void check_tree(const struct tg_graft *graft, const uint32_t *image, unsigned int group,
		       uint32_t members)
{
	const struct tg_topology *topology = graft->trees.topology;

	g_assert_cmphex(members_of(topology, image, group), ==, members);
	for (uint32_t at = 0; at < topology->switch_count; at++)
		if (members >> at & 1)
			g_assert_cmphex(flood(topology, image, group, at) & members, ==, members);
	for (uint32_t channel = 0; graft->moved >> group & 1 && channel < topology->channel_count;
	     channel++)
		g_assert_false(graft->trees.avoid[channel] && image[channel] >> group & 1);
}

/* Returns the groups that have moved. */
static uint32_t try_graft(const struct tg_topology *topology, const void *generator,
			  uint32_t *crossing)
{
	uint32_t image[MOST_SWITCHES * GRAPH_PORTS] = { 0 }, members[GROUPS];
	uint8_t avoid[MOST_SWITCHES * GRAPH_PORTS] = { 0 };
	struct tg_detour_plan *plan = tg_detour_plan_new(topology);
	struct tg_graft graft = {
		.trees = { .topology = topology, .turns = &plan->turns, .avoid = avoid }
	};
	const uint32_t link = graph_random_link(topology, generator);
	struct tg_arena arena = { 0 };

	tg_graft_init(&graft, &arena);
	avoid[link] = avoid[topology->channels[link].back] = TG_AVOID_NOISY;
	for (unsigned int group = 0; group < GROUPS; group++) {
		add_tree(topology, generator, group, image);
		members[group] = members_of(topology, image, group);
	}
	memcpy(graft.before, image, topology->channel_count * sizeof(*image));
	*crossing = tg_graft_begin(&graft);
	for (unsigned int group = 0; group < GROUPS; group++)
		tg_graft_move(&graft, group);
	tg_graft_cut(&graft);
	send_pieces(&graft, generator, image);
	tg_graft_join(&graft);
	send_pieces(&graft, generator, image);
	for (unsigned int group = 0; group < GROUPS; group++)
		check_tree(&graft, image, group, members[group]);
	tg_arena_clear(&arena);
	tg_detour_plan_free(plan);
	return graft.moved;
}

static void test_random(const void *generator)
{
	for (unsigned int i = 0; i < 20; i++) {
		struct tg_topology *topology = graph_random(generator, i % 2);
		uint32_t crossing;
		const uint32_t moved = try_graft(topology, generator, &crossing);

		g_assert_cmphex(moved & ~crossing, ==, 0);
		tg_topology_free(topology);
	}
}

static void test_fat_tree(const void *generator)
{
	struct tg_topology *topology = graph_fat_tree(5, 3);
	uint32_t crossing, any = 0;

	for (unsigned int i = 0; i < 20; i++) {
		const uint32_t moved = try_graft(topology, generator, &crossing);

		g_assert_cmphex(moved & ~crossing, ==, 0);
		any |= moved;
	}
	g_assert_cmphex(any, !=, 0);
	tg_topology_free(topology);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	tg_test_add_seeded("/trees/random", test_random, 10);
	tg_test_add_seeded("/trees/fat-tree", test_fat_tree, 3);
	return g_test_run();
}
