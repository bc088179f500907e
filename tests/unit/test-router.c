// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The real router in the world, judged by the switches' own tables. */
#include "tests/unit/cases.h"
#include "tests/unit/seeded.h"

#define STEPS 120

/* The links that the switches' own tables take a host's packets over, as a bit for each port. */
static bool trace(struct world *world, enum node from, enum node to, uint64_t *used)
{
	struct tg_port_id at = AT(from, 1);

	for (unsigned int hop = 0;
	     hop < NODES && at.number < PORTS && world_port(world, at)->active; hop++) {
		const uint64_t next = world_port(world, at)->cable.guid;

		*used |= UINT64_C(1) << (is_switch(at.guid) ? at.guid * PORTS + at.number : 0);
		if (!is_switch(next))
			return next == to;
		at = AT(next, world->nodes[next].table[to]);
	}
	return false;
}

/* Asserts that all hosts which the SM can reach have routes to each other. */
static uint64_t links_in_use(struct world *world)
{
	const unsigned int reach = world_reach(world);
	uint64_t used = 0;

	for (enum node from = SM_HOST; from < NODES; from++)
		for (enum node to = SM_HOST; to < NODES; to++)
			if (from != to && reach >> from & reach >> to & 1 &&
			    !trace(world, from, to, &used))
				g_error("node%u has no route to node%u", from, to);
	return used;
}

static bool is_used(struct world *world, struct tg_port_id at)
{
	return links_in_use(world) >> (at.guid * PORTS + at.number) & 1;
}

TEST(routes_leave_a_noisy_link_with_no_sweep_and_return)
{
	const unsigned int sweeps = world->sweeps;
	const uint64_t before = links_in_use(world);

	g_assert_true(is_used(world, UPLINK));
	babble(world, UPLINK, 11);
	g_assert_false(is_used(world, UPLINK) || is_used(world, UPLINK_NEAR));
	world_pass(world, 2 * TG_MINUTE);
	g_assert_cmphex(links_in_use(world), ==, before);
	g_assert_cmpuint(world->sweeps, ==, sweeps);
}

TEST(a_healthy_fabric_is_modelled_outside_the_sms_lock)
{
	const struct tg_routing_state *state = &world->sm->core->routing.state;

	world_sweep(world);
	g_assert_null(state->model);
	g_assert_true(
		world_order(world, (struct tg_order){ .kind = TG_ORDER_DRAIN, .port = UPLINK }));
	world_pass(world, TG_SEC);
	g_assert_false(is_used(world, UPLINK));
	world_sweep(world);
	g_assert_nonnull(state->model);
	g_assert_false(is_used(world, UPLINK));
}

static struct tg_port_id spine_end_of(struct tg_port_id uplink)
{
	return AT(SPINE0 + uplink.number - 1, uplink.guid - LEAF0 + 1);
}

static void take_any_step(struct world *world, gconstpointer generator)
{
	static const enum tg_order_kind orders[] = { TG_ORDER_DRAIN, TG_ORDER_DISABLE,
						     TG_ORDER_RELEASE, TG_ORDER_RELEASE };
	const struct tg_port_id at =
		AT(LEAF0 + tg_test_below(generator, 3), 1 + tg_test_below(generator, 2));
	const unsigned int choice = tg_test_below(generator, 20);

	if (choice < 9 && !world_port(world, at)->cable.guid)
		world_plug(world, at, spine_end_of(at));
	else if (choice < 6)
		world_unplug(world, at);
	else if (choice < 11)
		world_traps(world, at, choice < 10 ? 11 : 251);
	else if (choice < 15)
		world_order(world, (struct tg_order){ orders[choice - 11], .port = at });
	else if (choice < 19)
		sm_ask_for_sweep(world->sm);
	else if (!tg_test_below(generator, 3))
		world_restart(world);
}

/* A trap may have had no way to the SM, which then hears of the change by its next light sweep. */
static void settle(struct world *world)
{
	world->faults = NULL;
	world_pass(world, 20 * TG_SEC);
	TG_SM(world->sm->core, sweep, TG_SWEEP_LIGHT);
	world_pass(world, 30 * TG_SEC);
}

static void assert_tables_agree(struct world *world)
{
	const unsigned int reach = world_reach(world);

	for (enum node node = LEAF0; is_switch(node); node++)
		for (enum node lid = LEAF0; reach >> node & 1 && lid < NODES; lid++)
			if (reach >> lid & 1)
				g_assert_cmpuint(world->nodes[node].table[lid], ==,
						 world->sm->tables[TG_LFT_NEW][node][lid]);
	each_port (at)
		if (is_switch(at.guid) && world_record(world, at).end.routed_around)
			g_assert_false(is_used(world, at));
	links_in_use(world);
}

static void hosts_keep_their_routes_and_the_sm_knows_the_tables(gconstpointer generator)
{
	static const tg_time spans[] = {
		0, TG_MSEC, 3 * TG_MSEC, 10 * TG_MSEC, 101 * TG_MSEC, 110 * TG_MSEC, TG_SEC
	};
	struct world world;

	world_init(&world);
	world.hears_128 = true;
	for (int step = 1; step <= STEPS; step++) {
		world.faults = (GRand *)generator;
		take_any_step(&world, generator);
		world_pass(&world, spans[tg_test_below(generator, G_N_ELEMENTS(spans))]);
		if (step % 20)
			continue;
		settle(&world);
		assert_tables_agree(&world);
	}
	world_clear(&world);
}

/* TG_SEEDS asks for a longer search. */
int main(int argc, char **argv)
{
	const unsigned int seeds = g_ascii_strtoull(g_getenv("TG_SEEDS") ?: "40", NULL, 10);

	g_test_init(&argc, &argv, NULL);
	ADD(routes_leave_a_noisy_link_with_no_sweep_and_return);
	ADD(a_healthy_fabric_is_modelled_outside_the_sms_lock);
	tg_test_add_seeded("/router/interleavings",
			   hosts_keep_their_routes_and_the_sm_knows_the_tables, seeds);
	return g_test_run();
}
