// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Detours on random fabrics, with SMPs that are late, overtake each other, or get lost. */
#include "route/steering.h"
#include "route/outcome.h"
#include "tests/unit/graphs.h"
#include "tests/unit/seeded.h"

#define MOST_AVOIDANCES 16
#define WINDOW 6

struct bed {
	const void *generator; /* NULL has every SMP arrive, in order */
	struct tg_topology *topology;
	struct tg_steering *steering;
	uint8_t *table; /* as the switches really have it */
	struct tg_avoidance list[MOST_AVOIDANCES];
	struct tg_avoidances avoidances;
	struct tg_table_request out[WINDOW];
	unsigned int out_count, blocks;
	bool state_changed; /* what surveys find */
	tg_time now;
};

static size_t table_size(const struct bed *bed)
{
	return tg_column_at(bed->topology, bed->topology->lid_count);
}

static void set_up(struct bed *bed, struct tg_topology *topology, const void *generator)
{
	*bed = (struct bed){ generator, topology, tg_steering_new(topology), .now = TG_SEC };
	bed->table = memcpy(g_malloc(table_size(bed)), topology->table, table_size(bed));
	bed->avoidances.list = bed->list;
	memcpy(bed->steering->rollout.held, topology->table, table_size(bed));
	tg_steering_start(bed->steering, &bed->avoidances);
}

static void tear_down(struct bed *bed)
{
	tg_steering_free(bed->steering);
	tg_topology_free(bed->topology);
	g_free(bed->table);
}

static void avoidance(struct bed *bed, uint32_t channel, enum tg_avoid avoid, uint32_t weight)
{
	const struct tg_channel *link = &bed->topology->channels[channel];
	uint32_t index = 0;

	while (index < bed->avoidances.count && bed->list[index].channel != channel)
		index++;
	if (index == MOST_AVOIDANCES)
		return;
	bed->avoidances.count = MAX(bed->avoidances.count, index + 1);
	bed->list[index] =
		(struct tg_avoidance){ { link->from, link->to }, channel, avoid, .weight = weight };
}

static struct tg_outcome outcome_of(struct bed *bed, uint32_t index)
{
	uint16_t groups[MOST_SWITCHES * GRAPH_PORTS] = { 0 };
	struct tg_outcome outcome;

	tg_outcomes_count(bed->steering, &bed->avoidances, false);
	outcome = tg_outcome_of(bed->steering, &bed->list[index],
				&(struct tg_multicast_state){ .groups = groups });
	bed->list[index].clear = outcome.clear;
	return outcome;
}

static bool one_in(const struct bed *bed, unsigned int n)
{
	return bed->generator && !tg_test_below(bed->generator, n);
}

static void land(struct bed *bed, const struct tg_block *block)
{
	for (unsigned int i = 0; i < TG_BLOCK; i++)
		bed->table[tg_column_at(bed->topology, block->number * TG_BLOCK + i) + block->at] =
			block->ports[i];
	bed->blocks++;
	graph_assert_routes(bed->topology, bed->table);
}

static void answer_one(struct bed *bed)
{
	const unsigned int index =
		bed->generator ? tg_test_below(bed->generator, bed->out_count) : 0;
	const struct tg_table_request request = bed->out[index];
	const bool lost = one_in(bed, 12), block = request.kind == TG_SET_BLOCK;

	bed->out[index] = bed->out[--bed->out_count];
	if (block && !lost)
		land(bed, &request.block);
	tg_steering_answer(bed->steering, &request,
			   lost || one_in(bed, 12)	? TG_RESULT_FAILED :
			   !block && bed->state_changed ? TG_RESULT_CHANGED :
							  TG_RESULT_DONE,
			   bed->now);
}

/* Returns whether there is more to do. */
static bool take_step(struct bed *bed)
{
	tg_steering_request(bed->steering, &bed->avoidances, bed->now);
	while (!tg_steering_plan(bed->steering, 8))
		continue;
	for (uint32_t i = 0; i < bed->avoidances.count; i++)
		if (outcome_of(bed, i).clear && bed->steering->avoid[bed->list[i].channel])
			g_assert_cmpuint(
				graph_crossings(bed->topology, bed->table, bed->list[i].channel),
				==, 0);
	while (bed->out_count < WINDOW &&
	       tg_steering_next(bed->steering, bed->now, &bed->out[bed->out_count]))
		bed->out_count++;
	if (bed->out_count)
		answer_one(bed);
	else if (tg_steering_deadline(bed->steering, bed->now) != TG_NEVER)
		bed->now = tg_steering_deadline(bed->steering, bed->now);
	else
		return false;
	return true;
}

static void settle(struct bed *bed)
{
	for (unsigned int steps = 0; take_step(bed); steps++)
		g_assert_cmpuint(steps, <, 5000);
}

static void assert_settled(struct bed *bed)
{
	for (uint32_t i = 0; i < bed->avoidances.count; i++) {
		const struct tg_outcome outcome = outcome_of(bed, i);

		g_assert_true(outcome.settled);
		g_assert_cmpuint(outcome.routes, ==,
				 graph_crossings(bed->topology, bed->table, bed->list[i].channel));
		g_assert_cmpint(outcome.clear, ==, !outcome.routes);
		g_assert_true(outcome.clear || tg_obstacle_lasts(outcome.obstacle));
	}
	g_assert_true(!graph_has_credit_loop(bed->topology, bed->table) ||
		      graph_has_credit_loop(bed->topology, bed->topology->table));
}

/* A switch whose way crosses no avoided link has kept its entry. */
static void assert_only_those_moved(const struct bed *bed)
{
	const struct tg_topology *topology = bed->topology;
	uint32_t way[MOST_SWITCHES + 1];

	for (size_t entry = 0; entry < table_size(bed); entry++) {
		bool crossed =
			bed->table[entry] == topology->table[entry] ||
			!graph_follow(topology, topology->table, entry % topology->switch_count,
				      entry / topology->switch_count, way);

		for (const uint32_t *hop = way; !crossed && *hop != TG_NOWHERE; hop++)
			crossed = bed->steering->avoid[*hop];
		g_assert_true(crossed);
	}
}

static void avoidance_at_random(struct bed *bed)
{
	static const enum tg_avoid levels[] = { TG_AVOID_NONE, TG_AVOID_NOISY, TG_AVOID_NOISY,
						TG_AVOID_DRAINED, TG_AVOID_LEAVING };

	for (unsigned int i = 1 + tg_test_below(bed->generator, 3); i; i--)
		avoidance(bed, graph_random_link(bed->topology, bed->generator),
			  levels[tg_test_below(bed->generator, G_N_ELEMENTS(levels))],
			  tg_test_below(bed->generator, 100));
}

static void test_random(const void *generator)
{
	const bool roomy = tg_test_below(generator, 2); /* so that no link is overloaded */
	struct bed bed;

	set_up(&bed, graph_random(generator, tg_test_below(generator, 3)), generator);
	bed.avoidances.min_uplinks = 25 * tg_test_below(generator, 3);
	if (roomy)
		bed.steering->plan->detour.peak = UINT32_MAX;
	for (unsigned int round = 0; round < 4; round++) {
		/* Wishes change while blocks are out, too. */
		avoidance_at_random(&bed);
		for (unsigned int steps = tg_test_below(generator, 20); steps; steps--)
			take_step(&bed);
		avoidance_at_random(&bed);
		settle(&bed);
		assert_settled(&bed);
		if (roomy)
			assert_only_those_moved(&bed);
	}
	bed.avoidances.count = 0;
	settle(&bed);
	g_assert_cmpmem(bed.table, table_size(&bed), bed.topology->table, table_size(&bed));
	tear_down(&bed);
}

/* OpenSM sends what it is handed in any order, and the rollout the rest. */
static void test_handover(const void *generator)
{
	struct tg_block blocks[2 * MOST_SWITCHES];
	unsigned int count = 0;
	struct bed bed;

	set_up(&bed, graph_random(generator, tg_test_below(generator, 2)), generator);
	avoidance_at_random(&bed);
	tg_steering_start(bed.steering, &bed.avoidances);
	tg_steering_plan(bed.steering, tg_test_below(generator, 60));
	tg_steering_follow_routing(bed.steering, NULL);
	for (; count < bed.steering->rollout.blocks; count++) {
		struct tg_block *block = &blocks[count];

		*block = (struct tg_block){ .at = count % bed.topology->switch_count,
					    .number = count / bed.topology->switch_count };
		for (unsigned int i = 0; i < TG_BLOCK; i++)
			block->ports[i] = bed.steering->rollout
						  .held[tg_column_at(bed.topology,
								     block->number * TG_BLOCK + i) +
							block->at];
	}
	while (count) {
		const unsigned int index = tg_test_below(generator, count);

		land(&bed, &blocks[index]);
		blocks[index] = blocks[--count];
	}
	settle(&bed);
	assert_settled(&bed);
	tear_down(&bed);
}

static void test_equal_length_and_even_spread(void)
{
	uint64_t least = UINT64_MAX, most = 0;
	uint32_t way[MOST_SWITCHES + 1];
	struct bed bed;

	set_up(&bed, graph_fat_tree(7, 4), NULL);
	avoidance(&bed, 1, TG_AVOID_NOISY, 11);
	settle(&bed);
	g_assert_true(outcome_of(&bed, 0).clear);
	for (uint32_t entry = 0; entry < table_size(&bed); entry++)
		if (entry % 11 < 7 && bed.topology->addresses[entry / 11].host) {
			g_assert_true(
				graph_follow(bed.topology, bed.table, entry % 11, entry / 11, way));
			g_assert_true(way[0] == TG_NOWHERE || way[2] == TG_NOWHERE);
		}
	for (uint32_t channel = 2; channel <= 4; channel++) {
		least = MIN(least, graph_crossings(bed.topology, bed.table, channel));
		most = MAX(most, graph_crossings(bed.topology, bed.table, channel));
	}
	/* A third each, give or take the routes to one host from all the others. */
	g_assert_cmpuint(most - least, <=, 48);
	tear_down(&bed);
}

static void test_links_that_return_take_their_share(void)
{
	struct bed bed;

	set_up(&bed, graph_fat_tree(4, 6), NULL);
	for (uint32_t channel = 1; channel <= 5; channel++)
		avoidance(&bed, channel, TG_AVOID_DRAINED, 0);
	settle(&bed);
	avoidance(&bed, 4, TG_AVOID_NONE, 0);
	avoidance(&bed, 5, TG_AVOID_NONE, 0);
	settle(&bed);
	/* 8 hosts and 24 others, both ways, over three links. */
	for (uint32_t channel = 4; channel <= 6; channel++)
		g_assert_cmpuint(graph_crossings(bed.topology, bed.table, channel), <=,
				 128 * 9 / 8);
	tear_down(&bed);
}

static void test_a_worse_link_is_the_last_resort(const void *worse)
{
	struct tg_topology *topology = graph_fat_tree(3, 3);
	const uint64_t before = graph_crossings(topology, topology->table, 3);
	struct bed bed;

	for (uint32_t channel = 0; channel < topology->channel_count; channel++)
		topology->channels[channel].quality = (struct tg_quality){ 200, 1 };
	topology->channels[3].quality = topology->channels[topology->channels[3].back].quality =
		*(const struct tg_quality *)worse;
	set_up(&bed, topology, NULL);
	avoidance(&bed, 1, TG_AVOID_DRAINED, 0);
	settle(&bed);
	g_assert_true(outcome_of(&bed, 0).clear);
	g_assert_cmpuint(graph_crossings(topology, bed.table, 3), ==, before);
	avoidance(&bed, 2, TG_AVOID_DRAINED, 0);
	settle(&bed);
	g_assert_true(outcome_of(&bed, 0).clear && outcome_of(&bed, 1).clear);
	tear_down(&bed);
}

static void test_the_worst_go_first(void)
{
	static const uint32_t weights[] = { 20, 50, 11, 40 };
	struct bed bed;

	set_up(&bed, graph_fat_tree(3, 4), NULL);
	bed.avoidances.min_uplinks = 50;
	for (uint32_t i = 0; i < 4; i++)
		avoidance(&bed, 1 + i, TG_AVOID_NOISY, weights[i]);
	settle(&bed);
	for (uint32_t i = 0; i < 4; i++)
		g_assert_cmpint(outcome_of(&bed, i).obstacle, ==,
				i % 2 ? TG_OBSTACLE_NONE : TG_OBSTACLE_MIN_UPLINKS);

	/* Near equals do not take turns, but a much worse link displaces one. */
	bed.list[0].weight = 41;
	settle(&bed);
	g_assert_true(outcome_of(&bed, 3).clear);
	bed.list[0].weight = 45;
	settle(&bed);
	g_assert_true(outcome_of(&bed, 0).clear && !outcome_of(&bed, 3).clear);
	tear_down(&bed);
}

static void test_a_changed_port_needs_a_sweep(void)
{
	struct bed bed;

	set_up(&bed, graph_fat_tree(3, 2), NULL);
	bed.state_changed = true;
	avoidance(&bed, 1, TG_AVOID_NOISY, 11);
	settle(&bed);
	g_assert_cmpuint(bed.blocks, ==, 0);
	g_assert_cmpint(bed.steering->need, ==, TG_NEEDS_SWEEP);
	g_assert_cmpint(outcome_of(&bed, 0).obstacle, ==, TG_OBSTACLE_SWEEP);
	tear_down(&bed);
}

static void test_no_detour_has_a_smaller_mtu(void)
{
	struct bed bed;

	set_up(&bed, graph_fat_tree(3, 2), NULL);
	tg_topology_link(bed.topology, 2, bed.topology->channels[2].back, 4);
	avoidance(&bed, 1, TG_AVOID_NOISY, 11);
	settle(&bed);
	g_assert_cmpuint(outcome_of(&bed, 0).routes, ==,
			 graph_crossings(bed.topology, bed.topology->table, 1));
	tear_down(&bed);
}

static void test_limits(void)
{
	const uint32_t switches = TG_MOST_ENTRIES / 0xc000 + 1;
	struct tg_topology *topology = tg_topology_new(switches, 1, 0xbfff);

	topology->switch_count = switches;
	g_assert_false(tg_topology_add_table(topology));
	tg_topology_free(topology);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	tg_test_add_seeded("/steering/random", test_random, g_test_thorough() ? 3000 : 40);
	tg_test_add_seeded("/steering/handover", test_handover, g_test_thorough() ? 3000 : 20);
	g_test_add_func("/steering/equal-length-and-even-spread",
			test_equal_length_and_even_spread);
	g_test_add_func("/steering/links-that-return-take-their-share",
			test_links_that_return_take_their_share);
	g_test_add_data_func("/steering/a-slower-link-is-the-last-resort",
			     &(struct tg_quality){ 50, 1 }, test_a_worse_link_is_the_last_resort);
	g_test_add_data_func("/steering/a-weighted-link-is-the-last-resort",
			     &(struct tg_quality){ 200, 9 }, test_a_worse_link_is_the_last_resort);
	g_test_add_func("/steering/the-worst-go-first", test_the_worst_go_first);
	g_test_add_func("/steering/a-changed-port-needs-a-sweep",
			test_a_changed_port_needs_a_sweep);
	g_test_add_func("/steering/no-detour-has-a-smaller-mtu", test_no_detour_has_a_smaller_mtu);
	g_test_add_func("/steering/limits", test_limits);
	return g_test_run();
}
