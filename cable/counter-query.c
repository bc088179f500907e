// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Reads the error counters of every Active cable, in rounds that are spread over half of
 * poll_interval at most. It sends only Gets, but for the Set that clears a full counter after a
 * release.
 */
#include "cable/detect/errors.h"
#include "cable/guards.h"
#include "cable/queries.h"

#define LONGEST_GAP (2 * TG_MSEC) /* for each cable */
#define BATCH 32 /* cables between pauses, since threads that have slept are slow to run again */
#define MOST_DOUBLINGS 3 /* of the time for which a silent node is left alone */

/* For each end in turn. Most are skipped most of the time. */
enum step {
	CAPABILITIES, /* ClassPortInfo, once for each node */
	FEC_MODE, /* PortInfoExtended, once for each training; it decides what 0x1f means */
	COUNTERS,
	FEC_COUNTERS,
	CLEAR,
	CLEAR_FEC,
	STEPS,
};

#define FEC_KIND (1u << TG_ERRORS_UNCORRECTABLE)

static struct tg_known_end *end_of(const struct tg_counter_query *query)
{
	return &query->cable->ends[query->side];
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
	static const uint16_t attributes[STEPS] = { TG_CLASS_PORT_INFO, TG_PORT_INFO_EXTENDED,
						    TG_PORT_COUNTERS,	TG_RS_FEC_COUNTERS,
						    TG_PORT_COUNTERS,	TG_RS_FEC_COUNTERS };

	return query->step == COUNTERS && end_of(query)->node->counter_sets & TG_HAS_WIDE_ERRORS ?
		       TG_PORT_COUNTERS_EXTENDED :
		       attributes[query->step];
}

static void next_end(struct tg_ledger *ledger, struct tg_counter_query *query, bool read,
		     tg_time now)
{
	struct tg_known_end *end = end_of(query);
	const struct tg_cable *cable;

	end->misses = read ? 0 : MIN(end->misses + 1, UINT8_MAX);
	if (read) {
		end->clear_full = false;
		tg_errors_observe(ledger, query->cable, query->side, TG_READ_BY_US, &query->counts,
				  now);
	}
	query->counts = (struct tg_counts){ 0 };
	query->step = CAPABILITIES;
	if (++query->side < 2)
		return;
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
	while (query->cable) {
		if (query->step == STEPS)
			next_end(ledger, query, true, now);
		else if (now < end_of(query)->node->silent_until && !query->urgent &&
			 !query->counts.when)
			next_end(ledger, query, false, now);
		else if (is_needed(ledger, query))
			break;
		else
			query->step++;
	}
	if (!query->cable)
		return false;
	if (query->step == COUNTERS)
		query->counts.when = now;
	address(ledger, query, mad);
	return true;
}

/* Each time-out costs lines in the SM's log, so the node's other ports are not asked either. */
static void note_silence(const struct tg_ledger *ledger, struct tg_known_node *node, tg_time now)
{
	const tg_time interval = ledger->rules.poll_interval;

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

static bool is_current(const struct tg_ledger *ledger, const struct tg_counter_query *query)
{
	const struct tg_known_cable *known = query->cable;

	return ledger->judging.compared && known->presence == TG_PRESENT &&
	       tg_same_port(known->spec.ends[0], query->ends[0]) &&
	       tg_same_port(known->spec.ends[1], query->ends[1]);
}

bool tg_counter_query_answer(struct tg_ledger *ledger, struct tg_mad *mad, tg_time now)
{
	struct tg_counter_query *query = &ledger->poll.queries[mad->tag];

	if (!is_current(ledger, query)) {
		query->cable = NULL;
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

static unsigned int first_idle(const struct tg_ledger *ledger)
{
	unsigned int index = 0;

	while (index < TG_COUNTER_WINDOW && ledger->poll.queries[index].cable)
		index++;
	return index;
}

void tg_counter_query_now(struct tg_ledger *ledger, struct tg_known_cable *known)
{
	known->poll_now = true;
	ledger->poll.first_urgent =
		MIN(ledger->poll.first_urgent, known - tg_known_cable_at(&ledger->inventory, 0));
}

tg_time tg_counter_queries_deadline(const struct tg_ledger *ledger)
{
	const struct tg_poll *poll = &ledger->poll;
	const uint32_t cables = ledger->inventory.cables.high;
	const tg_time interval = ledger->rules.poll_interval;

	if (!ledger->judging.compared || first_idle(ledger) == TG_COUNTER_WINDOW)
		return TG_NEVER;
	if (poll->first_urgent < cables)
		return 0;
	if (!interval || !cables)
		return TG_NEVER;
	if (!poll->round_at || poll->cursor >= cables)
		return poll->round_at ? tg_after(poll->round_at, interval) : 0;
	return poll->round_at + (poll->cursor - poll->cursor % BATCH) *
					tg_earlier(interval / 2 / cables, LONGEST_GAP);
}

static struct tg_known_cable *next_urgent(struct tg_ledger *ledger)
{
	while (ledger->poll.first_urgent < ledger->inventory.cables.high) {
		struct tg_known_cable *known =
			tg_known_cable_at(&ledger->inventory, ledger->poll.first_urgent++);

		if (known->poll_now) {
			known->poll_now = false;
			return known;
		}
	}
	ledger->poll.first_urgent = TG_NO_SLOT;
	return NULL;
}

static struct tg_known_cable *next_of_round(struct tg_ledger *ledger, tg_time now)
{
	struct tg_poll *poll = &ledger->poll;

	if (!poll->round_at || poll->cursor >= ledger->inventory.cables.high) {
		poll->round_at = now;
		poll->cursor = 0;
	}
	return tg_known_cable_at(&ledger->inventory, poll->cursor++);
}

bool tg_counter_query_begin(struct tg_ledger *ledger, tg_time now, struct tg_mad *mad)
{
	const bool urgent = ledger->poll.first_urgent < ledger->inventory.cables.high;
	struct tg_known_cable *known = urgent ? next_urgent(ledger) : next_of_round(ledger, now);
	struct tg_counter_query *query = &ledger->poll.queries[first_idle(ledger)];

	if (!known || known->presence != TG_PRESENT)
		return false;
	mad->tag = first_idle(ledger);
	*query = (struct tg_counter_query){ known,
					    { known->spec.ends[0], known->spec.ends[1] },
					    .urgent = urgent };
	return make_mad(ledger, query, mad, now);
}
