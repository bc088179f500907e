// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tests/unit/world.h"

#include "config/port-spec.h"
#include "record/inventory.h"

#define LEAD ((tg_time)1 << 62)

static void store(struct world *world)
{
	const struct tg_backend *backend = world->sm->backend;
	TG_SNAPSHOT(snapshot);
	uint64_t revision;

	backend->revision(backend->context, &revision);
	backend->snapshot(backend->context, &snapshot);
	g_free(world->file);
	world->file = tg_state_format(&snapshot);
	backend->inventory(backend->context, g_string_truncate(world->inventory_file, 0));
	backend->stored(backend->context, revision);
	world->store_at = 0;
}

static void read_file(const struct world *world, struct tg_snapshot *snapshot)
{
	char why[TG_STATE_WHY_SIZE] = "";

	if (world->file)
		tg_state_parse(world->file, strlen(world->file), snapshot, why);
	g_assert_cmpstr(why, ==, "");
}

bool world_stores_off(const struct world *world, struct tg_port_id at)
{
	TG_SNAPSHOT(snapshot);
	bool found = false;

	read_file(world, &snapshot);
	for (unsigned int i = 0; i < snapshot.records->len; i++) {
		const struct tg_record *record =
			&g_array_index(snapshot.records, struct tg_record, i);

		found |= record->wanted == TG_OFF && tg_same_port(tg_record_target(record), at);
	}
	return found;
}

static void make_master(struct world *world, struct sm *sm)
{
	world->sm = sm;
	world->ledger = sm->ledger;
	world->store_at = 0;
	sm->step = 0;
	sm->step_at = world->now + TG_SEC;
}

void world_give_inventory(const struct world *world, struct sm *sm)
{
	char why[TG_STATE_WHY_SIZE];
	TG_INVENTORY_LIST(list);

	if (!world->inventory_file->len)
		return;
	g_assert_cmpint(tg_inventory_parse(world->inventory_file->str, world->inventory_file->len,
					   &list, why),
			==, TG_STATE_GOOD);
	sm->backend->expect(sm->core, &list);
}

void world_restart(struct world *world)
{
	TG_SNAPSHOT(snapshot);

	sm_free(world->sm);
	make_master(world, sm_new(world, LEAD));
	world_give_inventory(world, world->sm);
	read_file(world, &snapshot);
	world->sm->backend->restore(world->sm->core, &snapshot);
}

void world_fail_over(struct world *world)
{
	struct sm *old = world->sm;

	old->settings.state = TG_SM_STANDBY;
	old->step_at = 0;
	tg_core_sweep_stage(old->core, TG_ROLE_CHANGED, NULL);
	make_master(world, world->standby);
	world->standby = old;
	world->sm->settings.leaving_standby = true;
	/* The other master has written the switches since. */
	memset(world->sm->tables[TG_LFT_HELD], 0, sizeof(world->sm->tables[TG_LFT_HELD]));
}

static void count_events(struct sm *sm)
{
	struct tg_event event;

	for (; sm && tg_recent_next(sm->backend->recent, sm->last_event, &event);
	     sm->last_event = event.number)
		sm->world->events[event.kind]++;
}

void world_count_events(struct world *world)
{
	count_events(world->sm);
	count_events(world->standby);
}

/* A thread runs only when it is due or has been woken, so a wake-up that is missing shows. */
static tg_time run_threads(struct world *world, struct sm *sm)
{
	tg_time next = TG_NEVER;

	for (enum tg_thread thread = 0; sm && thread < TG_THREADS; thread++) {
		if ((sm->due[thread] > world->now && !sm->core->wakeups[thread].signalled) ||
		    world_one_in(world, 3))
			continue;
		sm->core->wakeups[thread].signalled = false;
		sm->due[thread] = (thread == TG_WORKER ? tg_worker_turn : world->router)(sm->core);
		g_assert_cmpint(sm->lock, ==, UNLOCKED);
	}
	for (enum tg_thread thread = 0; sm && thread < TG_THREADS; thread++)
		next = MIN(next, sm->core->wakeups[thread].signalled ? 0 : sm->due[thread]);
	return next;
}

static tg_time next_flight(const struct world *world)
{
	tg_time next = TG_NEVER;

	for (const GList *each = world->flights.head; each; each = each->next)
		next = MIN(next, ((const struct flight *)each->data)->lands_at ?:
					 ((const struct flight *)each->data)->answered_at);
	return next;
}

/* Returns when there is more to do. */
static tg_time take_turn(struct world *world)
{
	tg_time next;

	if (world->sm->step_at && world->sm->step_at <= world->now)
		sm_step(world->sm);
	if (world->store_at && world->store_at <= world->now)
		store(world);
	world_fly(world);
	next = run_threads(world, world->standby);
	next = tg_earlier(next, run_threads(world, world->sm));
	world_count_events(world);
	if (world->ledger->stored < world->ledger->revision && !world->store_at)
		world->store_at = world->now + world->disk_time;
	next = MIN(next, MIN(world->sm->step_at ?: TG_NEVER, world->store_at ?: TG_NEVER));
	return tg_earlier(next, next_flight(world));
}

void world_pass(struct world *world, tg_time span)
{
	const tg_time end = world->now + span;
	unsigned int turns_at_once = 0;

	/* A test may have reached into the ledger. */
	tg_core_wake(world->sm->core);
	for (tg_time next; (next = take_turn(world)) <= end;) {
		turns_at_once = next <= world->now ? turns_at_once + 1 : 0;
		g_assert_cmpuint(turns_at_once, <, 5000);
		world->now = MAX(world->now, next);
	}
	world->now = end;
}

void world_traps(struct world *world, struct tg_port_id at, unsigned int count)
{
	while (count-- && world->sm->known[at.guid])
		tg_core_trap(world->sm->core, &(struct tg_notice){ .trap = TG_TRAP_FIRST }, at.guid,
			     at, TG_REPORTED);
}

bool world_order(struct world *world, struct tg_order order)
{
	char outcome[TG_DETAIL_SIZE], warning[TG_DETAIL_SIZE];
	bool done;

	order.duration_text = "a while";
	done = world->sm->backend->order(world->sm->core, &order, outcome, warning);
	world_count_events(world);
	return done;
}

struct tg_record world_record(struct world *world, struct tg_port_id at)
{
	struct tg_record record;

	world->sm->lock = READ_LOCKED;
	tg_ledger_read_row(world->ledger, at, (struct tg_moment){ world->now, LEAD }, &record);
	world->sm->lock = UNLOCKED;
	return record;
}

bool world_lists_off(struct world *world, struct tg_port_id at)
{
	const struct tg_record record = world_record(world, at);

	return record.end.switched_off && (record.end.tracked || record.peer.tracked);
}

void world_init(struct world *world)
{
	*world = (struct world){ .now = LEAD + 1800000000 * TG_SEC,
				 .inventory_file = g_string_new(NULL),
				 .disk_time = 5 * TG_MSEC,
				 .router = tg_router_turn,
				 .rules = { .report_interval = 10 * TG_SEC,
					    .flap_window = 10 * TG_MINUTE,
					    .flap_quiet = 15 * TG_MINUTE,
					    .flap_count = 3,
					    .down_after = TG_MINUTE,
					    .actions = { TG_AVOID, TG_AVOID },
					    .max_disables = 10,
					    .min_uplinks = 50,
					    .sm_guid = SM_HOST,
					    .protect = "",
					    .is_listed = tg_port_list_has } };
	world_plug(world, AT(SM_HOST, 1), AT(LEAF0, 4));
	for (unsigned int leaf = 0; leaf < 3; leaf++) {
		world_plug(world, AT(LEAF0 + leaf, 1), AT(SPINE0, 1 + leaf));
		world_plug(world, AT(LEAF0 + leaf, 2), AT(SPINE1, 1 + leaf));
		world_plug(world, AT(LEAF0 + leaf, 3), AT(HOST0 + leaf, 1));
	}
	world_restart(world);
	world_pass(world, 2 * TG_SEC);
}

void world_clear(struct world *world)
{
	sm_free(world->sm);
	sm_free(world->standby);
	while (!g_queue_is_empty(&world->flights))
		g_free(g_queue_pop_head(&world->flights));
	g_string_free(world->inventory_file, TRUE);
	g_free(world->file);
}
