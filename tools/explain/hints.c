// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/explain/hints.h"

#include <inttypes.h>

#include "tools/print/words.h"
#include "tools/explain/figures.h"

#define MEND "Reseat or clean both ends of the cable, and replace it if that does not help."
#define MANY_LOSSES 2 /* between the readings */
#define SETTINGS "max_op_vls and the QoS settings in opensm.conf"

/* Makes a hint of the facts, if there are any, and empties them. */
static void conclude(struct tg_hints *hints, struct tg_text *facts, const char *cause,
		     const char *summary, const char *advice)
{
	if (*facts->str)
		hints->list[hints->count++] = (struct tg_hint){ cause, summary, advice, *facts };
	*facts->str = '\0';
}

/* So many may be strays, on a sound link. Trap 129 shows that none are. */
static double strays(const struct tg_symptoms *symptoms, enum tg_counter counter,
		     struct tg_training link, tg_time span)
{
	const enum tg_error_kind kind = counter == TG_SYMBOL_ERRORS   ? TG_ERRORS_SYMBOL :
					counter == TG_LINK_RECOVERIES ? TG_ERRORS_RECOVERY :
									TG_ERRORS_RECEIVE;

	if (counter == TG_INTEGRITY_ERRORS || symptoms->integrity_traps)
		return 0;
	return tg_errors_allowed(kind, link, symptoms->max_ber, span) + tg_errors_margin(kind) - 1;
}

static void add_growth(struct tg_text *facts, const struct tg_evidence *end,
		       enum tg_counter counter, struct tg_counter_change change)
{
	tg_text_add(facts, "; ", "%s grew by %s%" PRIu64 " at %s", tg_counter_name(counter),
		    change.trend == TG_TREND_STUCK ? "at least " : "", change.delta, end->label);
}

static void find_growth(struct tg_text *facts, struct tg_text *few, const struct tg_evidence *end,
			enum tg_counter last, const struct tg_symptoms *symptoms)
{
	const struct tg_training link = tg_latest_link(end)->training;
	struct tg_counter_change change;

	for (enum tg_counter i = 0; i <= last; i++)
		if (tg_change_of(end, i, &change) && change.delta)
			add_growth(change.trend == TG_TREND_STUCK ||
						   (double)change.delta >
							   strays(symptoms, i, link,
								  symptoms->interval) ?
					   facts :
					   few,
				   end, i, change);
	if (tg_change_of(end, TG_LINK_DOWNED, &change) && change.delta >= MANY_LOSSES)
		add_growth(facts, end, TG_LINK_DOWNED, change);
}

/* A slower cable between two faster ports is common, so the ledger has to call it degraded. */
static void find_degradation(struct tg_text *facts, struct tg_training link,
			     const struct tg_record *record)
{
	const struct tg_condition_record *degraded = &record->conditions[TG_CAUSE_DEGRADED];

	if (tg_training_is_narrow(link))
		tg_text_add(facts, "; ", "the link is %s wide, though both ends allow %s",
			    tg_width_name(link.width), tg_width_name(link.enabled_widths));
	if (tg_training_is_slow(link) && (degraded->since || !record->link))
		tg_text_add(facts, "; ", "the link runs at %s, though both ends allow %s",
			    tg_speed_name(link.speed), tg_speed_name(link.enabled_speeds));
	else if (degraded->since && !tg_training_is_narrow(link))
		tg_text_add(facts, "; ", "it has shown %s", degraded->evidence);
}

static void find_counted(struct tg_text *facts, const struct tg_end_record *end)
{
	for (enum tg_error_kind kind = 0; kind < TG_ERROR_KINDS; kind++)
		if (end->errors[kind])
			tg_text_add(facts, "; ", "%s has counted %" PRIu64 " %s errors",
				    tg_port_text(&end->port).str, end->errors[kind],
				    tg_error_kind_name(kind));
}

/* A cable that has been bad and was not repaired since is to blame, however quiet it is now. */
static void find_past(struct tg_text *facts, const struct tg_stats *past)
{
	const unsigned int faults = 1 << TG_CAUSE_FLAPPING | 1 << TG_CAUSE_ERRORS;

	if (!past || past->reliability != TG_HAS_BEEN_BAD || !(past->sum.causes & faults))
		return;
	if (tg_sum_flaps(&past->sum) && past->sum.causes & 1 << TG_CAUSE_FLAPPING)
		tg_text_add(facts, "; ", "it has flapped, with %" PRIu64 " losses of link since %s",
			    tg_sum_flaps(&past->sum), tg_date_text(past->sum.from).str);
	if (tg_sum_errors(&past->sum) && past->sum.causes & 1 << TG_CAUSE_ERRORS)
		tg_text_add(facts, "; ", "it has counted %" PRIu64 " errors since %s",
			    tg_sum_errors(&past->sum), tg_date_text(past->sum.from).str);
}

/* What is no fault of the cable's. Returns whether that is why the link is down. */
static bool find_other_causes(struct tg_hints *hints, const struct tg_symptoms *symptoms)
{
	const struct tg_record *record = symptoms->record;
	const struct tg_condition_record *conditions = record->conditions;
	struct tg_text facts = tg_text("%s", conditions[TG_CAUSE_MISWIRED].evidence);

	if (g_str_has_prefix(facts.str, TG_SWAP_TEXT))
		conclude(
			hints, &facts, "miswired", "two cables are swapped",
			symptoms->has_plan ?
				"Exchange those two plugs, or correct the plan." :
				"Exchange those two plugs, or run trapguard accept if they are to stay so.");
	conclude(hints, &facts, "miswired", "a plug is in the wrong port",
		 symptoms->has_plan ? "Move the plug, or correct the plan." :
				      "Move it back, or run trapguard accept if it is to stay so.");
	facts = tg_text("%s", conditions[TG_CAUSE_REBOOTING].evidence);
	conclude(hints, &facts, "host", "the host",
		 "Read the host's console. A new cable will not fix that.");
	facts = tg_text("%s", conditions[TG_CAUSE_DOWN].evidence);
	if (record->outage == TG_OUTAGE_SWITCH)
		conclude(
			hints, &facts, "switch", "the switch is gone",
			"Check its power, and its links to the rest of the fabric, before you touch this cable.");
	else if (record->outage == TG_OUTAGE_HOST)
		conclude(hints, &facts, "host", "the host, or its cable",
			 "If the host is running, look at its adapter, and then at the cable.");
	else if (record->link == TG_STATUS_INIT)
		conclude(
			hints, &facts, "sm", "the subnet manager has not brought the link up",
			"Check with sminfo that a subnet manager is running, and read its log. A new cable will not fix that.");
	return !*facts.str && record->outage;
}

/* The training of a link that is up has just been read afresh. */
static void find_causes(struct tg_text *facts, const struct tg_record *record, bool up)
{
	for (enum tg_cause cause = TG_CAUSE_FLAPPING; cause <= TG_CAUSE_DEGRADED; cause++)
		if (record->conditions[cause].since && (cause != TG_CAUSE_DEGRADED || !up))
			tg_text_add(facts, "; ", "it has shown %s",
				    record->conditions[cause].evidence);
	if (record->conditions[TG_CAUSE_ERRORS].since) {
		find_counted(facts, &record->end);
		find_counted(facts, &record->peer);
	}
}

static void blame(struct tg_hints *hints, struct tg_text *facts, const struct tg_record *record)
{
	if (record->suspect == TG_SUSPECT_SETTING) {
		tg_text_add(facts, "; ", "many cables of several switches went bad together");
		conclude(
			hints, facts, "setting", "suspect a setting",
			"New cables will not fix that. Look for what has changed: firmware, enabled speeds and widths, or " SETTINGS
			".");
	} else if (record->suspect) {
		tg_text_add(facts, "; ",
			    "most cables of a switch at its end went bad within a minute");
		conclude(
			hints, facts, "switch", "suspect the switch",
			"trapguard status names the switch. Check its power, cooling and firmware before you replace any cable.");
	} else if (record->conditions[TG_CAUSE_FLAPPING].since &&
		   (record->end.port.type == TG_NODE_HOST ||
		    record->peer.port.type == TG_NODE_HOST)) {
		conclude(
			hints, facts, "cable", "the host, or its cable",
			"The host has kept its LID, so it has not rebooted; its driver may have restarted the port. " MEND);
	} else {
		conclude(hints, facts, "cable", "the cable", MEND);
	}
}

static void find_rates(struct tg_text *facts, const struct tg_evidence ends[TG_ENDS],
		       const struct tg_symptoms *symptoms)
{
	for (const struct tg_evidence *end = ends; end < ends + TG_ENDS; end++) {
		const struct tg_error_ratio ratio = tg_bit_errors_judge(
			&end->figures.errors, tg_latest_link(end)->training, symptoms->max_ber);

		if (ratio.name && tg_link_is_up(tg_latest_link(end)))
			tg_text_add(facts, "; ",
				    "%s has %s bit error rate of %.1e, over the limit of %.0e",
				    end->label, ratio.name, ratio.rate, ratio.limit);
	}
}

/* What helps to mend a cable that is to blame. */
static void find_background(struct tg_text *facts, const struct tg_evidence ends[TG_ENDS],
			    const struct tg_symptoms *symptoms)
{
	for (const struct tg_evidence *end = ends; end < ends + TG_ENDS; end++)
		if (end->figures.own_reason)
			tg_text_add(facts, "; ", "at %s the link last went down for %s", end->label,
				    tg_link_down_reason(end->figures.own_reason));
	if (symptoms->earlier_failure)
		tg_text_add(facts, "; ", "%s, so do not use it again", symptoms->earlier_failure);
}

static void blame_modules(struct tg_hints *hints, const struct tg_evidence ends[TG_ENDS])
{
	struct tg_text facts = { "" };
	bool hot = false;

	for (const struct tg_evidence *end = ends; end < ends + TG_ENDS; end++) {
		const struct tg_text beyond = tg_gauges_text(&end->figures.module, true);

		hot |= tg_gauge_is_beyond(&end->figures.module.temperature);
		if (*beyond.str)
			tg_text_add(&facts, "; ", "the module at %s has %s", end->label,
				    beyond.str);
	}
	conclude(
		hints, &facts, "module", "a module is beyond its own limits",
		hot ? "Check the fans and the airflow there, and replace the module if it stays so." :
		      "For received light, clean the fibre's connectors, and check the module at the other end. For sent light, replace the module.");
}

static void find_totals(struct tg_text *facts, const struct tg_evidence *end,
			const struct tg_symptoms *symptoms)
{
	for (enum tg_counter i = 0; i <= TG_RECEIVE_ERRORS; i++) {
		const uint64_t most =
			MAX(end->first.counters.values[i], end->second.counters.values[i]);
		struct tg_counter_change change = { 0 };

		tg_change_of(end, i, &change);
		if (change.trend == TG_TREND_STUCK)
			tg_text_add(facts, "; ", "%s is stuck at its maximum at %s",
				    tg_counter_name(i), end->label);
		else if ((double)most > (symptoms->disabled ?
						 0 :
						 strays(symptoms, i, (struct tg_training){ 0 }, 0)))
			tg_text_add(facts, "; ", "%s had reached %" PRIu64 " at %s",
				    tg_counter_name(i), most, end->label);
	}
}

static const char *advice_on_totals(const struct tg_symptoms *symptoms)
{
	if (symptoms->disabled)
		return "The link is disabled, so these errors may be old. " MEND
		       " Then release the port, and explain it again.";
	return "These errors may be old, and a counter at its maximum hides new errors. Clear them with "
	       "perfquery -R, and explain the port again with a longer --interval.";
}

static const char *advice_without_evidence(const struct tg_symptoms *symptoms)
{
	if (symptoms->disabled)
		return "A disabled link counts no errors. Release the port, and explain it again while it is sending traps.";
	if (symptoms->integrity_traps)
		return "Trap 129 itself means that there were errors on the wire, so the cable is still the first "
		       "suspect. Try again under load, with a longer --interval.";
	if (symptoms->flow_traps)
		return "Traps 130 and 131 can come from a setting: if other ports raise them too, "
		       "check " SETTINGS
		       ". Otherwise try again under load, with a longer --interval.";
	return "Neither end has sent a trap. If you suspect the link, try again under load, with a "
	       "longer --interval.";
}

/* Says how far the search went, so that "nothing found" is not taken for "nothing wrong". */
static bool list_what_was_read(struct tg_text *facts, const struct tg_evidence ends[TG_ENDS])
{
	struct tg_counter_change change;
	bool any = false;

	for (int i = 0; i < TG_ENDS; i++) {
		const bool read = tg_change_of(&ends[i], TG_SYMBOL_ERRORS, &change);

		if (ends[i].label)
			tg_text_add(facts, "; ", "%s %s", ends[i].label,
				    read ? "counts no new errors on the wire" :
					   "could not be read");
		any |= read;
	}
	return any;
}

struct tg_hints tg_hints(const struct tg_evidence ends[TG_ENDS], const struct tg_symptoms *symptoms)
{
	const struct tg_link *a = tg_latest_link(&ends[0]), *b = tg_latest_link(&ends[1]);
	const bool up = tg_link_is_up(a) && tg_link_is_up(b);
	const bool mismatch = up && a->vls && b->vls && a->vls != b->vls;
	struct tg_text facts = { "" }, few = { "" };
	struct tg_hints hints = { 0 };

	/*
	 * A sound cable counts errors too: while its link is switched off, and as receive errors
	 * for packets on a VL that is not operational.
	 */
	for (int i = 0; i < TG_ENDS && !symptoms->disabled; i++)
		find_growth(&facts, &few, &ends[i],
			    mismatch ? TG_INTEGRITY_ERRORS : TG_RECEIVE_ERRORS, symptoms);
	if (up)
		find_degradation(&facts, tg_training_of_link(a->training, b->training),
				 symptoms->record);
	find_causes(&facts, symptoms->record, up);
	if (!find_other_causes(&hints, symptoms) && !symptoms->disabled &&
	    symptoms->record->link == TG_STATUS_DOWN)
		tg_text_add(&facts, "; ", "the link is down, and is not disabled");
	find_rates(&facts, ends, symptoms);
	if (!*facts.str)
		find_past(&facts, symptoms->past);
	if (*facts.str)
		find_background(&facts, ends, symptoms);
	blame_modules(&hints, ends);
	blame(&hints, &facts, symptoms->record);

	if (mismatch)
		tg_text_add(&facts, "; ", "%s has %u and %s has %u", ends[0].label, a->vls,
			    ends[1].label, b->vls);
	conclude(&hints, &facts, "vl_mismatch", "the ends disagree on their operational VLs",
		 "This raises traps 130 and 131, and a new cable will not fix it. Check " SETTINGS
		 " for stale values, then reset the link with ibportstate.");

	if (!hints.count)
		conclude(
			&hints, &few, "stray_errors", "too few errors to blame the cable",
			"Even a healthy link counts a few errors. To be sure, explain the port again under load, with a longer --interval.");

	for (int i = 0; i < TG_ENDS && !hints.count; i++)
		find_totals(&facts, &ends[i], symptoms);
	conclude(&hints, &facts, "earlier_errors", "perhaps the cable", advice_on_totals(symptoms));

	if (!hints.count)
		conclude(
			&hints, &facts, "no_evidence", "no evidence of a cause",
			list_what_was_read(&facts, ends) ?
				advice_without_evidence(symptoms) :
				"Explain the port again as root, with -C and -P naming a port that reaches it.");
	return hints;
}

json_t *tg_hints_json(const struct tg_hints *hints)
{
	json_t *list = json_array();

	for (const struct tg_hint *hint = hints->list; hint < hints->list + hints->count; hint++)
		json_array_append_new(list, json_pack("{s:s, s:s, s:s, s:s}", "cause", hint->cause,
						      "summary", hint->summary, "evidence",
						      hint->evidence.str, "advice", hint->advice));
	return list;
}
