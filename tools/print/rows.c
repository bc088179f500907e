// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/print/rows.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tools/print/table.h"

/* What the order goes by, read once a row. */
struct key {
	json_t *row;
	int rank;
	int64_t total;
	const char *guid;
	int64_t port;
};

enum tg_state tg_row_state(const json_t *row)
{
	const char *name = tg_get_text(row, "state");

	for (enum tg_state state = 0; state < TG_STATES; state++)
		if (strcmp(name, tg_state_name(state)) == 0)
			return state;
	return TG_QUIET;
}

int64_t tg_row_total(const json_t *row)
{
	const json_t *traps = json_object_get(row, "traps");
	const uint64_t total = (uint64_t)tg_get_count(traps, "129") + tg_get_count(traps, "130") +
			       tg_get_count(traps, "131");

	return (int64_t)MIN(total, INT64_MAX);
}

static void note_time(GString *notes, const char *words, int64_t time)
{
	g_autofree char *clock = time ? tg_clock_text(time) : NULL;

	if (clock)
		tg_list_add(notes, "%s %s", words, clock);
}

char *tg_row_notes(const json_t *row)
{
	g_autoptr(GString) notes = g_string_new(NULL);

	if (tg_get_flag(row, "chronic"))
		tg_list_add(notes, "chronic");
	note_time(notes, "muted until", tg_get_time(row, "muted_until"));
	if (tg_get_flag(row, "routed_around") && tg_row_state(row) != TG_DISABLED)
		tg_list_add(notes, "routed around");
	note_time(notes, "release at", tg_get_time(row, "release_at"));
	if (*tg_get_text(row, "reason"))
		tg_list_add(notes, "%s", tg_get_text(row, "reason"));
	return tg_safe_text(notes->str);
}

bool tg_rows_share_cable(const json_t *row, const json_t *other)
{
	const json_t *peer = json_object_get(row, "peer");

	return json_equal(json_object_get(peer, "guid"), json_object_get(other, "guid")) &&
	       tg_get_count(peer, "port") == tg_get_count(other, "port");
}

static struct key key_of(json_t *row)
{
	const enum tg_state state = tg_row_state(row);
	const int chronic = tg_get_flag(row, "chronic") ? 2 * TG_NOISY - 1 : 0;
	const bool unmuted = !*tg_get_text(row, "muted_until");

	return (struct key){ json_incref(row), 2 * MAX(2 * (int)state, chronic) + unmuted,
			     tg_row_total(row), tg_get_text(row, "guid"),
			     tg_get_count(row, "port") };
}

static int worse_first(const void *first, const void *second)
{
	const struct key *a = first, *b = second;
	int order;

	if (a->rank != b->rank)
		return b->rank - a->rank;
	if (a->total != b->total)
		return a->total > b->total ? -1 : 1;
	order = strcmp(a->guid, b->guid);
	return order ? order : (a->port > b->port) - (a->port < b->port);
}

void tg_rows_sort(json_t *rows)
{
	const size_t count = json_array_size(rows);
	g_autofree struct key *keys = g_new(struct key, count + 1);

	for (size_t i = 0; i < count; i++)
		keys[i] = key_of(json_array_get(rows, i));
	qsort(keys, count, sizeof(*keys), worse_first);
	for (size_t i = 0; i < count; i++)
		json_array_set_new(rows, i, keys[i].row);
}

void tg_rows_keep_worst(json_t *rows, size_t most)
{
	tg_rows_sort(rows);
	while (json_array_size(rows) > most)
		json_array_remove(rows, json_array_size(rows) - 1);
}

static void move_end(json_t *result, GHashTable *unplaced, const json_t *end)
{
	g_autofree char *key = tg_end_guid_text(end);
	json_t *row = g_hash_table_lookup(unplaced, key);

	if (row)
		json_array_append(result, row);
	g_hash_table_remove(unplaced, key);
}

json_t *tg_rows_by_cable(const json_t *rows, const json_t *all)
{
	g_autoptr(GHashTable) unplaced = NULL;
	json_t *result = json_array();

	unplaced = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (size_t i = 0; i < json_array_size(all); i++) {
		json_t *row = json_array_get(all, i);

		g_hash_table_insert(unplaced, tg_end_guid_text(row), row);
	}
	for (size_t i = 0; i < json_array_size(rows); i++) {
		const json_t *row = json_array_get(rows, i);

		move_end(result, unplaced, row);
		move_end(result, unplaced, json_object_get(row, "peer"));
	}
	return result;
}

static void add_end(struct tg_table *table, const char *mark, const json_t *end, bool guids)
{
	g_autofree char *text = guids ? tg_end_guid_text(end) : tg_end_text(end);
	const int64_t lid = tg_get_count(end, "lid");

	tg_table_take(table, g_strconcat(mark, text, NULL));
	if (lid)
		tg_table_put_count(table, lid);
	else
		tg_table_put(table, "-");
}

static void add_row(struct tg_table *table, const json_t *row, bool second_end, bool guids)
{
	const json_t *traps = json_object_get(row, "traps");

	tg_table_put(table, tg_get_text(row, "state"));
	add_end(table, second_end ? TG_SAME_CABLE : "", row, guids);
	add_end(table, "", json_object_get(row, "peer"), guids);
	tg_table_put_count(table, tg_get_count(traps, "129"));
	tg_table_put_count(table, tg_get_count(traps, "130"));
	tg_table_put_count(table, tg_get_count(traps, "131"));
	tg_table_take(table, tg_rate_text(tg_get_real(row, "rate")));
	tg_table_take(table, tg_clock_text(tg_get_time(row, "since")));
	tg_table_take(table, tg_ago_text(tg_get_time(row, "last")));
	tg_table_take(table, tg_row_notes(row));
}

void tg_rows_print(const json_t *rows, bool guids)
{
	static const char *const titles[] = { "STATE", "PORT",	">LID", "PEER",	 ">LID",
					      ">129",  ">130",	">131", ">RATE", "SINCE",
					      ">LAST", "NOTES", NULL };
	struct tg_table *table = tg_table_new(titles);
	const json_t *above = NULL;

	for (size_t i = 0; i < json_array_size(rows); i++) {
		const json_t *row = json_array_get(rows, i);

		add_row(table, row, tg_rows_share_cable(above, row), guids);
		above = row;
	}
	tg_table_print(table);
	tg_table_free(table);
}
