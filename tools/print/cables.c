// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/print/cables.h"

#include <inttypes.h>

#define LEAST_FOLDED 3

static void clear_line(void *data)
{
	struct tg_cable_line *line = data;

	g_clear_pointer(&line->folded, g_ptr_array_unref);
}

static bool is_listed(GHashTable *listed, const struct tg_record *row)
{
	const struct tg_record *other = g_hash_table_lookup(listed, &row->peer.port.id);

	return g_hash_table_contains(listed, &row->end.port.id) ||
	       (other && tg_same_port(other->peer.port.id, row->end.port.id));
}

static void add_cables(struct tg_cable_list *list, const GArray *rows, bool keep_healthy)
{
	g_autoptr(GHashTable) listed = tg_port_table_new(NULL);

	for (guint i = 0; i < rows->len; i++) {
		struct tg_record *row = tg_row_at(rows, i);
		const struct tg_cable_line line = { row, .problem = tg_row_problem(row) };

		if (is_listed(listed, row))
			continue;
		g_hash_table_insert(listed, &row->end.port.id, row);
		if (line.problem == TG_NO_PROBLEM && !keep_healthy)
			list->healthy++;
		else
			g_array_append_val(list->lines, line);
	}
}

/* Lines that tie keep the order of their rows. */
static int worst_first(const void *first, const void *second)
{
	const struct tg_cable_line *a = first, *b = second;
	const bool a_calls = tg_problem_is_fault(a->problem) && !tg_record_is_muted(a->row),
		   b_calls = tg_problem_is_fault(b->problem) && !tg_record_is_muted(b->row);

	return b_calls - a_calls ?: (int)a->problem - (int)b->problem;
}

/* These befall a switch's cables together. A cable that also sends traps keeps its own line. */
static bool may_fold(const struct tg_cable_line *line)
{
	return (line->problem == TG_PROBLEM_SWITCH_GONE || line->problem == TG_PROBLEM_DRAINED ||
		line->problem == TG_PROBLEM_PROVING || line->problem == TG_PROBLEM_HOST_OFF ||
		line->problem == TG_PROBLEM_JUST_DOWN || line->problem == TG_PROBLEM_TRAINING) &&
	       line->row->end.state == TG_QUIET && line->row->peer.state == TG_QUIET;
}

/* The cables at one switch of which the same is to be said. */
struct group {
	unsigned int size;
	GPtrArray *members; /* the rows of those that have no larger group */
	bool placed;
};

struct place {
	struct group *groups[2];
	unsigned int side;
};

static void free_group(void *data)
{
	struct group *group = data;

	g_ptr_array_unref(group->members);
	g_free(group);
}

static const struct tg_port *end_of(const struct tg_record *row, unsigned int side)
{
	return side ? &row->peer.port : &row->end.port;
}

struct tg_text tg_folded_notes(const struct tg_cable_line *line)
{
	struct tg_record row = *line->row;

	/* Links come and go during maintenance, and the switch is still to have one line. */
	if (line->problem == TG_PROBLEM_DRAINED)
		row.conditions[TG_CAUSE_DOWN].since = 0;
	return tg_row_details(&row, tg_short_port_text);
}

static struct group *join(GHashTable *groups, const struct tg_cable_line *line, unsigned int side)
{
	const struct tg_port *port = end_of(line->row, side);
	g_autofree char *key = NULL;
	struct group *group;

	if (port->type != TG_NODE_SWITCH || !may_fold(line))
		return NULL;
	key = g_strdup_printf("%" PRIx64 " %u %s", port->id.guid, line->problem,
			      tg_folded_notes(line).str);
	group = g_hash_table_lookup(groups, key);
	if (!group) {
		group = g_new(struct group, 1);
		*group = (struct group){ .members = g_ptr_array_new() };
		g_hash_table_insert(groups, g_steal_pointer(&key), group);
	}
	group->size++;
	return group;
}

static unsigned int size_of(const struct group *group)
{
	return group ? group->size : 0;
}

/* A cable between two switches goes with the one that has more of its like. */
static void choose_groups(const struct tg_cable_list *list, GHashTable *groups,
			  struct place *places)
{
	for (guint i = 0; i < list->lines->len; i++)
		for (unsigned int side = 0; side < 2; side++)
			places[i].groups[side] = join(groups, tg_cable_line_at(list, i), side);
	for (guint i = 0; i < list->lines->len; i++) {
		struct place *place = &places[i];

		place->side = size_of(place->groups[1]) > size_of(place->groups[0]);
		if (place->groups[place->side])
			g_ptr_array_add(place->groups[place->side]->members,
					(void *)tg_cable_line_at(list, i)->row);
	}
}

static void fold(struct tg_cable_list *list)
{
	g_autoptr(GHashTable) groups =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_group);
	struct place *places = g_new(struct place, list->lines->len);
	guint kept = 0;

	choose_groups(list, groups, places);
	for (guint i = 0; i < list->lines->len; i++) {
		struct group *group = places[i].groups[places[i].side];
		struct tg_cable_line line = *tg_cable_line_at(list, i);

		if (group && group->placed)
			continue;
		if (group && group->members->len >= LEAST_FOLDED) {
			line.hub = end_of(line.row, places[i].side);
			line.folded = g_ptr_array_ref(group->members);
			group->placed = true;
		}
		*tg_cable_line_at(list, kept++) = line;
	}
	g_array_set_size(list->lines, kept);
	g_free(places);
}

struct tg_cable_list tg_cable_list_new(const GArray *rows, unsigned int choices)
{
	struct tg_cable_list list = { .lines = g_array_new(FALSE, FALSE,
							   sizeof(struct tg_cable_line)) };

	add_cables(&list, rows, choices & TG_KEEP_HEALTHY);
	g_array_sort(list.lines, worst_first);
	if (choices & TG_FOLD)
		fold(&list);
	g_array_set_clear_func(list.lines, clear_line);
	return list;
}

void tg_cable_list_clear(struct tg_cable_list *list)
{
	g_clear_pointer(&list->lines, g_array_unref);
}

const struct tg_port *tg_folded_end(const struct tg_cable_line *line, guint index, bool far)
{
	const struct tg_record *row = line->folded->pdata[index];

	return end_of(row, (row->end.port.id.guid == line->hub->id.guid) == far);
}
