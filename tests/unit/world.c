// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tests/unit/world.h"

#include "cable/detours.h"
#include "cable/admin.h"
#include "cable/work.h"
#include "config/port-spec.h"
#include "cable/restore.h"
#include "cable/view.h"

#define LEAD ((tg_time)1 << 62)
#define TIME_OUT (800 * TG_MSEC)
#define STATE_CHANGE_AT 11 /* in SwitchInfo */
#define MTU_AT 36 /* a field of PortInfo that a Set must carry over */

#define each_port(at) \
	for (struct tg_port_id(at) = { 1, 1 }; (at).guid < NODES; (at) = next_port(at))

static struct tg_port_id next_port(struct tg_port_id at)
{
	return at.number + 1 < PORTS ? AT(at.guid, at.number + 1) : AT(at.guid + 1, 1);
}

static bool is_switch(uint64_t node)
{
	return node < SM_HOST;
}

static struct tg_moment moment(const struct world *world)
{
	return (struct tg_moment){ world->now, LEAD };
}

static bool is_on(struct world *world, struct tg_port_id at)
{
	return at.guid && !world->nodes[at.guid].away && !world_port(world, at)->disabled;
}

static bool is_up(struct world *world, struct tg_port_id at)
{
	return is_on(world, at) && is_on(world, world_port(world, at)->cable);
}

static void ask_for_sweep(struct world *world)
{
	if (!world->no_sweeps && !world->sweep_at)
		world->sweep_at = world->now + 100 * TG_MSEC;
}

/* Trap 128. */
static void links_changed(struct world *world)
{
	bool sweep = !world->hears_128;

	each_port (at) {
		struct hardware_port *port = world_port(world, at);
		struct hardware *node = &world->nodes[at.guid];

		if (port->up == is_up(world, at))
			continue;
		port->up = !port->up;
		port->active = false;
		node->state_change = true;
		if (world->hears_128 && is_switch(at.guid) && node->configured &&
		    world_reach(world) >> at.guid & 1)
			sweep |= tg_inspection_trap(world->ledger, at.guid, world->now) ==
				 TG_128_PASS;
	}
	if (sweep)
		ask_for_sweep(world);
}

void world_plug(struct world *world, struct tg_port_id a, struct tg_port_id b)
{
	world_port(world, a)->cable = b;
	world_port(world, b)->cable = a;
	links_changed(world);
}

void world_unplug(struct world *world, struct tg_port_id at)
{
	world_port(world, world_port(world, at)->cable)->cable = AT(0, 0);
	world_port(world, at)->cable = AT(0, 0);
	links_changed(world);
}

void world_switch_port(struct world *world, struct tg_port_id at, bool off)
{
	world_port(world, at)->disabled = off;
	links_changed(world);
}

void world_power(struct world *world, enum node node, bool on)
{
	world->nodes[node].away = !on;
	world->nodes[node].configured = false;
	for (unsigned int number = 1; number < PORTS; number++)
		world->nodes[node].ports[number].disabled = false;
	links_changed(world);
}

unsigned int world_reach(struct world *world)
{
	unsigned int reach = 1 << SM_HOST;

	for (unsigned int before = 0; before != reach;) {
		before = reach;
		each_port (at)
			if (reach >> at.guid & 1 && is_up(world, at))
				reach |= 1 << world_port(world, at)->cable.guid;
	}
	return reach;
}

static struct tg_port describe(const struct world *world, struct tg_port_id id)
{
	struct tg_port port = { .id = id,
				.type = is_switch(id.guid) ? TG_NODE_SWITCH : TG_NODE_HOST };

	if (world->known[id.guid]) {
		port.node_guid = id.guid;
		g_snprintf(port.name, sizeof(port.name), "node%u", (unsigned int)id.guid);
	}
	return port;
}

static void look(void *context, struct tg_port_id id, struct tg_port_snapshot *snapshot)
{
	const struct world *world = context;
	const struct tg_port_id linked = world->picture[id.guid][id.number];
	const struct tg_port_id last = world->neighbors[id.guid][id.number];

	*snapshot = (struct tg_port_snapshot){ .port = describe(world, id),
					       .linked = linked.guid,
					       .port_state = linked.guid ? TG_PORT_ACTIVE :
									   TG_PORT_DOWN };
	if (last.guid &&
	    (linked.guid || tg_same_port(world->neighbors[last.guid][last.number], id)))
		snapshot->peer = describe(world, last);
}

static void copy_picture(struct world *world)
{
	struct tg_graph *graph = tg_graph_new(NODES, NODES * PORTS);
	struct tg_port_snapshot snapshot;

	for (enum node node = LEAF0; is_switch(node); node++)
		if (world->known[node])
			tg_graph_add_switch(graph, node, PORTS, 3);
	tg_graph_sort(graph);
	each_port (at) {
		tg_graph_add_link(graph, at, world->picture[at.guid][at.number]);
		look(world, at, &snapshot);
		tg_cabling_learn(world->ledger, &snapshot, world->now);
	}
	tg_graph_set_root(graph, LEAF0, 1);
	tg_cabling_set_graph(world->ledger, graph, true, world->now);
	tg_flaps_swept(world->ledger, world->now);
	for (uint32_t slot = 0; slot < world->ledger->healths.high; slot++)
		if (tg_health_at(world->ledger, slot)->dead)
			tg_detours_revive(world->ledger, tg_health_at(world->ledger, slot));
	tg_detours_reopen(world->ledger, true);
}

static void show_sweep(struct world *world, struct tg_port_id at, enum tg_port_state port_state,
		       bool set)
{
	struct tg_port_reading reading = { at, world->now, port_state,
					   .disabled = world_port(world, at)->disabled,
					   .set = set };
	struct tg_port_snapshot snapshot;

	look(world, at, &snapshot);
	reading.sm_state = snapshot.port_state;
	tg_flaps_observe(world->ledger, &reading, &snapshot, world->now);
}

static void read_ports(struct world *world)
{
	for (int set = 0; set < 2; set++)
		each_port (at) {
			const struct hardware_port *port = world_port(world, at);

			if (is_switch(at.guid) && world->known[at.guid] && !port->active)
				show_sweep(world, at,
					   port->up ? (set ? TG_PORT_ACTIVE : TG_PORT_INIT) :
						      TG_PORT_DOWN,
					   set);
		}
}

void world_sweep(struct world *world)
{
	const unsigned int reach = world_reach(world);

	world->sweep_at = 0;
	for (enum node node = LEAF0; node < NODES; node++) {
		world->known[node] = reach >> node & 1;
		if (world->known[node] && !world->nodes[node].configured) {
			tg_cabling_switch_reset(world->ledger, node);
			tg_flaps_reset(world->ledger, node, world->now);
		}
		world->nodes[node].configured |= world->known[node];
		world->nodes[node].state_change &= !world->known[node];
	}
	world->sweeps++;
	if (world->hears_128 && world->ledger->graph)
		read_ports(world);
	each_port (at) {
		struct hardware_port *port = world_port(world, at);

		port->active = world->known[at.guid] && is_up(world, at);
		world->picture[at.guid][at.number] = port->active ? port->cable : AT(0, 0);
		if (port->active)
			world->neighbors[at.guid][at.number] = port->cable;
	}
	copy_picture(world);
}

void world_snapshot(const struct tg_ledger *ledger, struct tg_moment moment,
		    struct tg_snapshot *snapshot)
{
	struct tg_record record;

	snapshot->versions = ledger->versions;
	tg_view_budget(ledger, moment, &snapshot->budget);
	for (uint32_t slot = 0; slot < ledger->admins.high; slot++)
		if (tg_view_stored(ledger, tg_admin_at(ledger, slot), moment, &record))
			g_array_append_val(snapshot->records, record);
}

static void store(struct world *world)
{
	TG_SNAPSHOT(snapshot);

	world_snapshot(world->ledger, moment(world), &snapshot);
	g_free(world->file);
	world->file = tg_state_format(&snapshot);
	tg_admin_stored(world->ledger, world->ledger->revision);
	world->store_at = 0;
}

static void read_file(const struct world *world, struct tg_snapshot *snapshot)
{
	char why[TG_STATE_WHY_SIZE] = "";

	*snapshot = tg_snapshot_empty();
	if (world->file)
		tg_state_parse(world->file, strlen(world->file), snapshot, why);
	g_assert_cmpstr(why, ==, "");
}

static bool file_wants_off(const struct world *world, struct tg_port_id at)
{
	struct tg_snapshot snapshot;
	bool found = false;

	read_file(world, &snapshot);
	for (unsigned int i = 0; i < snapshot.records->len; i++) {
		const struct tg_record *record =
			&g_array_index(snapshot.records, struct tg_record, i);

		found |=
			record->admin.wanted == TG_OFF &&
			tg_same_port((record->admin.side ? record->peer : record->end).port.id, at);
	}
	tg_snapshot_clear(&snapshot);
	return found;
}

struct tg_ledger *world_new_ledger(struct world *world)
{
	struct tg_ledger *ledger = tg_ledger_new(8);

	ledger->rules = world->rules;
	ledger->run = ++world->runs;
	return ledger;
}

void world_take_over(struct world *world, struct tg_ledger *ledger)
{
	world->ledger = ledger;
	world->probes = (struct tg_probes){ 0 };
	world->inspections = (struct tg_inspections){ 0 };
	world->store_at = world->avoidances = 0;
	for (GList *each = world->flights.head; each; each = each->next)
		((struct flight *)each->data)->answered_at = 0;
	memset(world->known, 0, sizeof(world->known));
	memset(world->picture, 0, sizeof(world->picture));
	world->sweep_at = world->now + TG_SEC;
}

void world_restart(struct world *world)
{
	struct tg_snapshot snapshot;

	tg_ledger_free(world->ledger);
	world_take_over(world, world_new_ledger(world));
	read_file(world, &snapshot);
	tg_versions_merge(&world->ledger->versions, &snapshot.versions);
	tg_restore_budget(world->ledger, &snapshot.budget, moment(world));
	for (unsigned int i = 0; i < snapshot.records->len; i++)
		tg_restore_record(world->ledger,
				  &g_array_index(snapshot.records, struct tg_record, i),
				  moment(world));
	tg_snapshot_clear(&snapshot);
}

/* The node at the end of the route, if it leads anywhere. */
static uint64_t follow(struct world *world, const struct tg_smp *smp)
{
	uint64_t node = SM_HOST;

	for (unsigned int hop = 0; hop < smp->hop_count; hop++) {
		if ((hop && !is_switch(node)) || !is_up(world, AT(node, smp->route[hop])))
			return NO_NODE;
		node = world_port(world, AT(node, smp->route[hop]))->cable.guid;
	}
	return node;
}

/* The port by which it enters that node. */
static uint8_t arrival(struct world *world, const struct tg_smp *smp)
{
	struct tg_smp before = *smp;
	const uint8_t last = smp->route[--before.hop_count];

	return world_port(world, AT(follow(world, &before), last))->cable.number;
}

static void set_port(struct world *world, struct tg_port_id at, const struct tg_port_info *info)
{
	const unsigned int physical_state = info->bytes[33] >> 4;

	g_assert_cmpuint(info->bytes[MTU_AT], ==, 0x40);
	g_assert_true(physical_state == 2 || physical_state == 3);
	world_port(world, at)->sets++;
	world_switch_port(world, at, physical_state == 3);
}

static void get_port(struct world *world, struct tg_port_id at, struct tg_port_info *info)
{
	const struct hardware_port *port = world_port(world, at);

	info->bytes[17] = info->bytes[19] = world->nodes[at.guid].configured;
	info->bytes[32] = port->active ? 4 : is_up(world, at) ? 2 : 1;
	info->bytes[33] = (port->disabled ? 3 : is_up(world, at) ? 5 : 2) << 4;
	info->bytes[MTU_AT] = 0x40;
}

static void land(struct world *world, struct flight *flight)
{
	const struct tg_port_id at = AT(follow(world, &flight->smp), flight->smp.port.number);

	flight->lands_at = 0;
	if (at.guid && flight->smp.kind == TG_SET_PORT_INFO)
		set_port(world, at, &flight->smp.info);
	if (at.guid && !world->nodes[at.guid].silent && follow(world, &flight->smp)) {
		flight->answer.good &=
			!world->tops_differ || flight->smp.kind != TG_CLEAR_STATE_CHANGE;
		flight->answer.port_guid = at.guid;
		flight->answer.local_port = arrival(world, &flight->smp);
		get_port(world, at, &flight->answer.info);
		world->nodes[at.guid].state_change &= flight->smp.kind != TG_CLEAR_STATE_CHANGE;
		if (flight->smp.kind == TG_GET_SWITCH_INFO)
			flight->answer.info.bytes[STATE_CHANGE_AT] =
				world->nodes[at.guid].state_change << 2;
		return;
	}
	flight->answer.good = false;
	if (flight->answered_at)
		flight->answered_at = MAX(flight->answered_at, world->now + TIME_OUT);
}

static bool one_in(const struct world *world, int n)
{
	return world->faults && !g_rand_int_range(world->faults, 0, n);
}

/* Requests land in the order in which they were sent, even after the sender has given them up. */
static void send_smp(struct world *world, const struct tg_smp *smp, bool inspecting)
{
	struct flight *flight = g_new0(struct flight, 1);
	tg_time lands_at = world->now + (one_in(world, 40) ? 900 * TG_MSEC : TG_MSEC);

	if (smp->kind == TG_SET_PORT_INFO && tg_port_info_is_disabled(&smp->info) &&
	    world->disk_time < TG_SEC)
		g_assert_true(file_wants_off(world, smp->port));
	for (GList *each = world->flights.head; each; each = each->next)
		lands_at = MAX(lands_at, ((struct flight *)each->data)->lands_at);
	flight->smp = *smp;
	flight->inspecting = inspecting;
	flight->lands_at = one_in(world, 25) ? 0 : lands_at;
	flight->answer.good =
		flight->lands_at && lands_at < world->now + TIME_OUT && !one_in(world, 20);
	flight->answered_at = flight->answer.good ?
				      lands_at + (one_in(world, 10) ? 300 * TG_MSEC : 0) :
				      world->now + TIME_OUT;
	g_queue_push_tail(&world->flights, flight);
	world->smps++;
}

static tg_time fly(struct world *world)
{
	tg_time next = TG_NEVER;

	for (GList *each = world->flights.head, *after; each; each = after) {
		struct flight *flight = each->data;

		after = each->next;
		if (flight->lands_at && flight->lands_at <= world->now)
			land(world, flight);
		if (flight->answered_at && flight->answered_at <= world->now) {
			if (flight->inspecting)
				tg_inspections_answer(&world->inspections, flight->smp.probe,
						      &flight->answer);
			else
				tg_probes_answer(&world->probes, flight->smp.probe,
						 &flight->answer);
			flight->answered_at = 0;
		}
		next = MIN(next,
			   MIN(flight->lands_at ?: TG_NEVER, flight->answered_at ?: TG_NEVER));
		if (!flight->lands_at && !flight->answered_at) {
			g_queue_delete_link(&world->flights, each);
			g_free(flight);
		}
	}
	return next;
}

static void take_events(struct world *world)
{
	char text[TG_EVENT_TEXT_SIZE];
	struct tg_event event;

	g_assert_cmpuint(world->ledger->event_count, <, TG_LEDGER_EVENTS);
	while (tg_ledger_take_event(world->ledger, &event)) {
		world->events[event.kind]++;
		tg_event_format(text, &event);
		if (g_test_verbose())
			g_test_message("%.3f %s", (double)((world->now - LEAD) % TG_HOUR) / TG_SEC,
				       text);
	}
}

/* Routing answers at once, and as the test says. Returns whether there was anything new. */
static bool route(struct world *world)
{
	struct tg_ledger *ledger = world->ledger;

	if (!ledger->graph || ledger->avoidances == world->avoidances)
		return false;
	world->avoidances = ledger->avoidances;
	for (struct tg_admin *admin = tg_admin_at(ledger, 0);
	     admin < tg_admin_at(ledger, ledger->admins.high); admin++) {
		if (admin->cable && tg_detours_concern(ledger, admin) &&
		    tg_detours_is_asking(admin))
			tg_detours_judge(ledger, admin, world->verdict, world->now);
		if (admin->cable && tg_detours_concern(ledger, admin))
			tg_detours_tell(ledger, admin, &world->outcome, world->now);
	}
	return true;
}

/* As the worker, the router and the store do. Returns when there is more to do. */
static tg_time take_turn(struct world *world)
{
	struct tg_ledger *ledger = world->ledger;
	struct tg_work work;
	struct tg_smp smp;
	tg_time next;

	if (world->sweep_at && world->sweep_at <= world->now)
		world_sweep(world);
	if (world->store_at && world->store_at <= world->now)
		store(world);
	if (ledger->graph)
		tg_work_next(ledger, look, world, world->now, &work);
	if (tg_probes_step(&world->probes, ledger, world->now, &smp) && smp.kind)
		send_smp(world, &smp, false);
	if (tg_inspections_step(&world->inspections, ledger, look, world, world->now, &smp) &&
	    smp.kind)
		send_smp(world, &smp, true);
	if (ledger->undiscovered)
		ask_for_sweep(world);
	ledger->undiscovered = 0;
	ledger->owes_discovery = false;
	take_events(world);
	if (ledger->stored < ledger->revision && !world->store_at)
		world->store_at = world->now + world->disk_time;
	next = route(world) ? 0 : fly(world);
	next = MIN(next, MIN(world->sweep_at ?: TG_NEVER, world->store_at ?: TG_NEVER));
	next = MIN(next, ledger->graph ? tg_work_deadline(ledger) : TG_NEVER);
	next = MIN(next, tg_inspections_deadline(&world->inspections, ledger));
	return MIN(next, tg_probes_deadline(&world->probes, ledger));
}

void world_pass(struct world *world, tg_time span)
{
	const tg_time end = world->now + span;
	unsigned int turns_at_once = 0;

	for (tg_time next; (next = take_turn(world)) <= end;) {
		turns_at_once = next <= world->now ? turns_at_once + 1 : 0;
		g_assert_cmpuint(turns_at_once, <, 1000);
		world->now = MAX(world->now, next);
	}
	world->now = end;
}

void world_traps(struct world *world, struct tg_port_id at, unsigned int count)
{
	while (count-- && world->known[at.guid])
		tg_policy_observe(world->ledger,
				  &(struct tg_observation){ .at = at, .when = world->now });
}

bool world_order(struct world *world, struct tg_order order)
{
	char outcome[TG_DETAIL_SIZE];
	struct tg_port_snapshot snapshot;
	bool done;

	order.duration_text = "a while";
	look(world, order.port, &snapshot);
	done = tg_order_give(world->ledger, &order, &snapshot, world->now, outcome);
	take_events(world);
	return done;
}

struct tg_port_snapshot world_look(struct world *world, struct tg_port_id at)
{
	struct tg_port_snapshot snapshot;

	look(world, at, &snapshot);
	return snapshot;
}

struct tg_record world_record(struct world *world, struct tg_port_id at)
{
	const struct tg_cable *cable = tg_ledger_find_cable(world->ledger, at);
	struct tg_record record = { 0 };

	if (cable)
		tg_view_record(world->ledger, cable, tg_cable_side(cable, at), moment(world),
			       &record);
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
				 .disk_time = 5 * TG_MSEC,
				 .outcome = { .granted = true, .clear = true, .settled = true },
				 .rules = { .report_interval = 10 * TG_SEC,
					    .flap_window = 10 * TG_MINUTE,
					    .flap_quiet = 15 * TG_MINUTE,
					    .flap_count = 3,
					    .max_ber = 1e-12,
					    .actions = { TG_AVOID, TG_AVOID },
					    .max_disables = 10,
					    .babbling_port_policy = true,
					    .sweep_on_trap = true,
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
	while (!g_queue_is_empty(&world->flights))
		g_free(g_queue_pop_head(&world->flights));
	tg_ledger_free(world->ledger);
	g_free(world->file);
}
