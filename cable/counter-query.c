// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* It sends only Gets, but for the Set that clears a full counter after a release. */
#include "cable/counter-query.h"

#include "cable/detect/errors.h"
#include "cable/detect/link-downed.h"
#include "cable/guards.h"
#include "cable/modules.h"

#define RATE_ROUNDS 10 /* a cable's bit error rates are read in one of so many rounds */
#define MANY_SILENT \
	8 /* devices in a row, after which the vendor's class is left alone for a while */
#define DEVICES_REST TG_HOUR
#define MOST_DOUBLINGS 3 /* of the time for which a silent node is left alone */

/* For each end in turn. Most are skipped most of the time. */
enum step {
	CAPABILITIES, /* ClassPortInfo, once for each node */
	FEC_MODE, /* PortInfoExtended, once for each training; it decides what 0x1f means */
	COUNTERS,
	FEC_COUNTERS,
	REGISTERS, /* any number of them */
	IDENTITY, /* NodeInfo by its LID, which a foreign SM may have given to another node */
	CLEAR,
	CLEAR_FEC,
	STEPS,
};

#define FEC_KIND (1u << TG_ERRORS_UNCORRECTABLE)

static struct tg_known_end *end_of(const struct tg_counter_query *query)
{
	return &query->cable->ends[query->side];
}

/* Whether anything was read that would count against the cable. */
static bool has_news(const struct tg_counter_query *query)
{
	const struct tg_counts *last = &end_of(query)->tally.last[TG_READ_BY_US],
			       *counts = &query->counts;
	const struct tg_figures *figures = &query->registers.figures;

	return counts->full || *figures->module.serial || figures->errors.effective_rate > 0 ||
	       figures->errors.symbol_rate > 0 ||
	       (last->when && (last->link_downed != counts->link_downed ||
			       memcmp(last->errors, counts->errors, sizeof(last->errors))));
}

static unsigned int wanted_registers(const struct tg_ledger *ledger,
				     const struct tg_counter_query *query, tg_time now)
{
	const struct tg_known_node *node = end_of(query)->node;
	const struct tg_poll *poll = &ledger->poll;
	const uint32_t slot = query->cable - tg_known_cable_at(&ledger->inventory, 0);
	const bool rates = poll->kind == TG_POLL_PACED ?
				   !query->urgent && (slot + poll->rounds) % RATE_ROUNDS == 0 :
				   poll->kind != TG_POLL_FIRST;

	if (!ledger->rules.registers || node->node.vendor != TG_NVIDIA ||
	    !tg_inventory_has_found(&ledger->inventory, node) ||
	    (node->device.kind == TG_DEVICE_UNASKED &&
	     now < tg_later(poll->devices_rest_until, node->device_rests_until)))
		return 0;
	return (rates && query->present ? TG_WANT_BIT_ERRORS : 0) |
	       (query->modules ? TG_WANT_MODULE : 0);
}

static void begin_end(const struct tg_ledger *ledger, struct tg_counter_query *query, tg_time now)
{
	query->counts = (struct tg_counts){ 0 };
	query->step = query->present ? CAPABILITIES : REGISTERS;
	query->registers =
		(struct tg_register_query){ .wanted = wanted_registers(ledger, query, now),
					    .port = end_of(query)->number,
					    .lanes = tg_width_lanes(query->cable->spec.width) };
}

static bool is_needed(const struct tg_ledger *ledger, const struct tg_counter_query *query)
{
	const struct tg_known_end *end = end_of(query);
	const struct tg_switch *sw =
		query->step == FEC_MODE ?
			tg_reach_switch(ledger->reach, query->ends[query->side].guid) :
			NULL;
	const unsigned int to_clear =
		end->clear_full && !tg_guards_mode(ledger, TG_BY_OPERATOR) ? query->counts.full : 0;

	switch (query->step) {
	case CAPABILITIES:
		return !end->node->has_answered;
	case FEC_MODE:
		return sw && sw->extended_info && !query->cable->training.fec;
	case FEC_COUNTERS:
		return end->node->counter_sets & TG_HAS_FEC_COUNTERS &&
		       query->cable->training.fec >= TG_FEC_RS;
	case IDENTITY:
		return ledger->sm.foreign && has_news(query);
	case CLEAR:
		return to_clear & ~FEC_KIND;
	case CLEAR_FEC:
		return to_clear & FEC_KIND;
	default:
		return true;
	}
}

static uint16_t attribute_of(const struct tg_counter_query *query)
{
	static const uint16_t attributes[STEPS] = {
		TG_CLASS_PORT_INFO, TG_PORT_INFO_EXTENDED,     TG_PORT_COUNTERS,
		TG_RS_FEC_COUNTERS, [IDENTITY] = TG_NODE_INFO, TG_PORT_COUNTERS,
		TG_RS_FEC_COUNTERS
	};

	return query->step == COUNTERS && end_of(query)->node->counter_sets & TG_HAS_WIDE_ERRORS ?
		       TG_PORT_COUNTERS_EXTENDED :
		       attributes[query->step];
}

static void hand_in(struct tg_ledger *ledger, struct tg_counter_query *query, tg_time now)
{
	const struct tg_figures *figures = &query->registers.figures;
	struct tg_known_cable *known = query->cable;

	tg_modules_observe(ledger, known, query->side, query->modules, figures, now);
	if (!query->present)
		return;
	end_of(query)->clear_full = false;
	tg_errors_observe(ledger, known, query->side, TG_READ_BY_US, &query->counts, now);
	if (ledger->poll.kind == TG_POLL_ONLY)
		tg_errors_judge_totals(ledger, known, query->side, &query->counts, now);
	tg_errors_observe_rates(ledger, known, query->side, &figures->errors, now);
	if (!query->side)
		query->first_counts = query->counts;
	else if (ledger->sm.foreign && query->first_counts.when)
		tg_link_downed_observe(
			ledger, known,
			(const struct tg_counts *[]){ &query->first_counts, &query->counts }, now);
}

static void next_end(struct tg_ledger *ledger, struct tg_counter_query *query, bool read,
		     tg_time now)
{
	struct tg_known_end *end = end_of(query);
	const struct tg_cable *cable;

	end->misses = read || !query->present ? 0 : MIN(end->misses + 1, UINT8_MAX);
	if (read)
		hand_in(ledger, query, now);
	if (++query->side < 2) {
		begin_end(ledger, query, now);
		return;
	}
	query->cable = NULL;
	cable = tg_ledger_find_cable(ledger, query->ends[0]);
	if (cable && cable->admin && cable->admin->state == TG_ADMIN_PROVING)
		tg_ledger_schedule(ledger, cable->admin, 0);
}

static void address(const struct tg_ledger *ledger, const struct tg_counter_query *query,
		    struct tg_mad *mad)
{
	const struct tg_port_id port = query->ends[query->side];
	struct tg_path path;

	*mad = (struct tg_mad){ TG_COUNTER_QUEUE, mad->tag, .guid = port.guid,
				.attribute = attribute_of(query) };
	if (query->step == IDENTITY) {
		mad->mad_class = TG_SMP_LID_ROUTED;
		return;
	}
	if (query->step == FEC_MODE) {
		mad->modifier = port.number;
		mad->unroutable = !tg_guards_path(ledger, port.guid, &path);
		if (!mad->unroutable)
			mad->route = tg_path_route(&path, path.length);
		return;
	}
	mad->mad_class = TG_PERFORMANCE_MAD;
	mad->method = query->step >= CLEAR ? TG_SET : TG_GET;
	if (query->step != CAPABILITIES)
		tg_counts_select(mad->data, mad->attribute, port.number,
				 mad->method == TG_SET ? query->counts.full : 0);
}

/* Returns whether the query goes on. */
static bool make_mad(struct tg_ledger *ledger, struct tg_counter_query *query, struct tg_mad *mad,
		     tg_time now)
{
	struct tg_register_request request;

	while (query->cable) {
		if (query->step == STEPS)
			next_end(ledger, query, true, now);
		else if (now < end_of(query)->node->silent_until && !query->urgent &&
			 !query->counts.when && query->present)
			next_end(ledger, query, false, now);
		else if (query->step == REGISTERS ?
				 tg_register_query_next(&query->registers,
							&end_of(query)->node->device, &request) :
				 is_needed(ledger, query))
			break;
		else
			query->step++;
	}
	if (!query->cable)
		return false;
	if (query->step == COUNTERS)
		query->counts.when = now;
	if (query->step == REGISTERS) {
		*mad = (struct tg_mad){ TG_COUNTER_QUEUE, mad->tag,
					.guid = query->ends[query->side].guid };
		tg_mad_ask_register(mad, &request);
	} else {
		address(ledger, query, mad);
	}
	return true;
}

/* Each time-out costs lines in the SM's log, so the node's other ports are not asked either. */
static void note_silence(const struct tg_ledger *ledger, struct tg_known_node *node, tg_time now)
{
	const tg_time interval =
		ledger->poll.kind == TG_POLL_PACED ? ledger->rules.poll_interval : TG_MINUTE;

	if (now < node->silent_until)
		return;
	node->silent_until = tg_after(now, (interval << node->silences) - interval / 2);
	node->silences += node->silences < MOST_DOUBLINGS;
}

static void note_cleared(struct tg_counter_query *query)
{
	const unsigned int cleared =
		query->counts.full & (query->step == CLEAR ? ~FEC_KIND : FEC_KIND);

	for (enum tg_error_kind kind = 0; kind < TG_ERROR_KINDS; kind++)
		if (cleared >> kind & 1)
			query->counts.errors[kind] = 0;
	query->counts.full &= ~cleared;
}

/* Returns whether the end's reading goes on. What a node refuses, it is not asked for again. */
static bool take_answer(struct tg_counter_query *query, const struct tg_mad *mad)
{
	struct tg_known_end *end = end_of(query);
	const bool answered = tg_mad_is_answered(mad);

	if (query->step == CAPABILITIES) {
		end->node->has_answered = true;
		end->node->counter_sets = answered ? tg_counter_sets_decode(mad->answer) : 0;
	} else if (query->step == FEC_MODE) {
		query->cable->training.fec = answered ? tg_fec_decode(mad->answer) : TG_FEC_NO_RS;
	} else if (query->step == IDENTITY) {
		return answered && tg_node_info_port(mad->answer).guid == mad->guid;
	} else if (query->step >= CLEAR) {
		if (answered)
			note_cleared(query);
	} else if (answered) {
		return tg_counts_decode(&query->counts, mad->attribute, end->number, mad->answer);
	} else {
		end->node->counter_sets &=
			query->step == COUNTERS ? ~TG_HAS_WIDE_ERRORS : ~TG_HAS_FEC_COUNTERS;
		tg_tally_restart(&end->tally);
		return false;
	}
	return true;
}

/* A fabric with VS keys that we lack answers none, and each time-out costs lines in an SM's log. */
static void take_register(struct tg_poll *poll, struct tg_counter_query *query,
			  const struct tg_mad *mad, tg_time now)
{
	struct tg_device *device = &end_of(query)->node->device;

	if (mad->result != TG_MAD_FAILED) {
		poll->silent_devices = 0;
		tg_register_query_answer(&query->registers, device,
					 tg_mad_is_answered(mad) ? mad->answer : NULL);
		return;
	}
	query->registers.wanted = 0;
	if (device->kind != TG_DEVICE_UNASKED || mad->unroutable)
		return;
	end_of(query)->node->device_rests_until = tg_after(now, DEVICES_REST);
	if (++poll->silent_devices >= MANY_SILENT)
		poll->devices_rest_until = tg_after(now, DEVICES_REST);
}

static bool is_current(const struct tg_ledger *ledger, const struct tg_counter_query *query)
{
	const struct tg_known_cable *known = query->cable;

	return ledger->judging.compared && (known->presence == TG_PRESENT) == query->present &&
	       tg_same_port(known->spec.ends[0], query->ends[0]) &&
	       tg_same_port(known->spec.ends[1], query->ends[1]);
}

bool tg_counter_query_answer(struct tg_ledger *ledger, struct tg_mad *mad, tg_time now)
{
	struct tg_counter_query *query = &ledger->poll.queries[mad->tag];

	if (!is_current(ledger, query)) {
		query->cable = NULL;
	} else if (query->step == REGISTERS) {
		take_register(&ledger->poll, query, mad, now);
	} else if (mad->result == TG_MAD_FAILED) {
		note_silence(ledger, end_of(query)->node, now);
		next_end(ledger, query, false, now);
	} else if (take_answer(query, mad)) {
		end_of(query)->node->silences = 0;
		end_of(query)->node->silent_until = 0;
		query->step++;
	} else {
		next_end(ledger, query, false, now);
	}
	return make_mad(ledger, query, mad, now);
}

bool tg_counter_query_start(struct tg_ledger *ledger, struct tg_known_cable *known, bool urgent,
			    struct tg_mad *mad, tg_time now)
{
	struct tg_counter_query *query = &ledger->poll.queries[mad->tag];
	const bool present = known->presence == TG_PRESENT;

	if (!present && known->modules != TG_MODULES_ARE_SUSPECT)
		return false;
	*query = (struct tg_counter_query){ known,
					    { known->spec.ends[0], known->spec.ends[1] },
					    .urgent = urgent,
					    .present = present,
					    .modules = tg_modules_take_need(ledger, known) };
	begin_end(ledger, query, now);
	return make_mad(ledger, query, mad, now);
}
