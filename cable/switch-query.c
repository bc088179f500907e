// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Trap 128 names a switch and no port, so all its ports are read. OpenSM gets the trap and sweeps,
 * unless the switch has a damped cable or OpenSM would ignore it. Then the sweep is ours to ask
 * for. It is skipped, and PortStateChange is cleared, only if it would change nothing but damped
 * links that OpenSM has in its topology, that routing can spare, and that still have their peers.
 */
#include "cable/queries.h"

#include <glib.h>

#include "cable/detect/flapping.h"
#include "cable/guards.h"
#include "cable/health.h"
#include "cable/switches.h"

/* OpenSM's own limit. */
#define HEEDED_TRAPS 10
#define TRAP_GAP (5 * TG_SEC)

#define MOST_ATTEMPTS 3
#define AFTER_SAMPLE (100 * TG_MSEC) /* left to the detours */
#define ROUTING_POLL (100 * TG_MSEC)
#define ROUTING_TIMEOUT (30 * TG_SEC)

enum step {
	NODE, /* NodeInfo, to know that it is the right switch */
	SAMPLE, /* only the ports to failing switches; the rest comes later */
	SWITCH, /* SwitchInfo, if the sweep is ours to ask for */
	PORTS,
	PORT_0, /* whose LID shows that the switch was not reset */
	CLEAR, /* PortStateChange, so that no light sweep turns heavy */
	PORTS_AGAIN, /* for what has changed before the bit was cleared */
	PEER, /* NodeInfo, over each damped link that is up */
	LAST_PORT, /* that link's own port, if its peer is silent */
};

struct step_context {
	struct tg_ledger *ledger;
	struct tg_switch_query *query;
	struct tg_mad *mad; /* the answer, which then becomes the next SMP */
	tg_time now;
};

static const struct tg_port_info *info_in(const struct step_context *step)
{
	return (const struct tg_port_info *)step->mad->answer;
}

static bool has_damped(const struct tg_ledger *ledger, uint64_t guid)
{
	TG_EACH_HEALTH (ledger, guid, health)
		if (tg_health_is_damped(ledger, health->cable))
			return true;
	return false;
}

enum tg_trap_128 tg_ledger_observe_trap_128(struct tg_ledger *ledger, uint64_t guid, tg_time now)
{
	struct tg_switch_record *record =
		tg_reach_ports(ledger->reach, guid) && !ledger->sm.foreign ?
			tg_switch_get(ledger, guid, now) :
			NULL;
	bool heeded;

	if (ledger->sm.foreign)
		tg_counter_queries_of_switch(ledger, guid);
	if (!record)
		return TG_128_PASS;
	record->run =
		tg_since(now, record->trap_at) < TRAP_GAP ? MIN(record->run, HEEDED_TRAPS) + 1 : 1;
	record->trap_at = now;
	record->attempts = 0;
	record->undecided_since = 0;
	heeded = record->run <= HEEDED_TRAPS;
	tg_switch_query_at(ledger, record, now);
	if (ledger->rules.observe || ledger->sm.sweep_off || (heeded && !has_damped(ledger, guid)))
		return TG_128_PASS;
	record->intercepted = true;
	return heeded ? TG_128_REPORT : TG_128_REPRESS;
}

static void finish(const struct step_context *step)
{
	struct tg_switch_record *record = step->query->record;

	record->busy = false;
	if (record->again)
		tg_switch_query_at(step->ledger, record, step->now);
	record->again = false;
	step->query->record = NULL;
}

/* By the time of the trap, so that one sweep serves the switches at both ends. */
static void want_discovery(const struct step_context *step)
{
	if (step->query->intercepted)
		step->ledger->sweep.after =
			tg_later(step->ledger->sweep.after, step->query->record->trap_at);
}

/* When in doubt, sweep. Once PortStateChange may be cleared, no light sweep would. */
static void sweep(const struct step_context *step)
{
	want_discovery(step);
	if (step->query->step >= CLEAR)
		tg_ledger_require_sweep(step->ledger, step->now);
	step->query->record->undecided_since = 0;
	finish(step);
}

/* Another switch may have shown by now that the way was down. */
static void fail(const struct step_context *step)
{
	struct tg_switch_query *query = step->query;
	struct tg_switch_record *record = query->record;
	const struct tg_path *path = &query->path;

	if (++record->attempts >= MOST_ATTEMPTS || query->step >= CLEAR) {
		record->attempts = 0;
		sweep(step);
		return;
	}
	if (path->length)
		tg_reach_demote(step->ledger->reach, path->hops[path->length - 1], TG_LINK_SUSPECT);
	record->intercepted |= query->intercepted;
	record->again = true;
	finish(step);
}

enum need {
	SPARE,
	UNDECIDED,
	NEEDED,
};

/* The next damped link that OpenSM has and that is not Active, after port `*number`; or NULL. */
static struct tg_health *next_idle(const struct step_context *step, uint64_t guid,
				   unsigned int *number)
{
	struct tg_port_snapshot snapshot;

	for (struct tg_health *health;
	     (health = tg_switch_next_health(step->ledger, guid, number));) {
		if (!tg_health_is_damped(step->ledger, health->cable) ||
		    health->port_state == TG_PORT_ACTIVE)
			continue;
		tg_ledger_look(step->ledger, (struct tg_port_id){ guid, *number }, &snapshot);
		if (snapshot.linked)
			return health;
	}
	return NULL;
}

/* Of those links, the worst. */
static enum need need_of(const struct step_context *step, uint64_t guid)
{
	enum need worst = SPARE;
	unsigned int number = 0;

	for (const struct tg_health *health; (health = next_idle(step, guid, &number));) {
		const struct tg_admin *admin = health->cable->admin;

		if (!admin || admin->routes.spare == TG_SPARE_UNKNOWN)
			worst = MAX(worst, UNDECIDED);
		else if (admin->routes.spare == TG_NOT_SPARE)
			worst = NEEDED;
	}
	return worst;
}

static bool is_waiting(const struct step_context *step, const struct tg_switch_record *record)
{
	return record->undecided_since &&
	       tg_since(step->now, record->undecided_since) < ROUTING_TIMEOUT &&
	       need_of(step, record->id.guid) == UNDECIDED;
}

static void begin(const struct step_context *step)
{
	struct tg_ledger *ledger = step->ledger;
	const uint32_t slot = tg_heap_top(&ledger->switch_timers)->slot;
	struct tg_switch_record *record = tg_switch_at(ledger, slot);
	struct tg_switch_query *query = step->query;

	tg_heap_remove(&ledger->switch_timers, slot);
	if (is_waiting(step, record)) {
		tg_switch_query_at(ledger, record, tg_after(step->now, ROUTING_POLL));
		return;
	}
	*query =
		(struct tg_switch_query){ .record = record,
					  .intercepted = record->intercepted,
					  .ports = tg_reach_ports(ledger->reach, record->id.guid) };
	record->busy = true;
	record->intercepted = false;
	if (query->ports < 2 || !tg_guards_path(ledger, record->id.guid, &query->path))
		sweep(step);
}

/* A port that has just become Active may be ahead of OpenSM's topology. */
static bool is_as_sm_has_it(const struct tg_port_reading *reading)
{
	return reading->port_state == TG_PORT_ACTIVE ?
		       reading->sm_state >= TG_PORT_INIT :
		       reading->port_state == TG_PORT_DOWN && reading->sm_state == TG_PORT_DOWN;
}

/* One that OpenSM last found down is not, as the engine has yet to route with it. */
static bool is_known_damped_link(const struct step_context *step,
				 const struct tg_port_reading *reading,
				 const struct tg_port_snapshot *snapshot)
{
	const struct tg_cable *cable = tg_ledger_find_cable(step->ledger, reading->at);

	return cable && tg_health_is_damped(step->ledger, cable) && snapshot->linked &&
	       reading->sm_state >= TG_PORT_INIT && !reading->disabled;
}

static void read_port(const struct step_context *step)
{
	struct tg_switch_query *query = step->query;
	const struct tg_port_info *info = info_in(step);
	const struct tg_port_reading reading = { .at = { query->record->id.guid, query->number++ },
						 .when = query->sent_at,
						 .port_state = tg_port_info_state(info),
						 .sm_state = query->sm_state,
						 .disabled = tg_port_info_is_disabled(info),
						 .queried = true };
	struct tg_port_snapshot snapshot;

	tg_ledger_observe_port(step->ledger, &reading, step->now);
	tg_ledger_look(step->ledger, reading.at, &snapshot);
	if (is_as_sm_has_it(&reading) || is_known_damped_link(step, &reading, &snapshot))
		return;
	/* At once, and not after the other ports. */
	want_discovery(step);
	query->changed = true;
}

/* Something has changed since we last cleared the bit, and only one link can have hidden it. */
static void infer_loss(const struct step_context *step)
{
	const struct tg_switch_record *record = step->query->record;
	struct tg_health *found = NULL;
	unsigned int count = 0;

	TG_EACH_HEALTH (step->ledger, record->id.guid, health) {
		count += 2 * (health->changed_at >= record->cleared_at);
		if (health->port_state == TG_PORT_INIT &&
		    tg_health_is_damped(step->ledger, health->cable)) {
			found = health;
			count++;
		}
	}
	if (found && count == 1 && step->query->state_change && !step->query->changed)
		tg_flaps_infer(step->ledger, found, record->id.guid, step->query->sent_at);
}

static void put_off(const struct step_context *step)
{
	struct tg_switch_record *record = step->query->record;

	record->undecided_since = record->undecided_since ?: step->now;
	record->intercepted = record->again = true;
	finish(step);
}

/* Another cable may have been plugged in, so each link that is up is asked who is at its end. */
static void check_next_peer(const struct step_context *step)
{
	struct tg_switch_query *query = step->query;
	const struct tg_health *health;

	do
		health = next_idle(step, query->record->id.guid, &query->number);
	while (health && health->port_state == TG_PORT_DOWN);
	query->step = PEER;
	if (!health)
		finish(step);
}

static void read_peer(const struct step_context *step)
{
	const struct tg_cable *cable;
	struct tg_switch_query *query = step->query;
	struct tg_port_snapshot snapshot;

	tg_ledger_look(step->ledger, (struct tg_port_id){ query->record->id.guid, query->number },
		       &snapshot);
	cable = tg_ledger_find_cable(step->ledger, snapshot.port.id);
	if (!tg_mad_is_answered(step->mad)) {
		query->step = LAST_PORT;
	} else if (tg_same_port(snapshot.peer.id, tg_node_info_port(step->mad->answer))) {
		if (cable && cable->health)
			tg_flaps_confirm_peer(step->ledger, cable->health, step->now);
		check_next_peer(step);
	} else {
		sweep(step);
	}
}

static void skip_sweep(const struct step_context *step)
{
	struct tg_switch_query *query = step->query;
	const struct tg_switch_record *record = query->record;
	unsigned int number = 0;

	for (struct tg_health *health; (health = next_idle(step, record->id.guid, &number));)
		tg_flaps_skip_sweep(step->ledger, health, record->trap_at);
	query->number = 0;
	if (query->step == PORT_0 && query->state_change)
		query->step = CLEAR;
	else
		check_next_peer(step);
}

static void conclude(const struct step_context *step)
{
	struct tg_switch_query *query = step->query;
	struct tg_switch_record *record = query->record;
	const enum need need = need_of(step, record->id.guid);
	const struct tg_rules *rules = &step->ledger->rules;

	record->attempts = 0;
	if (query->changed && query->step == PORT_0)
		query->intercepted = false; /* that sweep has been asked for */
	if (!query->intercepted || query->changed || need == NEEDED || rules->observe ||
	    step->ledger->sm.sweep_off ||
	    (need == UNDECIDED && record->undecided_since && !is_waiting(step, record)))
		sweep(step);
	else if (need == UNDECIDED)
		put_off(step);
	else
		skip_sweep(step);
	if (need == SPARE)
		record->undecided_since = 0;
}

static void read_port_0(const struct step_context *step)
{
	struct tg_switch_query *query = step->query;
	const uint64_t guid = query->record->id.guid;

	if (tg_port_info_is_unconfigured(info_in(step))) {
		tg_flaps_reset(step->ledger, guid, step->now);
		sweep(step);
		return;
	}
	infer_loss(step);
	tg_flaps_confirm_no_reset(step->ledger, guid, query->sent_at, step->now);
	conclude(step);
}

/* Moves on to the next port whose link leads to a switch that has just lost another, if any. */
static bool find_sample(const struct step_context *step)
{
	struct tg_switch_query *query = step->query;

	for (; query->number < query->ports; query->number++) {
		const struct tg_port_id port = { query->record->id.guid, query->number };
		const uint64_t guid = tg_reach_peer(step->ledger->reach, port);

		if (guid && tg_switch_is_failing(tg_switch_find(step->ledger, guid), step->now))
			return true;
	}
	return false;
}

/* All the neighbors of a dead switch send traps, and routes leave it only once each is read. */
static void read_node(const struct step_context *step)
{
	struct tg_switch_query *query = step->query;
	struct tg_switch_record *record = query->record;

	query->number = 1;
	if (tg_since(step->now, record->sampled_at) >= TG_FAILING_TIME && find_sample(step)) {
		record->sampled_at = step->now;
		query->step = SAMPLE;
		return;
	}
	query->number = 1;
	query->step = query->intercepted ? SWITCH : PORTS;
}

static void read_sample(const struct step_context *step)
{
	struct tg_switch_query *query = step->query;
	struct tg_switch_record *record = query->record;

	read_port(step);
	if (find_sample(step))
		return;
	record->intercepted |= query->intercepted;
	finish(step);
	tg_switch_query_at(step->ledger, record,
			   query->changed ? tg_after(step->now, AFTER_SAMPLE) : step->now);
}

static void take_answer(const struct step_context *step)
{
	struct tg_switch_query *query = step->query;

	switch (query->step) {
	case NODE:
		read_node(step);
		break;
	case SAMPLE:
		read_sample(step);
		break;
	case SWITCH:
		query->state_change = tg_switch_info_has_change(step->mad->answer);
		query->step++;
		break;
	case PORT_0:
		read_port_0(step);
		break;
	case CLEAR:
		query->record->cleared_at = query->sent_at;
		query->number = 1;
		query->step++;
		break;
	case LAST_PORT: /* a link that has gone again will send another trap */
		if (tg_port_info_is_up(info_in(step)))
			sweep(step);
		else
			check_next_peer(step);
		break;
	default:
		read_port(step);
		if (query->number == query->ports && query->step == PORTS)
			query->step++;
		else if (query->number == query->ports)
			conclude(step);
	}
}

static void advance(const struct step_context *step)
{
	struct tg_switch_query *query = step->query;

	if (!step->ledger->reach)
		finish(step);
	else if (query->step == PEER)
		read_peer(step);
	else if (!tg_mad_is_answered(step->mad) ||
		 (query->step == NODE &&
		  tg_node_info_port(step->mad->answer).guid != query->record->id.guid))
		fail(step);
	else
		take_answer(step);
}

/* Returns whether the query goes on. */
static bool make_mad(const struct step_context *step)
{
	struct tg_switch_query *query = step->query;
	const bool of_port =
		query->step == SAMPLE || query->step == PORTS || query->step >= PORTS_AGAIN;
	uint16_t attribute =
		query->step == NODE || query->step == PEER ? TG_NODE_INFO : TG_PORT_INFO;
	struct tg_port_snapshot snapshot = { 0 };
	struct tg_route route;

	if (!query->record)
		return false;
	route = tg_path_route(&query->path, query->path.length);
	snapshot.port.id =
		(struct tg_port_id){ query->record->id.guid, of_port ? query->number : 0 };
	if (of_port)
		tg_ledger_look(step->ledger, snapshot.port.id, &snapshot);
	if (query->step == PEER && route.length < TG_MOST_HOPS) {
		route.ports[route.length++] = query->number;
		snapshot.port.id = snapshot.peer.id;
	}
	if (query->step == SWITCH || query->step == CLEAR)
		attribute = TG_SWITCH_INFO;
	tg_reach_address(step->ledger->reach, route, snapshot.port.id, attribute, step->mad);
	if (query->step == CLEAR) {
		step->mad->method = TG_SET;
		tg_switch_info_clear_change(step->mad->data);
	}
	query->sent_at = step->now;
	query->sm_state = snapshot.port_state;
	return true;
}

static unsigned int first_idle(const struct tg_ledger *ledger)
{
	unsigned int index = 0;

	while (index < TG_SWITCH_WINDOW && ledger->switch_queries[index].record)
		index++;
	return index;
}

tg_time tg_switch_queries_deadline(const struct tg_ledger *ledger)
{
	const struct tg_heap_entry *timer = tg_heap_top(&ledger->switch_timers);

	return timer && ledger->reach && first_idle(ledger) < TG_SWITCH_WINDOW ? timer->key :
										 TG_NEVER;
}

bool tg_switch_query_begin(struct tg_ledger *ledger, tg_time now, struct tg_mad *mad)
{
	const struct step_context step = { ledger, ledger->switch_queries + first_idle(ledger), mad,
					   now };

	*mad = (struct tg_mad){ TG_SWITCH_QUEUE, .tag = first_idle(ledger) };
	begin(&step);
	return make_mad(&step);
}

bool tg_switch_query_answer(struct tg_ledger *ledger, struct tg_mad *mad, tg_time now)
{
	const struct step_context step = { ledger, &ledger->switch_queries[mad->tag], mad, now };

	advance(&step);
	return make_mad(&step);
}
