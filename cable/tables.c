// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/tables.h"

#include <stdlib.h>
#include <string.h>

/* An end's slot is twice its cable's, plus its side. */
static struct tg_port_id end_key(const void *table, uint32_t slot)
{
	return ((const struct tg_cable *)table)[slot / 2].ends[slot % 2].id;
}

static bool reserve(struct tg_ledger *ledger, uint32_t ports)
{
	/* Each cable has a meter, a health or a record, but for those of the call under way. */
	const uint32_t cables = ports + TG_MOST_ADMINS + TG_MOST_HEALTHS + 2;
	struct tg_arena *arena = &ledger->arena;

	TG_TAKE(arena, ledger->report_counts, ports);
	TG_TAKE(arena, ledger->queue, ports);
	tg_pool_init(&ledger->meters, sizeof(struct tg_meter), ports, arena);
	tg_pool_init(&ledger->cables, sizeof(struct tg_cable), cables, arena);
	tg_pool_init(&ledger->admins, sizeof(struct tg_admin), TG_MOST_ADMINS, arena);
	tg_pool_init(&ledger->healths, sizeof(struct tg_health), TG_MOST_HEALTHS, arena);
	tg_pool_init(&ledger->switches, sizeof(struct tg_switch_record), TG_MOST_SWITCHES, arena);
	tg_index_init(&ledger->switch_index, ledger->switches.slots, TG_MOST_SWITCHES, arena);
	tg_index_init(&ledger->meter_index, ledger->meters.slots, ports, arena);
	tg_index_init(&ledger->end_index, ledger->cables.slots, 2 * cables, arena);
	tg_heap_init(&ledger->switch_timers, TG_MOST_SWITCHES, arena);
	tg_heap_init(&ledger->admin_timers, TG_MOST_ADMINS, arena);
	tg_heap_init(&ledger->timers, ports, arena);
	tg_heap_init(&ledger->spare, ports, arena);
	tg_inventory_init(&ledger->inventory, arena);
	return !arena->failed;
}

struct tg_ledger *tg_ledger_new(uint32_t max_ports, uint64_t run, tg_look_fn *look, void *context)
{
	struct tg_ledger *ledger;

	if (!max_ports || max_ports > TG_MOST_PORTS || !(ledger = calloc(1, sizeof(*ledger))))
		return NULL;
	ledger->run = run;
	ledger->look = look;
	ledger->look_context = context;
	ledger->health_due = ledger->health_next = ledger->suspects_due = TG_NEVER;
	ledger->judging.due = TG_NEVER;
	ledger->poll.first_urgent = TG_NO_SLOT;
	if (reserve(ledger, max_ports))
		return ledger;
	tg_ledger_free(ledger);
	return NULL;
}

void tg_ledger_free(struct tg_ledger *ledger)
{
	if (!ledger)
		return;
	for (uint32_t slot = 0; slot < 2 * ledger->cables.high; slot++)
		free(tg_cable_at(ledger, slot / 2)->ends[slot % 2].name);
	tg_inventory_clear(&ledger->inventory);
	tg_reach_free(ledger->reach);
	tg_arena_clear(&ledger->arena);
	free(ledger);
}

static uint32_t cable_slot(const struct tg_ledger *ledger, const struct tg_cable *cable)
{
	return cable - tg_cable_at(ledger, 0);
}

struct tg_cable *tg_ledger_find_cable(const struct tg_ledger *ledger, struct tg_port_id id)
{
	const uint32_t slot = tg_index_find(&ledger->end_index, end_key, id);

	return slot == TG_NO_SLOT ? NULL : tg_cable_at(ledger, slot / 2);
}

static void place_end(struct tg_ledger *ledger, struct tg_cable *cable, const struct tg_end *end)
{
	const unsigned int side = !!cable->ends[0].id.guid;

	cable->ends[side] = *end;
	tg_index_set(&ledger->end_index, end_key, end->id, 2 * cable_slot(ledger, cable) + side);
	if (end->meter)
		end->meter->cable = cable_slot(ledger, cable);
}

void tg_ledger_add_end(struct tg_ledger *ledger, struct tg_cable *cable, struct tg_port_id id)
{
	place_end(ledger, cable, &(struct tg_end){ .id = id });
}

void tg_ledger_move_end(struct tg_ledger *ledger, struct tg_cable *from, unsigned int side,
			struct tg_cable *to)
{
	place_end(ledger, to, &from->ends[side]);
	from->ends[side] = (struct tg_end){ 0 };
}

static void drop_end(struct tg_ledger *ledger, struct tg_end *end)
{
	if (end->id.guid)
		tg_index_remove(&ledger->end_index, end_key, end->id);
	free(end->name);
	*end = (struct tg_end){ 0 };
}

void tg_ledger_split(struct tg_ledger *ledger, struct tg_cable *cable, unsigned int side)
{
	if (cable->ends[side].meter)
		tg_ledger_move_end(ledger, cable, side, tg_pool_take(&ledger->cables));
	else
		drop_end(ledger, &cable->ends[side]);
}

struct tg_cable *tg_ledger_get_cable(struct tg_ledger *ledger, struct tg_port_id id)
{
	struct tg_cable *cable = tg_ledger_find_cable(ledger, id);

	if (!cable) {
		cable = tg_pool_take(&ledger->cables);
		tg_ledger_add_end(ledger, cable, id);
	}
	return cable;
}

void tg_ledger_drop_if_unused(struct tg_ledger *ledger, struct tg_cable *cable)
{
	if (cable->admin || cable->health || cable->ends[0].meter || cable->ends[1].meter)
		return;
	drop_end(ledger, &cable->ends[0]);
	drop_end(ledger, &cable->ends[1]);
	tg_pool_return(&ledger->cables, cable);
}

static void evict(struct tg_ledger *ledger, struct tg_meter *meter)
{
	struct tg_cable *cable = tg_meter_cable(ledger, meter);

	ledger->evicted++;
	ledger->evicted_traps += tg_signals_total(meter->counts);
	tg_heap_remove(&ledger->timers, tg_meter_slot(ledger, meter));
	tg_index_remove(&ledger->meter_index, tg_meter_key, meter->id);
	cable->ends[tg_cable_side(cable, meter->id)].meter = NULL;
	tg_pool_return(&ledger->meters, meter);
	tg_ledger_drop_if_unused(ledger, cable);
}

static bool make_room(struct tg_ledger *ledger)
{
	const struct tg_heap_entry *top;

	while (ledger->meters.used == ledger->meters.capacity &&
	       (top = tg_heap_top(&ledger->spare))) {
		struct tg_meter *meter = tg_meter_at(ledger, top->slot);

		/* One that is spared is a candidate again when it is next filed. */
		tg_heap_remove(&ledger->spare, top->slot);
		if (!meter->queued && !tg_meter_cable(ledger, meter)->admin &&
		    !tg_cable_causes(tg_meter_cable(ledger, meter)))
			evict(ledger, meter);
	}
	return ledger->meters.used < ledger->meters.capacity;
}

struct tg_meter *tg_ledger_get_meter(struct tg_ledger *ledger, struct tg_port_id id)
{
	struct tg_meter *meter = tg_ledger_find_meter(ledger, id);
	struct tg_cable *cable;

	if (meter || !make_room(ledger))
		return meter;
	cable = tg_ledger_get_cable(ledger, id);
	meter = cable->ends[tg_cable_side(cable, id)].meter = tg_pool_take(&ledger->meters);
	meter->id = id;
	meter->cable = cable_slot(ledger, cable);
	meter->state = tg_cable_seen(cable) == TG_OFF ? TG_DISABLED : TG_QUIET;
	ledger->report_counts[tg_meter_slot(ledger, meter)] = (struct tg_report_counts){ 0 };
	tg_index_set(&ledger->meter_index, tg_meter_key, id, tg_meter_slot(ledger, meter));
	tg_meters_enqueue(ledger, meter);
	return meter;
}

void tg_meters_enqueue(struct tg_ledger *ledger, struct tg_meter *meter)
{
	if (meter->queued)
		return;
	meter->queued = true;
	ledger->queue[(ledger->queue_head + ledger->queue_length++) % ledger->meters.capacity] =
		tg_meter_slot(ledger, meter);
}

struct tg_meter *tg_meters_take(struct tg_ledger *ledger, tg_time now)
{
	const struct tg_heap_entry *timer = tg_heap_top(&ledger->timers);
	struct tg_meter *meter;

	/* Overdue timers join the queue one by one, so that a flood cannot starve them. */
	if (timer && timer->key <= now) {
		tg_meters_enqueue(ledger, tg_meter_at(ledger, timer->slot));
		tg_heap_remove(&ledger->timers, timer->slot);
	}
	if (!ledger->queue_length)
		return NULL;

	meter = tg_meter_at(ledger, ledger->queue[ledger->queue_head]);
	meter->queued = false;
	/* Starting again at 0 keeps the rest of the queue's pages untouched. */
	ledger->queue_head =
		--ledger->queue_length ? (ledger->queue_head + 1) % ledger->meters.capacity : 0;
	return meter;
}

void tg_meters_file(struct tg_ledger *ledger, struct tg_meter *meter, tg_time deadline)
{
	const uint32_t slot = tg_meter_slot(ledger, meter);
	const uint64_t after_all_quiet = (uint64_t)(meter->state != TG_QUIET) << 63;

	if (deadline == TG_NEVER)
		tg_heap_remove(&ledger->timers, slot);
	else
		tg_heap_set(&ledger->timers, slot, deadline);

	if (meter->state >= TG_NOISY)
		tg_heap_remove(&ledger->spare, slot);
	else
		tg_heap_set(&ledger->spare, slot, after_all_quiet | meter->last >> 1);
}

tg_time tg_meters_deadline(const struct tg_ledger *ledger)
{
	const struct tg_heap_entry *timer = tg_heap_top(&ledger->timers);

	if (ledger->queue_length)
		return 0;
	return timer ? timer->key : TG_NEVER;
}

struct tg_admin *tg_ledger_get_admin(struct tg_ledger *ledger, struct tg_cable *cable,
				     unsigned int side, uint32_t most)
{
	if (cable->admin || ledger->admins.used >= most)
		return cable->admin;
	cable->admin = tg_pool_take(&ledger->admins);
	cable->admin->cable = cable;
	cable->admin->subject = cable->admin->stored.side = side;
	tg_ledger_schedule(ledger, cable->admin, 0);
	return cable->admin;
}

void tg_ledger_drop_admin(struct tg_ledger *ledger, struct tg_admin *admin)
{
	struct tg_cable *cable = admin->cable;

	tg_ledger_schedule(ledger, admin, TG_NEVER);
	tg_pool_return(&ledger->admins, admin);
	cable->admin = NULL;
	/* Its meters may be evicted again. */
	for (unsigned int side = 0; side < 2; side++)
		if (cable->ends[side].meter)
			tg_meters_enqueue(ledger, cable->ends[side].meter);
}

void tg_ledger_touch(struct tg_ledger *ledger, const struct tg_cable *cable)
{
	/* Neither has any choice about a host's link. */
	if (cable->ends[0].type == TG_NODE_HOST || cable->ends[1].type == TG_NODE_HOST)
		return;
	ledger->requests++;
	if (ledger->reach)
		ledger->reach->current = false;
}

void tg_admin_change(struct tg_ledger *ledger, struct tg_admin *admin, enum tg_admin_input input)
{
	const struct tg_state_row *before = &tg_admin_states[admin->state], *after;

	if (input == TG_ON_DRAIN || input == TG_ON_END_DRAIN)
		admin->stored.drained = input == TG_ON_DRAIN;
	if (input == TG_ON_PROVE || input == TG_ON_PROVEN || input == TG_ON_DRAIN ||
	    input == TG_ON_DISABLE)
		admin->stored.proving = input == TG_ON_PROVE;
	admin->state = tg_admin_next(admin->state, input);
	/* A drain outlasts a disable or a search, and a proof begins once the link is on. */
	if (admin->stored.drained || admin->stored.proving)
		admin->state = tg_admin_next(admin->state,
					     admin->stored.drained ? TG_ON_DRAIN : TG_ON_PROVE);
	after = &tg_admin_states[admin->state];
	if (after->avoid != before->avoid || after->reliable != before->reliable)
		tg_ledger_touch(ledger, admin->cable);
}

void tg_ledger_schedule(struct tg_ledger *ledger, struct tg_admin *admin, tg_time when)
{
	const uint32_t slot = admin - tg_admin_at(ledger, 0);

	admin->due = when;
	if (when == TG_NEVER || admin->query)
		tg_heap_remove(&ledger->admin_timers, slot);
	else
		tg_heap_set(&ledger->admin_timers, slot, when);
}

struct tg_event *tg_ledger_say(struct tg_ledger *ledger, enum tg_event_kind kind,
			       const struct tg_cable *cable, unsigned int side, tg_time now,
			       const char *format, ...)
{
	const struct tg_meter *meter = cable->ends[side].meter;
	struct tg_event *event;
	va_list arguments;

	ledger->event_count += ledger->event_count < TG_LEDGER_EVENTS;
	event = &ledger->events[(ledger->event_head + ledger->event_count - 1) % TG_LEDGER_EVENTS];
	*event = (struct tg_event){ .kind = kind, .muted = tg_cable_is_muted(cable, now) };
	tg_end_read(&cable->ends[side], &event->port);
	tg_end_read(&cable->ends[!side], &event->peer);
	if (meter)
		memcpy(event->traps, meter->counts, sizeof(event->traps));
	va_start(arguments, format);
	tg_event_describe(event, format, arguments);
	va_end(arguments);
	return event;
}

bool tg_ledger_take_event(struct tg_ledger *ledger, struct tg_event *event)
{
	const struct tg_cable *cable;

	if (!ledger->event_count)
		return false;
	*event = ledger->events[ledger->event_head];
	/* Only now, as some are raised before the change that they tell of. */
	cable = event->port.id.guid ? tg_ledger_find_cable(ledger, event->port.id) : NULL;
	if (cable && event->kind != TG_EVENT_RECABLED) {
		event->oper = tg_cable_oper(cable);
		event->lasting = event->kind == TG_EVENT_DOWN && tg_cable_has(cable, TG_CAUSE_DOWN);
	}
	ledger->event_head = (ledger->event_head + 1) % TG_LEDGER_EVENTS;
	ledger->event_count--;
	return true;
}

unsigned int tg_ledger_take_news(struct tg_ledger *ledger)
{
	const bool to_store =
		ledger->revision != ledger->revision_told || ledger->counting == TG_COUNTED;
	const bool for_routing = ledger->requests != ledger->requests_told;

	ledger->revision_told = ledger->revision;
	ledger->requests_told = ledger->requests;
	ledger->counting = ledger->counting ? TG_COUNTS_TOLD : TG_COLLECTED;
	return to_store * TG_NEWS_TO_STORE | for_routing * TG_NEWS_FOR_ROUTING |
	       !!ledger->event_count * TG_NEWS_EVENTS;
}
