/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Steps and assertions for cases that play in a world. */
#ifndef TESTS_UNIT_CASES_H
#define TESTS_UNIT_CASES_H

#include "cable/detours.h"
#include "cable/guards.h"
#include "core/lock.h"
#include "tests/unit/world.h"

#define HOST_PORT AT(LEAF1, 3)
#define UPLINK AT(LEAF1, 1)
#define UPLINK_NEAR AT(SPINE0, 2)
#define OTHER_UPLINK AT(LEAF1, 2)

#define TEST(name) static void name(struct world *world, G_GNUC_UNUSED gconstpointer data)
#define assert_events(kind, count) g_assert_cmpuint(world->events[TG_EVENT_##kind], ==, count)
#define assert_sets(at, count) g_assert_cmpuint(world_port(world, at)->sets, ==, count)
#define assert_off(at) g_assert_true(world_port(world, at)->disabled &&world_lists_off(world, at))
#define assert_on(at) g_assert_false(world_port(world, at)->disabled || world_lists_off(world, at))
#define assert_held(at, hold)                                                     \
	G_STMT_START                                                              \
	{                                                                         \
		const struct tg_record record = world_record(world, at);          \
		g_assert_cmpint(record.end.state, ==, TG_HELD);                   \
		g_assert_cmpstr(record.reason, ==, tg_hold_text(TG_HOLD_##hold)); \
	}                                                                         \
	G_STMT_END

#define assert_avoidance(at, avoid) g_assert_cmpint(avoidance_of(world, at), ==, TG_AVOID_##avoid)

static inline enum tg_avoid avoidance_of(const struct world *world, struct tg_port_id at)
{
	const struct tg_cable *cable = tg_ledger_find_cable(world->ledger, at);

	return cable && cable->admin ? tg_detours_level(world->ledger, cable->admin) :
				       TG_AVOID_NONE;
}

#define CLEAR ((struct tg_outcome){ .granted = true, .clear = true, .settled = true })

G_GNUC_UNUSED static struct tg_outcome played_outcome;
G_GNUC_UNUSED static enum tg_hold played_objection;

static inline tg_time play_router(struct tg_core *core)
{
	static struct tg_route_requests requests;
	const tg_time now = TG_SM(core, now);
	struct tg_ledger *ledger = tg_core_lock(core);

	tg_ledger_copy_requests(ledger, &requests);
	for (uint32_t i = 0; tg_ledger_is_master(ledger) && i < requests.avoidances.count; i++) {
		tg_ledger_set_outcome(ledger, &requests, i, &played_outcome, now);
		tg_ledger_set_check(ledger, &requests, i, played_objection, now);
	}
	tg_core_unlock(core);
	tg_core_tell(core);
	tg_core_wake(core);
	return TG_NEVER;
}

/* From here on the test answers in the router's place, for what five switches cannot show. */
static inline void play(struct world *world, struct tg_outcome outcome, enum tg_hold objection)
{
	world->router = play_router;
	played_outcome = outcome;
	played_objection = objection;
	tg_core_wake_thread(world->sm->core, TG_ROUTER);
}

static inline void babble(struct world *world, struct tg_port_id at, unsigned int count)
{
	world_traps(world, at, count);
	world_pass(world, TG_SEC);
}

static inline bool order(struct world *world, enum tg_order_kind kind, struct tg_port_id at)
{
	const bool done = world_order(
		world,
		(struct tg_order){ kind, at, .duration = kind == TG_ORDER_MUTE ? TG_HOUR : 0 });

	world_pass(world, TG_SEC);
	return done;
}

static inline void restart(struct world *world)
{
	world_restart(world);
	world_pass(world, 5 * TG_SEC);
}

static inline void power_cycle(struct world *world, enum node node)
{
	world_power(world, node, false);
	world_power(world, node, true);
	world_pass(world, 5 * TG_SEC);
}

static inline void set_up(struct world *world, G_GNUC_UNUSED gconstpointer data)
{
	world_init(world);
}

static inline void tear_down(struct world *world, G_GNUC_UNUSED gconstpointer data)
{
	world_clear(world);
}

#define ADD(test) g_test_add("/service/" #test, struct world, NULL, set_up, test, tear_down)

#endif
