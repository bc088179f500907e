// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/explain/hints.h"

#include <inttypes.h>

#define MEND "Reseat or clean both ends of the cable, and replace it if that does not help."
#define SETTINGS "max_op_vls and the QoS settings in opensm.conf"

/* Makes a hint of the facts, if there are any, and empties them. */
static void conclude(struct tg_hints *hints, struct tg_text *facts, const char *cause,
		     const char *summary, const char *advice)
{
	if (*facts->str)
		hints->list[hints->count++] = (struct tg_hint){ cause, summary, advice, *facts };
	*facts->str = '\0';
}

static void find_growth(struct tg_text *facts, const struct tg_evidence *end, enum tg_counter last)
{
	struct tg_counter_change change;

	for (enum tg_counter i = 0; i <= last; i++) {
		if (tg_change_of(end, i, &change) && change.delta)
			tg_text_add(facts, "; ", "%s grew by %s%" PRIu64 " at %s",
				    tg_counter_name(i),
				    change.trend == TG_TREND_STUCK ? "at least " : "", change.delta,
				    end->label);
	}
}

/* Against what both ends have enabled, since a limit that someone has set is no fault. */
static void find_degradation(struct tg_text *facts, const struct tg_link *a,
			     const struct tg_link *b)
{
	const uint8_t widths = a->enabled_widths & b->enabled_widths;
	const uint8_t speeds = a->enabled_speeds & b->enabled_speeds;

	if (a->width && widths >= 2 * a->width)
		tg_text_add(facts, "; ", "the link is %s wide, though both ends allow %s",
			    tg_width_name(a->width), tg_width_name(widths));
	if (a->speed && speeds >= 2 * a->speed)
		tg_text_add(facts, "; ", "the link runs at %s, though both ends allow %s",
			    tg_speed_name(a->speed), tg_speed_name(speeds));
}

static void find_totals(struct tg_text *facts, const struct tg_evidence *end)
{
	for (enum tg_counter i = 0; i <= TG_RECEIVE_ERRORS; i++) {
		const uint64_t most =
			MAX(end->first.counters.values[i], end->second.counters.values[i]);
		struct tg_counter_change change = { 0 };

		tg_change_of(end, i, &change);
		if (change.trend == TG_TREND_STUCK)
			tg_text_add(facts, "; ", "%s is stuck at its maximum at %s",
				    tg_counter_name(i), end->label);
		else if (most)
			tg_text_add(facts, "; ", "%s had reached %" PRIu64 " at %s",
				    tg_counter_name(i), most, end->label);
	}
}

static const char *advice_on_totals(const struct tg_symptoms *symptoms)
{
	if (symptoms->disabled)
		return "The link is off, so these may be old. " MEND
		       " Then release the port, and explain it again.";
	return "These may be old, and a counter at its maximum hides new errors. Clear them with "
	       "perfquery -R, and explain the port again with a longer --interval.";
}

static const char *advice_without_evidence(const struct tg_symptoms *symptoms)
{
	if (symptoms->disabled)
		return "A link that is off shows little. Release the port, and explain it again "
		       "while it traps.";
	if (symptoms->integrity_traps)
		return "Trap 129 itself tells of errors on the wire, so the cable is still the first "
		       "suspect. Try again under load, with a longer --interval.";
	if (symptoms->flow_traps)
		return "Traps 130 and 131 can come from a setting: if other ports raise them too, "
		       "check " SETTINGS ". Else try again under load, with a longer --interval.";
	return "Neither end has trapped. If you suspect the link, try again under load, with a "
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
				    read ? "counts no errors on the wire" : "could not be read");
		any |= read;
	}
	return any;
}

struct tg_hints tg_hints(const struct tg_evidence ends[TG_ENDS], const struct tg_symptoms *symptoms)
{
	const struct tg_link *a = tg_latest_link(&ends[0]), *b = tg_latest_link(&ends[1]);
	const bool up = tg_link_is_up(a) && tg_link_is_up(b);
	const bool mismatch = up && a->vls && b->vls && a->vls != b->vls;
	struct tg_text facts = { "" };
	struct tg_hints hints = { 0 };

	/*
	 * A sound cable counts errors too: while its link is switched off, and as receive errors
	 * for packets on a VL that is not operational.
	 */
	for (int i = 0; i < TG_ENDS && !symptoms->disabled; i++)
		find_growth(&facts, &ends[i], mismatch ? TG_INTEGRITY_ERRORS : TG_RECEIVE_ERRORS);
	if (up)
		find_degradation(&facts, a, b);
	conclude(&hints, &facts, "cable", "the cable", MEND);

	if (mismatch)
		tg_text_add(&facts, "; ", "%s has %u and %s has %u", ends[0].label, a->vls,
			    ends[1].label, b->vls);
	conclude(&hints, &facts, "vl_mismatch", "the ends disagree on their operational VLs",
		 "This raises traps 130 and 131, and a new cable will not mend it. Check " SETTINGS
		 " for stale values, then reset the link with ibportstate.");

	for (int i = 0; i < TG_ENDS && !hints.count; i++)
		find_totals(&facts, &ends[i]);
	conclude(&hints, &facts, "earlier_errors", "perhaps the cable", advice_on_totals(symptoms));

	if (!hints.count)
		conclude(
			&hints, &facts, "no_evidence", "no evidence of a cause",
			list_what_was_read(&facts, ends) ?
				advice_without_evidence(symptoms) :
				"Explain the port again as root, with -C and -P naming a port that reaches it.");
	return hints;
}
