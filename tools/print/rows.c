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

static void place(GArray *result, GHashTable *unplaced, const struct tg_port_id *id)
{
	const struct tg_record *row = g_hash_table_lookup(unplaced, id);

	if (g_hash_table_remove(unplaced, id))
		g_array_append_vals(result, row, 1);
}

GArray *tg_rows_by_cable(const GArray *rows, const GArray *all)
{
	g_autoptr(GHashTable) unplaced = tg_port_table_new(NULL);
	GArray *result = tg_rows_new();

	for (guint i = 0; i < all->len; i++)
		g_hash_table_insert(unplaced, &tg_row_at(all, i)->end.port.id, tg_row_at(all, i));
	for (guint i = 0; i < rows->len; i++) {
		place(result, unplaced, &tg_row_at(rows, i)->end.port.id);
		place(result, unplaced, &tg_row_at(rows, i)->peer.port.id);
	}
	return result;
}

bool tg_row_is_second(const GArray *rows, guint index)
{
	return index && tg_same_port(tg_row_at(rows, index - 1)->peer.port.id,
				     tg_row_at(rows, index)->end.port.id);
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

static void add_causes(struct tg_text *notes, const struct tg_record *row)
{
	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++) {
		const struct tg_condition_record *condition = &row->conditions[cause];

		if (!condition->since || (cause == TG_CAUSE_TRAPS && !condition->relapses))
			continue;
		tg_text_add(notes, ", ", "%s",
			    cause == TG_CAUSE_TRAPS ? "relapsed" : tg_cause_name(cause));
		if (cause == TG_CAUSE_FLAPPING)
			tg_text_add(notes, " ", "(%" PRIu64 " losses)", row->flaps);
		else if (cause != TG_CAUSE_TRAPS)
			tg_text_add(notes, " ", "(%s)", condition->evidence);
		if (condition->until)
			tg_text_add(notes, " ", "until %s", tg_clock_text(condition->until).str);
	}
}

struct tg_text tg_row_notes(const struct tg_record *row,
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
	add_causes(&notes, row);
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

const char *tg_row_state(const struct tg_record *row)
{
	return row->end.state < TG_HELD && row->link == TG_STATUS_DOWN ?
		       "down" :
		       tg_state_name(row->end.state);
}
