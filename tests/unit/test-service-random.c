// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Under any order of traps, orders, faults, restarts and re-cabling. */
#include "tests/unit/seeded.h"
#include "tests/unit/world.h"

#define STEPS 150

static struct tg_port_id any_switch_port(gconstpointer generator)
{
	return AT(LEAF0 + tg_test_below(generator, SM_HOST - LEAF0),
		  1 + tg_test_below(generator, PORTS - 1));
}

static struct tg_port_id any_port(gconstpointer generator)
{
	return tg_test_below(generator, 8) ? any_switch_port(generator) :
					     AT(HOST0 + tg_test_below(generator, 3), 1);
}

static bool is_sm_link(struct world *world, struct tg_port_id at)
{
	return world_port(world, at)->cable.guid == SM_HOST;
}

static void pass_any_time(struct world *world, gconstpointer generator)
{
	static const tg_time spans[] = { 0,	      TG_MSEC,	    4 * TG_MSEC,
					 9 * TG_MSEC, 20 * TG_MSEC, 200 * TG_MSEC,
					 TG_SEC,      3 * TG_SEC,   20 * TG_SEC };

	world_pass(world, spans[tg_test_below(generator, G_N_ELEMENTS(spans))]);
}

static void use_the_plugin(struct world *world, gconstpointer generator)
{
	const struct tg_port_id at = any_port(generator);
	const unsigned int choice = tg_test_below(generator, 12);

	if (choice < 4)
		world_traps(world, at, choice ? 251 : 11);
	else if (choice < 11)
		world_order(world, (struct tg_order){ choice < 7  ? TG_ORDER_DISABLE :
						      choice < 10 ? TG_ORDER_RELEASE :
								    TG_ORDER_MUTE,
						      at, .duration = choice < 9 ? 0 : TG_MINUTE });
	else
		world_restart(world);
}

/* No SM can keep a Set from the switch that is put in its way in that very moment. */
static bool has_set_on_the_wire(const struct world *world)
{
	const struct tg_sequencer *sequencer = &world->sm->core->mads.sequencer;

	for (const GList *each = world->flights.head; each; each = each->next) {
		const struct tg_mad *mad = &((const struct flight *)each->data)->mad;

		if (mad->queue == TG_PORT_QUEUE &&
		    (mad->attribute != TG_PORT_INFO || mad->method != TG_GET))
			return true;
	}
	for (unsigned int i = 0; i < TG_PORT_WINDOW; i++)
		if (world->ledger->port_queries[i].admin && world->ledger->port_queries[i].far_guid)
			return true;
	for (unsigned int slot = 0; slot < TG_MAD_SLOTS; slot++)
		if (sequencer->slots[slot].state && sequencer->mads[slot].method == TG_MODIFY)
			return true;
	return false;
}

static void recable(struct world *world, struct tg_port_id a, struct tg_port_id b)
{
	if (is_sm_link(world, a) || is_sm_link(world, b) || a.guid == b.guid ||
	    has_set_on_the_wire(world))
		return;
	world_unplug(world, a);
	world_unplug(world, b);
	world_plug(world, a, b);
}

static void disturb_the_fabric(struct world *world, gconstpointer generator)
{
	const struct tg_port_id at = any_switch_port(generator);
	const unsigned int choice = tg_test_below(generator, 8);

	if (choice < 3)
		recable(world, at, any_port(generator));
	else if (choice == 3)
		world_switch_port(world, at, false);
	else if (choice == 4)
		world->nodes[at.guid].silent = !tg_test_below(generator, 3);
	else if (choice == 5 && !is_sm_link(world, at))
		world_unplug(world, at);
	else if (at.guid != LEAF0)
		world_power(world, at.guid, world->nodes[at.guid].away || choice == 6);
}

static void settle(struct world *world)
{
	world->faults = NULL;
	for (enum node node = LEAF0; node < NODES; node++)
		world->nodes[node].silent = false;
	world_pass(world, 3 * TG_MINUTE);
}

/* Of every switch that can be asked. */
static void assert_listed_is_off(struct world *world)
{
	const unsigned int reach = world_reach(world);

	for (enum node node = LEAF0; node < SM_HOST; node++) {
		for (unsigned int number = 1; reach >> node & 1 && number < PORTS; number++) {
			const struct tg_port_id at = AT(node, number);
			const struct tg_record record = world_record(world, at);

			if (world_lists_off(world, at) != world_port(world, at)->disabled)
				g_error("node%u/%u is %s", node, number,
					world_lists_off(world, at) ? "listed, and on" :
								     "off, and unlisted");
			if (record.pending && !record.admin.side)
				g_assert_true(record.end.state == TG_HELD ||
					      record.peer.state == TG_HELD);
		}
	}
}

static void what_is_listed_as_off_ends_up_being_what_is_off(gconstpointer generator)
{
	for (int round = 0; round < 8; round++) {
		struct world world;

		world_init(&world);
		world.rules.auto_release = round % 2 ? 30 * TG_SEC : 0;
		world.rules.max_disables = 100;
		world_restart(&world);
		for (int step = 1; step <= STEPS; step++) {
			world.faults = (GRand *)generator;
			if (tg_test_below(generator, 4))
				use_the_plugin(&world, generator);
			else
				disturb_the_fabric(&world, generator);
			pass_any_time(&world, generator);
			if (step % 50)
				continue;
			settle(&world);
			assert_listed_is_off(&world);
		}
		world_clear(&world);
	}
}

/* Links fail unseen between bursts of our own work, which must then cut off nothing more. */
static void no_disable_cuts_off_a_switch(gconstpointer generator)
{
	const unsigned int switches = (1 << SM_HOST) - 1;
	unsigned int disabled = 0;

	for (int round = 0; round < 40; round++) {
		const struct tg_port_id failing = any_switch_port(generator);
		struct world world;
		unsigned int before;

		world_init(&world);
		world_plug(&world, AT(SPINE0, 4), AT(SPINE1, 4));
		world_plug(&world, AT(LEAF1, 5), AT(LEAF2, 5));
		world_pass(&world, TG_SEC);
		world.no_sweeps = round % 2;
		if (!is_sm_link(&world, failing))
			world_unplug(&world, failing);
		before = world_reach(&world) & switches;
		world.faults = (GRand *)generator;
		for (int step = 0; step < 40; step++) {
			use_the_plugin(&world, generator);
			pass_any_time(&world, generator);
			g_assert_cmphex(world_reach(&world) & switches, ==, before);
		}
		disabled += world.events[TG_EVENT_DISABLED];
		world_clear(&world);
	}
	g_assert_cmpuint(disabled, >, 40);
}

/* TG_SEEDS asks for a longer search. */
int main(int argc, char **argv)
{
	const unsigned int seeds = g_ascii_strtoull(g_getenv("TG_SEEDS") ?: "4", NULL, 10);

	g_test_init(&argc, &argv, NULL);
	tg_test_add_seeded("/service/listed-is-off",
			   what_is_listed_as_off_ends_up_being_what_is_off, seeds);
	tg_test_add_seeded("/service/nothing-cut-off", no_disable_cuts_off_a_switch, seeds);
	return g_test_run();
}
