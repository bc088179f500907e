// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A second host of the core: a subnet manager that sweeps the world, and routes it by minhop. */
#include "tests/unit/world.h"

#define needs_lock(sm, least) g_assert_cmpint(((const struct sm *)(sm))->lock, >=, least)
#define needs_no_lock(sm) g_assert_cmpint(((const struct sm *)(sm))->lock, ==, UNLOCKED)

static const struct tg_engine minhop = { "minhop",
					 .methods = { TG_METHOD_SHORTEST, TG_METHOD_SHORTEST },
					 .count = 2 };

static tg_time now(void *sm)
{
	return ((const struct sm *)sm)->world->now;
}

static struct tg_moment moment(void *sm)
{
	return (struct tg_moment){ now(sm), ((const struct sm *)sm)->lead };
}

static struct tg_sm_settings settings(void *sm)
{
	return ((const struct sm *)sm)->settings;
}

static void write_line(void *sm, const char *line)
{
	if (g_test_verbose())
		g_test_message("%.3f %s", (double)(now(sm) % TG_HOUR) / TG_SEC, line);
}

static uint32_t next_tid(void *sm)
{
	return ++((struct sm *)sm)->world->tid;
}

static void lock(void *sm, bool for_writing)
{
	needs_no_lock(sm);
	((struct sm *)sm)->lock = for_writing ? WRITE_LOCKED : READ_LOCKED;
}

static void unlock(void *sm)
{
	needs_lock(sm, READ_LOCKED);
	((struct sm *)sm)->lock = UNLOCKED;
}

static struct tg_port describe(const struct sm *sm, struct tg_port_id id)
{
	struct tg_port port = { .id = id,
				.type = is_switch(id.guid) ? TG_NODE_SWITCH : TG_NODE_HOST };

	if (sm->known[id.guid]) {
		port.node_guid = port.lid = id.guid;
		g_snprintf(port.name, sizeof(port.name), "node%u", (unsigned int)id.guid);
	}
	return port;
}

static void look(void *context, struct tg_port_id id, struct tg_port_snapshot *snapshot)
{
	const struct sm *sm = context;
	const struct sm_port *port;
	struct tg_port_id last;

	needs_lock(sm, READ_LOCKED);
	*snapshot = (struct tg_port_snapshot){ .port.id = id };
	if (id.guid >= NODES || id.number >= PORTS)
		return;
	port = &sm->ports[id.guid][id.number];
	last = sm->world->neighbors[id.guid][id.number];
	*snapshot = (struct tg_port_snapshot){ describe(sm, id), .disabled = port->disabled,
					       .port_state = port->state,
					       .linked = port->peer.guid &&
							 sm->settings.state == TG_SM_MASTER };
	if (last.guid &&
	    (port->peer.guid || tg_same_port(sm->world->neighbors[last.guid][last.number], id)))
		snapshot->peer = describe(sm, last);
}

static void add_port(const struct sm *sm, struct tg_topology *topology, struct tg_port_id id)
{
	const struct sm_port *port = &sm->ports[id.guid][id.number];
	const uint32_t at = tg_topology_find(topology, id.guid),
		       to = tg_topology_find(topology, port->peer.guid);
	const uint32_t channel = topology->switches[at].first + id.number;

	topology->addresses[id.guid] = (struct tg_destination){ .at = at };
	topology->channels[channel].cabled = port->peer.guid;
	topology->channels[channel].disabled = port->disabled;
	if (to != TG_NOWHERE) {
		tg_topology_link(topology, channel,
				 topology->switches[to].first + port->peer.number, 5);
	} else if (port->peer.guid) {
		topology->addresses[port->peer.guid] =
			(struct tg_destination){ at, id.number, true };
		topology->switches[at].hosts++;
		topology->switches[at].adapters++;
	}
}

static void add_links(const struct sm *sm, struct tg_topology *topology)
{
	TG_TAKE(&topology->arena, topology->links, NODES * PORTS);
	each_port (at) {
		const struct sm_port *port = &sm->ports[at.guid][at.number];

		if (port->peer.guid > at.guid && sm->known[port->peer.guid])
			topology->links[topology->link_count++] =
				(struct tg_found_link){ { at, port->peer },
							port->state == TG_PORT_ACTIVE,
							tg_training_decode(&port->info, true) };
	}
}

static struct tg_topology *copy_topology(void *context, enum tg_topology_extra extra)
{
	struct tg_topology *topology = tg_topology_new(NODES, NODES * PORTS, NODES);
	const struct sm *sm = context;

	needs_lock(sm, READ_LOCKED);
	if (extra == TG_WITH_NAMES || extra == TG_WITH_CABLES)
		TG_TAKE(&topology->arena, topology->nodes, NODES);
	if (extra == TG_WITH_CABLES)
		add_links(sm, topology);
	for (enum node node = LEAF0; node < NODES; node++) {
		if (sm->known[node] && is_switch(node))
			tg_topology_add_switch(topology,
					       &(struct tg_switch){ node, node, .ports = PORTS });
		if (sm->known[node] && topology->nodes)
			topology->nodes[topology->node_count++] =
				(struct tg_node){ describe(sm, AT(node, !is_switch(node))),
						  .last_port = is_switch(node) ? PORTS - 1 : 1 };
	}
	tg_topology_sort(topology);
	each_port (at)
		if (sm->known[at.guid] && is_switch(at.guid))
			add_port(sm, topology, at);
	topology->sm_lid = SM_HOST;
	topology->sm_switch = tg_topology_find(topology, LEAF0);
	topology->sm_port = 1;
	return topology;
}

static bool read_link(void *context, struct tg_port_id id, struct tg_link_end ends[2])
{
	const struct sm *sm = context;
	const struct tg_port_id ids[] = { id, sm->ports[id.guid][id.number].peer };

	needs_lock(sm, READ_LOCKED);
	for (unsigned int side = 0; side < 2; side++)
		ends[side] = (struct tg_link_end){ ids[side],
						   .info = world_port_info(sm->world, ids[side]) };
	return ids[1].guid;
}

static uint64_t m_key(void *sm, G_GNUC_UNUSED uint64_t guid)
{
	needs_lock(sm, READ_LOCKED);
	return 0;
}

static bool address(void *sm, struct tg_mad *mad)
{
	needs_lock(sm, READ_LOCKED);
	mad->lid = mad->guid;
	return ((const struct sm *)sm)->known[mad->guid];
}

static bool switch_info(void *sm, uint64_t guid, uint8_t *wanted)
{
	needs_lock(sm, READ_LOCKED);
	memset(wanted, 0, TG_SMP_DATA_SIZE);
	return ((const struct sm *)sm)->known[guid];
}

static bool send_mad(void *sm, const struct tg_mad *mad, uint32_t tid)
{
	needs_no_lock(sm);
	world_send(sm, mad, tid);
	return true;
}

static void sweep(void *context, enum tg_sweep kind)
{
	struct sm *sm = context;
	bool changed = kind == TG_SWEEP_HEAVY;

	needs_no_lock(sm);
	for (enum node node = LEAF0; is_switch(node); node++)
		changed |= sm->known[node] && sm->world->nodes[node].state_change;
	if (changed)
		sm_ask_for_sweep(sm);
}

static void read_status(void *sm, struct tg_status *status)
{
	status->sm_state = settings(sm).state;
}

/* It has no subscribers and no multicast groups, and finds its directed routes afresh. */
static void post_reports(void *sm, G_GNUC_UNUSED const struct tg_work *work)
{
	needs_no_lock(sm);
}

static void drop_reports(void *sm)
{
	needs_no_lock(sm);
}

static tg_time run_reports(void *sm)
{
	needs_no_lock(sm);
	return TG_NEVER;
}

static enum tg_groups_state groups(void *sm, G_GNUC_UNUSED unsigned int block)
{
	needs_lock(sm, WRITE_LOCKED);
	return TG_NO_MORE_GROUPS;
}

static void hand_over_trees(void *sm, G_GNUC_UNUSED bool wanted)
{
	needs_lock(sm, WRITE_LOCKED);
}

static void mend_routes(void *sm, G_GNUC_UNUSED const struct tg_paths *paths,
			G_GNUC_UNUSED uint8_t cost)
{
	needs_lock(sm, WRITE_LOCKED);
}

static void block_changed(void *sm, G_GNUC_UNUSED const struct tg_switch *sw,
			  G_GNUC_UNUSED uint32_t block)
{
	needs_lock(sm, WRITE_LOCKED);
}

static struct tg_lft lft(void *context, const struct tg_switch *sw, enum tg_lft_kind kind)
{
	struct sm *sm = context;

	needs_lock(sm, WRITE_LOCKED);
	return (struct tg_lft){ sm->tables[kind][sw->guid], sm->known[sw->guid] ? TG_BLOCK : 0 };
}

static bool has_same_switches(void *context, const struct tg_topology *topology)
{
	const struct sm *sm = context;

	for (enum node node = LEAF0; is_switch(node); node++)
		if (sm->known[node] != (tg_topology_find(topology, node) != TG_NOWHERE))
			return false;
	return true;
}

static const struct tg_sm_ops ops = {
	now,
	moment,
	settings,
	write_line,
	next_tid,
	lock,
	unlock,
	look,
	copy_topology,
	read_link,
	m_key,
	address,
	switch_info,
	send_mad,
	sweep,
	read_status,
	&(const struct tg_report_ops){ post_reports, drop_reports, .run = run_reports },
	&(const struct tg_table_ops){ lft, block_changed, has_same_switches, mend_routes, groups,
				      .hand_over_trees = hand_over_trees },
};

struct sm *sm_new(struct world *world, tg_time lead)
{
	struct sm *sm = g_new0(struct sm, 1);

	*sm = (struct sm){ world, .lead = lead,
			   .settings = {
				   TG_SM_DISCOVERING, { true, true, false }, .max_wire_smps = 4 } };
	sm->core = tg_core_new(&(struct tg_host){ &ops, sm, SM_HOST, "trapguard.max_ports=16",
						  .mad_timeout = TIME_OUT });
	sm->backend = tg_core_backend(sm->core);
	sm->ledger = sm->core->guarded.ledger;
	tg_ledger_configure(sm->ledger, &world->rules, world->now);
	return sm;
}

void sm_free(struct sm *sm)
{
	if (!sm)
		return;
	for (GList *each = sm->world->flights.head; each; each = each->next)
		if (((struct flight *)each->data)->sm == sm)
			((struct flight *)each->data)->sm = NULL;
	tg_core_free(sm->core);
	g_free(sm);
}

void sm_ask_for_sweep(struct sm *sm)
{
	if (sm->world->no_sweeps || sm->settings.state != TG_SM_MASTER)
		return;
	sm->again |= sm->step;
	sm->step_at = sm->step_at ?: sm->world->now + 100 * TG_MSEC;
}

static void note_port(struct sm *sm, struct tg_port_id at, bool set)
{
	const struct tg_port_info info = world_port_info(sm->world, at);
	struct sm_port *port = &sm->ports[at.guid][at.number];
	const struct tg_port_reading reading = { at,
						 now(sm),
						 tg_port_info_state(&info),
						 port->state,
						 tg_port_info_is_disabled(&info),
						 .set = set };

	port->state = reading.port_state;
	port->info = info;
	port->disabled = reading.disabled && sm->world->hears_128;
	if (sm->world->hears_128 && is_switch(at.guid) && reading.sm_state != reading.port_state &&
	    tg_core_wants_port_changes(sm->core))
		tg_core_port_changed(sm->core, &reading);
}

static void begin(struct sm *sm)
{
	sm->again = false;
	tg_core_sweep_stage(sm->core, TG_SWEEP_BEGUN, NULL);
}

static void discover(struct sm *sm)
{
	struct world *world = sm->world;
	const unsigned int reach = world_reach(world);
	unsigned int reset = 0;

	for (enum node node = LEAF0; node < NODES; node++) {
		sm->known[node] = reach >> node & 1;
		if (sm->known[node] && !world->nodes[node].configured && is_switch(node))
			tg_core_switch_reset(sm->core, node);
		reset |= (sm->known[node] && !world->nodes[node].configured) << node;
		if (!sm->known[node] || !world->nodes[node].configured)
			memset(sm->tables[TG_LFT_HELD][node], TG_NO_PORT, TG_BLOCK);
		world->nodes[node].configured |= sm->known[node];
		world->nodes[node].state_change &= !sm->known[node];
	}
	each_port (at) {
		const struct hardware_port *port = world_port(world, at);

		if (!sm->known[at.guid]) {
			sm->ports[at.guid][at.number] = (struct sm_port){ 0 };
			continue;
		}
		note_port(sm, at, false);
		sm->ports[at.guid][at.number].peer = port->up ? port->cable : AT(0, 0);
		if (port->up)
			world->neighbors[at.guid][at.number] = port->cable;
	}
	for (enum node node = SM_HOST; node < NODES; node++)
		if (reset >> node & 1 && world->hears_128 && tg_core_wants_port_changes(sm->core))
			tg_core_port_changed(
				sm->core,
				&(struct tg_port_reading){ AT(node, 1), now(sm), .reset = true });
	sm->settings.state = TG_SM_MASTER;
	tg_core_sweep_stage(sm->core, TG_SWEEP_DISCOVERED, NULL);
}

/* Of the ports with the fewest hops, each LID takes its turn. */
static void route_to(struct sm *sm, enum node lid)
{
	uint8_t hops[NODES];

	memset(hops, TG_FAR, sizeof(hops));
	hops[lid] = 0;
	for (unsigned int far = 0; far < NODES; far++)
		each_port (at) {
			const uint64_t peer = sm->ports[at.guid][at.number].peer.guid;

			if (hops[at.guid] == far && is_switch(peer) && hops[peer] == TG_FAR)
				hops[peer] = far + 1;
		}
	for (enum node node = LEAF0; is_switch(node); node++) {
		uint8_t exits[PORTS] = { node == lid ? 0 : TG_NO_PORT };
		unsigned int count = 0;

		for (unsigned int number = 1; number < PORTS; number++)
			if (hops[sm->ports[node][number].peer.guid] + 1 == hops[node])
				exits[count++] = number;
		sm->tables[TG_LFT_NEW][node][lid] = exits[count ? lid % count : 0];
	}
}

static bool run_minhop(void *context, G_GNUC_UNUSED const struct tg_topology *topology,
		       G_GNUC_UNUSED const uint8_t *marks)
{
	struct sm *sm = context;

	memset(sm->tables[TG_LFT_NEW], TG_NO_PORT, sizeof(sm->tables[TG_LFT_NEW]));
	for (enum node lid = LEAF0; lid < NODES; lid++)
		if (sm->known[lid])
			route_to(sm, lid);
	return true;
}

static void route(struct sm *sm)
{
	lock(sm, true);
	tg_core_route(sm->core, &minhop, run_minhop, sm);
	unlock(sm);
}

/* No packet outlives its time-out by long enough to land on top of these. */
static void send_tables(struct sm *sm)
{
	const unsigned int reach = world_reach(sm->world);

	for (GList *each = sm->world->flights.head; each; each = each->next) {
		struct flight *flight = each->data;

		if (flight->mad.attribute == TG_LINEAR_TABLE &&
		    flight->sent_at + TIME_OUT <= now(sm))
			flight->lands_at = 0, flight->sm = NULL;
	}
	for (enum node node = LEAF0; is_switch(node); node++) {
		if (!sm->known[node] ||
		    !memcmp(sm->tables[TG_LFT_HELD][node], sm->tables[TG_LFT_NEW][node], TG_BLOCK))
			continue;
		memset(sm->tables[TG_LFT_HELD][node], 0, TG_BLOCK);
		if (reach >> node & 1) {
			memcpy(sm->world->nodes[node].table, sm->tables[TG_LFT_NEW][node],
			       TG_BLOCK);
			memcpy(sm->tables[TG_LFT_HELD][node], sm->tables[TG_LFT_NEW][node],
			       TG_BLOCK);
		}
	}
	tg_core_sweep_stage(sm->core, TG_SWEEP_ROUTED, &minhop);
}

static void activate(struct sm *sm)
{
	each_port (at) {
		struct hardware_port *port = world_port(sm->world, at);
		const struct tg_port_id peer = sm->ports[at.guid][at.number].peer;

		if (!peer.guid || !port->up || port->active || !tg_same_port(port->cable, peer) ||
		    sm->ports[at.guid][at.number].state == TG_PORT_ACTIVE)
			continue;
		port->active = true;
		note_port(sm, at, true);
	}
	sm->world->sweeps++;
	sm->settings.leaving_standby = false;
	tg_core_sweep_stage(sm->core, TG_SWEEP_ENDED, &minhop);
}

void sm_step(struct sm *sm)
{
	static void (*const steps[])(struct sm * sm) = { begin, discover, route, send_tables,
							 activate };
	GRand *faults = sm->world->faults;

	steps[sm->step](sm);
	sm->step = (sm->step + 1) % G_N_ELEMENTS(steps);
	sm->step_at =
		sm->step ? now(sm) + (faults ? g_rand_int_range(faults, 0, 8) * TG_MSEC : 0) : 0;
	if (!sm->step && sm->again)
		sm_ask_for_sweep(sm);
}

void world_sweep(struct world *world)
{
	do
		sm_step(world->sm);
	while (world->sm->step);
}
