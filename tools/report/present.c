// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/report/present.h"

#include "fabric/names.h"
#include "tools/client/ask.h"
#include "tools/print/rows.h"
#include "tools/print/stats.h"
#include "tools/print/summary.h"

static void set_unknown(struct tg_fabric_state *state, const char *why)
{
	tg_state_init(state, NULL);
	state->level = TG_LEVEL_DOUBT;
	state->verdict = tg_text("The present state is not known");
	tg_state_note(state, tg_text("This page has only the history (%s).", why).str);
}

/* Empty if the row shows no more than a few traps, or a past. */
static struct tg_text word_of(const struct tg_record *row)
{
	struct tg_text word = { "" };
	unsigned int causes;

	if (row->end.state >= TG_NOISY || row->admin.unexplained)
		word = tg_text(
			"%s", tg_state_name(row->admin.unexplained ? TG_DISABLED : row->end.state));
	else if (row->end.chronic)
		word = tg_text("chronic");
	/* Those states already tell of the traps. */
	causes = row->causes & ~(*word.str ? 1u << TG_CAUSE_TRAPS : 0);
	if (causes)
		tg_text_add(&word, ", ", "%s", tg_causes_text(causes, ", ").str);
	if (row->admin.drained)
		tg_text_add(&word, ", ", "drained");
	if (row->admin.proving)
		tg_text_add(&word, ", ", "released");
	if (tg_record_is_muted(row))
		tg_text_add(&word, ", ", "muted");
	return word;
}

static void say_traps(struct tg_page_item *item, const struct tg_end_record *end)
{
	if (tg_signals_total(end->traps))
		tg_item_say(item, tg_text("Traps from %s: %s; the last at %s.",
					  tg_short_port_text(&end->port).str,
					  tg_counts_text(end->traps, ": ", ", ").str,
					  tg_date_text(end->last).str)
					  .str);
}

/* The ports are not read again, so there are only the hints that the record gives, if any. */
static void explain(struct tg_page_item *item, const struct tg_record *row, bool has_plan)
{
	const struct tg_evidence unread[TG_ENDS] = { 0 };
	const struct tg_text notes = tg_row_notes(row, tg_short_port_text);
	const struct tg_hints hints =
		tg_hints(unread, &(struct tg_symptoms){ .disabled = row->end.state == TG_DISABLED,
							.record = row,
							.has_plan = has_plan });

	if (*notes.str)
		tg_item_say(item, tg_text("State: %s.", notes.str).str);
	say_traps(item, &row->end);
	say_traps(item, &row->peer);
	for (size_t i = 0; i < hints.count; i++)
		tg_item_say_hint(item, &hints.list[i]);
	if (!hints.count && item->level > TG_LEVEL_ASIDE)
		tg_item_say(item, "Run trapguard explain on the port, to read both ends.");
}

static void add_rows(struct tg_fabric_state *state, const GArray *rows, bool has_plan)
{
	for (guint i = 0; i < rows->len; i++) {
		const struct tg_record *row = tg_row_at(rows, i);
		const struct tg_text word = word_of(row);
		struct tg_page_item *item = *word.str && !tg_record_is_second(row) ?
						    tg_state_add_cable(state, row, word.str) :
						    NULL;

		if (item)
			explain(item, row, has_plan);
	}
}

static void shorten(struct tg_port *port)
{
	const struct tg_port whole = *port;

	tg_short_name(port->name, whole.name);
}

static void add_verdict(struct tg_fabric_state *state, struct tg_status *status)
{
	static const enum tg_level levels[] = { TG_LEVEL_WELL, TG_LEVEL_DOUBT, TG_LEVEL_FAULT };
	const enum tg_alarm alarm = tg_status_alarm(status);

	shorten(&status->summary.inventory.gone->port);
	shorten(&status->summary.suspect_switch);
	state->verdict = tg_status_headline(status);
	state->level = MAX(state->level, levels[alarm]);
	if (alarm && *tg_state_tally(state).str)
		tg_state_note(state, state->verdict.str);
	tg_state_note(state, tg_text("As %s saw it on %s.",
				     status->watch ? "trapguard watch" : "the plugin",
				     tg_date_text(tg_wall_now()).str)
				     .str);
}

static void set_known(struct tg_fabric_state *state, struct tg_status *status, const GArray *rows,
		      const GArray *unread)
{
	g_autoptr(GError) error = NULL;

	tg_state_init(state, tg_ask_subnet(&error));
	add_rows(state, rows, status->summary.inventory.planned);
	for (guint i = 0; i < unread->len; i++)
		tg_state_add_unread(state, &tg_row_at(unread, i)->end.port,
				    "it has not given its counters or its speed");
	tg_state_complete(state);
	add_verdict(state, status);
	if (error)
		tg_state_note(state, tg_text("There is no picture: %s.", error->message).str);
}

/* Why what it knows of the cables may be old or incomplete, or NULL. */
static const char *blindness_of(const struct tg_status *status)
{
	for (unsigned int i = 0; i < status->warning_count; i++)
		if (g_str_has_prefix(status->warnings[i].message, TG_CUT_OFF_TEXT))
			return status->warnings[i].message;
	if (status->sm_state != TG_SM_MASTER)
		return "this SM is not the master, which alone watches the cables";
	return status->summary.inventory.pending ? "no sweep has ended yet" : NULL;
}

void tg_ask_present(struct tg_fabric_state *state)
{
	g_autofree struct tg_status *status = g_new0(struct tg_status, 1);
	g_autoptr(GError) error = NULL;
	g_autoptr(GArray) rows =
		tg_ask_status(status, &error) ? tg_ask_worst(SIZE_MAX, true, &error) : NULL;
	g_autoptr(GArray) unread = rows ? tg_ask_unread(&error) : NULL;

	if (!unread)
		set_unknown(state, error->message);
	else if (blindness_of(status))
		set_unknown(state, blindness_of(status));
	else
		set_known(state, status, rows, unread);
}
