// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/switch-query.h"

#include <glib.h>

#include "cable/guards.h"
#include "cable/health.h"
#include "cable/switches.h"

/* OpenSM's own limit. */
#define HEEDED_TRAPS 10
#define TRAP_GAP (5 * TG_SEC)

#define MOST_ATTEMPTS 3
#define AFTER_SAMPLE (100 * TG_MSEC) /* left to the detours */
#define ROUTING_POLL (100 * TG_MSEC)
#define ROUTING_PATIENCE (30 * TG_SEC)

/* Of SwitchInfo. */
#define AT_STATE_CHANGE 11
#define STATE_CHANGE 0x04

struct step_context {
	struct tg_ledger *ledger;
	struct tg_inspection *inspection;
	tg_look_fn *look;
	void *context;
	tg_time now;
};

static bool has_damped(const struct tg_ledger *ledger, uint64_t guid)
{
	TG_EACH_HEALTH (ledger, guid, health)
		if (tg_health_is_damped(ledger, health->cable))
			return true;
	return false;
}

enum tg_trap_128 tg_inspection_trap(struct tg_ledger *ledger, uint64_t guid, tg_time now)
{
	struct tg_switch_record *record =
		tg_graph_ports(ledger->graph, guid) ? tg_switch_get(ledger, guid, now) : NULL;
	bool heeded;

	if (!record)
		return TG_128_PASS;
	record->run =
		tg_since(now, record->trap_at) < TRAP_GAP ? MIN(record->run, HEEDED_TRAPS) + 1 : 1;
	record->trap_at = now;
	record->attempts = 0;
	record->undecided_since = 0;
	heeded = record->run <= HEEDED_TRAPS;
	tg_switch_inspect(ledger, record, now);
	if (ledger->rules.observe || ledger->rules.sweep_off ||
	    (heeded && !has_damped(ledger, guid)))
		return TG_128_PASS;
	record->taken = true;
	return heeded ? TG_128_REPORT : TG_128_REPRESS;
}

static void finish(const struct step_context *step)
{
	struct tg_switch_record *record = step->inspection->record;

	record->busy = false;
	if (record->again)
		tg_switch_inspect(step->ledger, record, step->now);
	record->again = false;
	step->inspection->record = NULL;
}

/* By the time of the trap, so that one sweep serves the switches at both ends. */
static void want_discovery(const struct step_context *step)
{
	if (step->inspection->taken)
		step->ledger->undiscovered =
			tg_later(step->ledger->undiscovered, step->inspection->record->trap_at);
}

/* When in doubt, sweep. Once PortStateChange may be cleared, no light sweep would. */
static void sweep(const struct step_context *step)
{
	want_discovery(step);
	if (step->inspection->step >= TG_INSPECT_CLEAR)
		tg_ledger_owe_discovery(step->ledger, step->now);
	step->inspection->record->undecided_since = 0;
	finish(step);
}

/* Another switch may have shown by now that the way was down. */
static void fail(const struct step_context *step)
{
	struct tg_inspection *inspection = step->inspection;
	struct tg_switch_record *record = inspection->record;
	const struct tg_path *path = &inspection->path;

	if (++record->attempts >= MOST_ATTEMPTS || inspection->step >= TG_INSPECT_CLEAR) {
		record->attempts = 0;
		sweep(step);
		return;
	}
	if (path->length && step->ledger->graph &&
	    tg_graph_demote(step->ledger->graph, path->hops[path->length - 1], TG_LINK_SUSPECT))
		step->ledger->spanned = false;
	record->taken |= inspection->taken;
	record->again = true;
	finish(step);
}

enum appraisal {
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
		step->look(step->context, (struct tg_port_id){ guid, *number }, &snapshot);
		if (snapshot.linked)
			return health;
	}
	return NULL;
}

/* Of those links, the worst. */
static enum appraisal appraise(const struct step_context *step, uint64_t guid)
{
	enum appraisal worst = SPARE;
	unsigned int number = 0;

	for (const struct tg_health *health; (health = next_idle(step, guid, &number));) {
		const struct tg_admin *admin = health->cable->admin;

		if (!admin || !admin->routes.appraised)
			worst = MAX(worst, UNDECIDED);
		else if (!admin->routes.spare)
			worst = NEEDED;
	}
	return worst;
}

static bool is_waiting(const struct step_context *step, const struct tg_switch_record *record)
{
	return record->undecided_since &&
	       tg_since(step->now, record->undecided_since) < ROUTING_PATIENCE &&
	       appraise(step, record->id.guid) == UNDECIDED;
}

static void begin(const struct step_context *step)
{
	struct tg_ledger *ledger = step->ledger;
	const uint32_t slot = tg_heap_top(&ledger->inspections)->slot;
	struct tg_switch_record *record = tg_switch_at(ledger, slot);
	struct tg_inspection *inspection = step->inspection;

	tg_heap_remove(&ledger->inspections, slot);
	if (is_waiting(step, record)) {
		tg_switch_inspect(ledger, record, tg_after(step->now, ROUTING_POLL));
		return;
	}
	*inspection =
		(struct tg_inspection){ .record = record,
					.taken = record->taken,
					.ports = tg_graph_ports(ledger->graph, record->id.guid) };
	record->busy = true;
	record->taken = false;
	if (inspection->ports < 2 || !tg_guards_path(ledger, record->id.guid, &inspection->path))
		sweep(step);
}

/* A port that has just become Active may be ahead of OpenSM's picture. */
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
	struct tg_inspection *inspection = step->inspection;
	const struct tg_port_info *info = &inspection->answer.info;
	const struct tg_port_reading reading = { .at = { inspection->record->id.guid,
							 inspection->number++ },
						 .when = inspection->sent_at,
						 .port_state = tg_port_info_state(info),
						 .sm_state = inspection->sm_state,
						 .disabled = tg_port_info_is_disabled(info),
						 .inspected = true };
	struct tg_port_snapshot snapshot;

	step->look(step->context, reading.at, &snapshot);
	tg_flaps_observe(step->ledger, &reading, &snapshot, step->now);
	if (is_as_sm_has_it(&reading) || is_known_damped_link(step, &reading, &snapshot))
		return;
	/* At once, and not after the other ports. */
	want_discovery(step);
	inspection->changed = true;
}

/* Something has changed since we last cleared the bit, and only one link can have hidden it. */
static void infer_loss(const struct step_context *step)
{
	const struct tg_switch_record *record = step->inspection->record;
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
	if (found && count == 1 && step->inspection->state_change && !step->inspection->changed)
		tg_flaps_infer(step->ledger, found, record->id.guid, step->inspection->sent_at);
}

static void put_off(const struct step_context *step)
{
	struct tg_switch_record *record = step->inspection->record;

	record->undecided_since = record->undecided_since ?: step->now;
	record->taken = record->again = true;
	finish(step);
}

/* Another cable may have been plugged in, so each link that is up is asked who is at its end. */
static void check_next_peer(const struct step_context *step)
{
	struct tg_inspection *inspection = step->inspection;
	const struct tg_health *health;

	do
		health = next_idle(step, inspection->record->id.guid, &inspection->number);
	while (health && health->port_state == TG_PORT_DOWN);
	inspection->step = TG_INSPECT_PEER;
	if (!health)
		finish(step);
}

static void read_peer(const struct step_context *step)
{
	struct tg_inspection *inspection = step->inspection;
	const struct tg_answer *answer = &inspection->answer;
	struct tg_port_snapshot snapshot;

	step->look(step->context,
		   (struct tg_port_id){ inspection->record->id.guid, inspection->number },
		   &snapshot);
	if (!answer->good)
		inspection->step = TG_INSPECT_LAST_PORT;
	else if (tg_same_port(snapshot.peer.id,
			      (struct tg_port_id){ answer->port_guid, answer->local_port }))
		check_next_peer(step);
	else
		sweep(step);
}

static void skip_sweep(const struct step_context *step)
{
	struct tg_inspection *inspection = step->inspection;
	const struct tg_switch_record *record = inspection->record;
	unsigned int number = 0;

	for (struct tg_health *health; (health = next_idle(step, record->id.guid, &number));)
		tg_flaps_skip_sweep(step->ledger, health, record->trap_at);
	inspection->number = 0;
	if (inspection->step == TG_INSPECT_PORT_0 && inspection->state_change)
		inspection->step = TG_INSPECT_CLEAR;
	else
		check_next_peer(step);
}

static void conclude(const struct step_context *step)
{
	struct tg_inspection *inspection = step->inspection;
	struct tg_switch_record *record = inspection->record;
	const enum appraisal appraisal = appraise(step, record->id.guid);
	const struct tg_rules *rules = &step->ledger->rules;

	record->attempts = 0;
	if (inspection->changed && inspection->step == TG_INSPECT_PORT_0)
		inspection->taken = false; /* that sweep has been asked for */
	if (!inspection->taken || inspection->changed || appraisal == NEEDED || rules->observe ||
	    rules->sweep_off ||
	    (appraisal == UNDECIDED && record->undecided_since && !is_waiting(step, record)))
		sweep(step);
	else if (appraisal == UNDECIDED)
		put_off(step);
	else
		skip_sweep(step);
	if (appraisal == SPARE)
		record->undecided_since = 0;
}

static void read_port_0(const struct step_context *step)
{
	struct tg_inspection *inspection = step->inspection;
	const uint64_t guid = inspection->record->id.guid;

	if (tg_port_info_is_unconfigured(&inspection->answer.info)) {
		tg_flaps_reset(step->ledger, guid, step->now);
		sweep(step);
		return;
	}
	infer_loss(step);
	inspection->answered =
		tg_flaps_confirm_no_reset(step->ledger, guid, inspection->sent_at, step->now);
	if (!inspection->answered)
		conclude(step);
}

/* Moves on to the next port whose link leads to a switch that has just lost another, if any. */
static bool find_sample(const struct step_context *step)
{
	struct tg_inspection *inspection = step->inspection;

	for (; inspection->number < inspection->ports; inspection->number++) {
		const struct tg_port_id port = { inspection->record->id.guid, inspection->number };
		const uint64_t guid = tg_graph_peer(step->ledger->graph, port);

		if (guid && tg_switch_is_failing(tg_switch_find(step->ledger, guid), step->now))
			return true;
	}
	return false;
}

/* All the neighbors of a dead switch send traps, and routes leave it only once each is read. */
static void read_node(const struct step_context *step)
{
	struct tg_inspection *inspection = step->inspection;
	struct tg_switch_record *record = inspection->record;

	inspection->number = 1;
	if (tg_since(step->now, record->sampled_at) >= TG_FAILING_TIME && find_sample(step)) {
		record->sampled_at = step->now;
		inspection->step = TG_INSPECT_SAMPLE;
		return;
	}
	inspection->number = 1;
	inspection->step = inspection->taken ? TG_INSPECT_SWITCH : TG_INSPECT_PORTS;
}

static void read_sample(const struct step_context *step)
{
	struct tg_inspection *inspection = step->inspection;
	struct tg_switch_record *record = inspection->record;

	read_port(step);
	if (find_sample(step))
		return;
	record->taken |= inspection->taken;
	finish(step);
	tg_switch_inspect(step->ledger, record,
			  inspection->changed ? tg_after(step->now, AFTER_SAMPLE) : step->now);
}

static void take_answer(const struct step_context *step)
{
	struct tg_inspection *inspection = step->inspection;

	switch (inspection->step) {
	case TG_INSPECT_NODE:
		read_node(step);
		break;
	case TG_INSPECT_SAMPLE:
		read_sample(step);
		break;
	case TG_INSPECT_SWITCH:
		inspection->state_change =
			inspection->answer.info.bytes[AT_STATE_CHANGE] & STATE_CHANGE;
		inspection->step++;
		break;
	case TG_INSPECT_PORT_0:
		read_port_0(step);
		break;
	case TG_INSPECT_CLEAR:
		inspection->record->cleared_at = inspection->sent_at;
		inspection->number = 1;
		inspection->step++;
		break;
	case TG_INSPECT_LAST_PORT: /* a link that has gone again will send another trap */
		if (tg_port_info_is_up(&inspection->answer.info))
			sweep(step);
		else
			check_next_peer(step);
		break;
	default:
		read_port(step);
		if (inspection->number == inspection->ports && inspection->step == TG_INSPECT_PORTS)
			inspection->step++;
		else if (inspection->number == inspection->ports)
			conclude(step);
	}
}

static void advance(const struct step_context *step)
{
	struct tg_inspection *inspection = step->inspection;

	inspection->answered = false;
	if (!step->ledger->graph)
		finish(step);
	else if (inspection->step == TG_INSPECT_PEER)
		read_peer(step);
	else if (!inspection->answer.good ||
		 (inspection->step == TG_INSPECT_NODE &&
		  inspection->answer.port_guid != inspection->record->id.guid))
		fail(step);
	else
		take_answer(step);
}

static void make_smp(const struct step_context *step, struct tg_smp *smp)
{
	static const enum tg_smp_kind kinds[] = {
		[TG_INSPECT_NODE] = TG_GET_NODE_INFO,
		[TG_INSPECT_SAMPLE] = TG_GET_PORT_INFO,
		[TG_INSPECT_SWITCH] = TG_GET_SWITCH_INFO,
		[TG_INSPECT_PORTS] = TG_GET_PORT_INFO,
		[TG_INSPECT_PORT_0] = TG_GET_PORT_INFO,
		[TG_INSPECT_CLEAR] = TG_CLEAR_STATE_CHANGE,
		[TG_INSPECT_PORTS_AGAIN] = TG_GET_PORT_INFO,
		[TG_INSPECT_PEER] = TG_GET_NODE_INFO,
		[TG_INSPECT_LAST_PORT] = TG_GET_PORT_INFO,
	};
	struct tg_inspection *inspection = step->inspection;
	struct tg_port_snapshot snapshot;

	if (!inspection->record || inspection->answered)
		return;
	smp->kind = kinds[inspection->step];
	smp->port = inspection->record->id;
	tg_smp_route(smp, &inspection->path, inspection->path.length);
	inspection->sent_at = step->now;
	if (inspection->step != TG_INSPECT_SAMPLE && inspection->step != TG_INSPECT_PORTS &&
	    inspection->step < TG_INSPECT_PORTS_AGAIN)
		return;
	smp->port.number = inspection->number;
	step->look(step->context, smp->port, &snapshot);
	inspection->sm_state = snapshot.port_state;
	if (inspection->step == TG_INSPECT_PEER && smp->hop_count < TG_MOST_HOPS) {
		smp->route[smp->hop_count++] = inspection->number;
		smp->port = snapshot.peer.id;
	}
}

static tg_time next_step_at(const struct tg_inspection *inspection, const struct tg_ledger *ledger)
{
	const struct tg_heap_entry *timer = tg_heap_top(&ledger->inspections);

	if (inspection->record)
		return inspection->answered ? 0 : TG_NEVER;
	return timer && ledger->graph ? timer->key : TG_NEVER;
}

bool tg_inspections_step(struct tg_inspections *inspections, struct tg_ledger *ledger,
			 tg_look_fn *look, void *context, tg_time now, struct tg_smp *smp)
{
	for (unsigned int i = 0; i < TG_INSPECTIONS; i++) {
		struct tg_inspection *inspection = &inspections->list[i];
		const struct step_context step = { ledger, inspection, look, context, now };

		if (!tg_is_due(next_step_at(inspection, ledger), now))
			continue;
		(inspection->record ? advance : begin)(&step);
		*smp = (struct tg_smp){ .probe = i };
		make_smp(&step, smp);
		return true;
	}
	return false;
}

void tg_inspections_answer(struct tg_inspections *inspections, unsigned int index,
			   const struct tg_answer *answer)
{
	inspections->list[index].answer = *answer;
	inspections->list[index].answered = true;
}

tg_time tg_inspections_deadline(const struct tg_inspections *inspections,
				const struct tg_ledger *ledger)
{
	tg_time deadline = TG_NEVER;

	for (unsigned int i = 0; i < TG_INSPECTIONS; i++)
		deadline = tg_earlier(deadline, next_step_at(&inspections->list[i], ledger));
	return deadline;
}
