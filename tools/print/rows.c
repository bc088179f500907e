// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/print/rows.h"

#include <inttypes.h>
#include <pwd.h>

#include "fabric/index.h"

GArray *tg_rows_new(void)
{
	return g_array_new(FALSE, FALSE, sizeof(struct tg_record));
}

json_t *tg_rows_json(const GArray *rows)
{
	json_t *array = json_array();

	for (guint i = 0; i < rows->len; i++)
		json_array_append_new(array, tg_record_json(tg_row_at(rows, i)));
	return array;
}

GHashTable *tg_port_table_new(GDestroyNotify free_value)
{
	return g_hash_table_new_full(tg_port_key_hash, tg_port_key_equal, NULL, free_value);
}

/* Adds an item, with the operator's note on it if there is one. */
static void add_noted(struct tg_text *notes, const char *item, const struct tg_note *note)
{
	const struct passwd *user = note->time ? getpwuid(note->uid) : NULL;

	if (*item)
		tg_text_add(notes, ", ", "%s", item);
	if (note->time)
		tg_text_add(notes, *item ? ": " : ", ", "\"%s\" (%s, %s)", note->text,
			    user ? user->pw_name : tg_text("uid %u", note->uid).str,
			    tg_clock_text(note->time).str);
}

/* The reason for an ordered disable repeats as much of its note as fits. */
static const char *reason_of(const struct tg_record *row)
{
	const struct tg_note *note = &row->admin.disable_note;
	const struct tg_text repeat = tg_text("ordered by uid %u: %s", note->uid, note->text);

	return note->time && *row->reason && g_str_has_prefix(repeat.str, row->reason) ?
		       "ordered" :
		       row->reason;
}

struct tg_text tg_left_text(const struct tg_routes_record *left)
{
	struct tg_text text = tg_text("%" PRIu64 " routes", left->routes);

	if (left->groups)
		tg_text_add(&text, " and ", "%u multicast groups", left->groups);
	tg_text_add(&text, " ", "left");
	if (*left->why)
		tg_text_add(&text, " ", "(%s)", left->why);
	return text;
}

static void add_routes(struct tg_text *notes, const struct tg_record *row)
{
	const bool emptied = row->end.routed_around && !row->left.groups;

	if (row->admin.drained)
		add_noted(notes, emptied && !row->pending ? "drained" : "to be drained",
			  &row->admin.drain_note);
	if (row->end.state == TG_DISABLED)
		return;
	if (row->end.routed_around && !row->admin.drained && !row->admin.proving)
		tg_text_add(notes, ", ", "routed around");
	if (row->left.time && !emptied)
		tg_text_add(notes, ", ", "%s", tg_left_text(&row->left).str);
}

static void add_cause(struct tg_text *notes, const struct tg_record *row, enum tg_cause cause)
{
	const struct tg_condition_record *condition = &row->conditions[cause];

	if (!condition->since || (cause == TG_CAUSE_TRAPS && !condition->relapses))
		return;
	tg_text_add(notes, ", ", "%s", cause == TG_CAUSE_TRAPS ? "relapsed" : tg_cause_name(cause));
	if (cause == TG_CAUSE_FLAPPING)
		tg_text_add(notes, " ", "(%" PRIu64 " losses)", row->flaps);
	else if (cause != TG_CAUSE_TRAPS)
		tg_text_add(notes, " ", "(%s)", condition->evidence);
	if (condition->until)
		tg_text_add(notes, " ", "until %s", tg_clock_text(condition->until).str);
}

static struct tg_text notes_without(const struct tg_record *row, enum tg_cause told,
				    struct tg_text (*name_of)(const struct tg_port *port))
{
	const struct tg_end_record *off = row->end.switched_off ? &row->end : &row->peer;
	struct tg_text notes = { "" };

	if (row->proving_until)
		tg_text_add(&notes, ", ", "released, and without routes until it has proved sound");
	else if (row->pending && row->pending != TG_PENDING_DRAIN)
		tg_text_add(&notes, ", ", "%s pending",
			    row->pending == TG_PENDING_DISABLE ? "disable" : "release");
	if (*row->failure)
		tg_text_add(&notes, ": ", "%s%s", row->pending ? "" : "failed: ", row->failure);
	if (off->switched_off)
		tg_text_add(&notes, ", ", "off at %s", name_of(&off->port).str);
	if (row->end.chronic)
		tg_text_add(&notes, ", ", "chronic");
	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++)
		if (cause != told)
			add_cause(&notes, row, cause);
	if (tg_record_is_muted(row))
		add_noted(&notes,
			  tg_text("muted until %s", tg_clock_text(row->admin.muted_until).str).str,
			  &row->admin.mute_note);
	add_routes(&notes, row);
	if (row->release_at)
		tg_text_add(&notes, ", ", "release at %s", tg_clock_text(row->release_at).str);
	add_noted(&notes, reason_of(row), &row->admin.disable_note);
	return notes;
}

struct tg_text tg_row_notes(const struct tg_record *row,
			    struct tg_text (*name_of)(const struct tg_port *port))
{
	return notes_without(row, TG_CAUSES, name_of);
}

struct tg_text tg_row_details(const struct tg_record *row,
			      struct tg_text (*name_of)(const struct tg_port *port))
{
	const enum tg_cause cause = tg_row_cause(row);
	const struct tg_text notes = notes_without(row, cause, name_of);
	struct tg_text text;

	if (cause == TG_CAUSES)
		return notes;
	text = cause == TG_CAUSE_FLAPPING ? tg_text("%" PRIu64 " %s of link", row->flaps,
						    row->flaps == 1 ? "loss" : "losses") :
					    tg_text("%s", row->conditions[cause].evidence);
	if (row->conditions[cause].until)
		tg_text_add(&text, ", ", "clears at %s",
			    tg_clock_text(row->conditions[cause].until).str);
	if (*notes.str)
		tg_text_add(&text, ", ", "%s", notes.str);
	return text;
}

/* "30 traps (129)", or "33 traps (129: 30, 131: 3)". */
static void add_traps(struct tg_text *text, const struct tg_end_record *end, const char *whose)
{
	const uint64_t total = tg_signals_total(end->traps);
	struct tg_text kinds = { "" };

	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++)
		if (end->traps[signal])
			tg_text_add(&kinds, ", ",
				    end->traps[signal] == total ? "%s" : "%s: %" PRIu64,
				    tg_signals[signal].key, end->traps[signal]);
	if (total)
		tg_text_add(text, " and ", "%" PRIu64 " %s (%s)%s", total,
			    total == 1 ? "trap" : "traps", kinds.str, whose);
}

static struct tg_text traps_text(const struct tg_record *row)
{
	const tg_time last = MAX(row->end.last, row->peer.last);
	const double rate = row->end.rate + row->peer.rate;
	struct tg_text text = { "" };

	add_traps(&text, &row->end, "");
	add_traps(&text, &row->peer, " from the peer");
	if (*text.str && rate >= 1)
		tg_text_add(&text, ", ", "%s a second", tg_rate_text(rate).str);
	if (*text.str && last)
		tg_text_add(&text, ", ", "the last %s", tg_ago_text(last).str);
	return text;
}

static struct tg_text link_text(const struct tg_record *row)
{
	const enum tg_problem problem = tg_row_problem(row);

	if (problem == TG_PROBLEM_JUST_DOWN)
		return tg_text("the link is down, and may yet come back");
	if (problem == TG_PROBLEM_TRAINING)
		return tg_text("the link is up, and not yet Active");
	if (problem == TG_NO_PROBLEM && row->flaps)
		return tg_text("%" PRIu64 " earlier %s of link", row->flaps,
			       row->flaps == 1 ? "loss" : "losses");
	return (struct tg_text){ "" };
}

struct tg_text tg_row_evidence(const struct tg_record *row,
			       struct tg_text (*name_of)(const struct tg_port *port))
{
	const bool has_cause = tg_row_cause(row) != TG_CAUSES;
	const struct tg_text traps = traps_text(row), notes = tg_row_details(row, name_of);
	const struct tg_text *parts[] = { has_cause ? &notes : &traps,
					  has_cause ? &traps : &notes };
	struct tg_text text = link_text(row);

	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
		if (*parts[i]->str)
			tg_text_add(&text, "; ", "%s", parts[i]->str);
	return text;
}
