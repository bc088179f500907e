// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/page/bands.h"

#include "tools/page/families.h"
#include "tools/print/fit.h"

#define ROOM (TG_RIGHT - TG_LEFT)
#define SPACE 8 /* between groups */
#define PADDING 4 /* in a group */
#define NAMED_HEIGHT 30
#define NUMBERED_HEIGHT 18
#define TITLE_HEIGHT 18
#define FEW_ROWS 2 /* of whole names */
#define MOST_ROWS 8 /* of names that have no families */
#define FAMILY_WIDTH (ROOM / 2 - 2 * SPACE) /* so that two fit in a row */
#define MOST_COLUMNS 20 /* of a family */

int tg_label_width(const char *text)
{
	return ((int)tg_text_width(text) * 36 + 4) / 5;
}

/* At least 1. */
static int divide_up(int count, int size)
{
	return MAX((count + size - 1) / size, 1);
}

static struct tg_group *add_group(struct tg_band *band, const char *title)
{
	struct tg_group *group = g_new0(struct tg_group, 1);

	group->title = title ? g_strdup(tg_fit_name(title, TG_LONGEST_LABEL).str) : NULL;
	group->cells = g_ptr_array_new();
	g_ptr_array_add(band->groups, group);
	return group;
}

static void join(struct tg_group *group, struct tg_cell *cell, const char *label)
{
	cell->group = group;
	cell->label = g_strdup(label);
	g_ptr_array_add(group->cells, cell);
}

static int named_width(const struct tg_band *band)
{
	int width = 40;

	for (guint i = 0; i < band->cells->len; i++) {
		const struct tg_cell *cell = band->cells->pdata[i];

		width = MAX(width, tg_label_width(tg_fit_name(cell->name, TG_LONGEST_LABEL).str));
	}
	return width + 2 * SPACE;
}

static void group_singly(struct tg_band *band, int width)
{
	for (guint i = 0; i < band->cells->len; i++) {
		struct tg_cell *cell = band->cells->pdata[i];

		join(add_group(band, NULL), cell, tg_fit_name(cell->name, TG_LONGEST_LABEL).str);
		cell->box = cell->group->box = (struct tg_box){ 0, 0, width, NAMED_HEIGHT };
	}
}

static int step_of(const struct tg_group *group)
{
	int step = 23;

	for (guint i = 0; i < group->cells->len; i++)
		step = MAX(step,
			   tg_label_width(((struct tg_cell *)group->cells->pdata[i])->label) + 7);
	return step;
}

static void fill_grid(struct tg_group *group)
{
	const int count = (int)group->cells->len, top = *group->title ? TITLE_HEIGHT : PADDING;
	const int step = step_of(group);
	const int rows = divide_up(count, *group->title ? MIN(FAMILY_WIDTH / step, MOST_COLUMNS) :
							  2 * MOST_COLUMNS);
	const int columns = divide_up(count, rows);

	for (int i = 0; i < count; i++)
		((struct tg_cell *)group->cells->pdata[i])->box =
			(struct tg_box){ PADDING + i % columns * step,
					 top + i / columns * (NUMBERED_HEIGHT + 3), step - 3,
					 NUMBERED_HEIGHT };
	group->box.width = MAX(columns * step - 3, tg_label_width(group->title)) + 2 * PADDING;
	group->box.height = top + rows * (NUMBERED_HEIGHT + 3) - 3 + PADDING;
}

static void group_by_family(struct tg_band *band, unsigned int place)
{
	g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (guint i = 0; i < band->cells->len; i++) {
		struct tg_cell *cell = band->cells->pdata[i];
		const struct tg_text family = tg_name_family(cell->name, place);
		struct tg_group *group = g_hash_table_lookup(groups, family.str);

		if (!group)
			g_hash_table_insert(groups, g_strdup(family.str),
					    group = add_group(band, family.str));
		join(group, cell, tg_name_number(cell->name, place).str);
	}
	for (guint i = 0; i < band->groups->len; i++)
		fill_grid(band->groups->pdata[i]);
}

/* Their names show only under the pointer, and in their findings. */
static void group_without_names(struct tg_band *band)
{
	struct tg_group *group = add_group(band, "");

	for (guint i = 0; i < band->cells->len; i++)
		join(group, band->cells->pdata[i], "");
	fill_grid(group);
}

static void make_groups(struct tg_band *band)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	const int width = named_width(band);
	const int rows = divide_up((int)band->cells->len, ROOM / (width + SPACE));
	unsigned int families, place;

	for (guint i = 0; i < band->cells->len; i++)
		g_ptr_array_add(names, ((struct tg_cell *)band->cells->pdata[i])->name);
	place = tg_best_place(names, &families);
	if (rows > FEW_ROWS && families <= names->len / 2)
		group_by_family(band, place);
	else if (rows <= MOST_ROWS)
		group_singly(band, width);
	else
		group_without_names(band);
}

static void move(struct tg_group *group, int x, int y)
{
	group->box.x += x;
	group->box.y += y;
	for (guint i = 0; i < group->cells->len; i++) {
		struct tg_cell *cell = group->cells->pdata[i];

		cell->box.x += x;
		cell->box.y += y;
	}
}

/* The group that begins the next row, if rows are that wide. */
static guint end_of_row(const struct tg_band *band, guint first, int room, int *used)
{
	struct tg_group **groups = (struct tg_group **)band->groups->pdata;
	guint end = first;

	*used = 0;
	do
		*used += groups[end++]->box.width + SPACE;
	while (end < band->groups->len && *used + groups[end]->box.width + SPACE <= room);
	return end;
}

static int count_rows(const struct tg_band *band, int room)
{
	int rows = 0, used;

	for (guint first = 0; first < band->groups->len; rows++)
		first = end_of_row(band, first, room, &used);
	return rows;
}

/* The least that needs no further row, so that the last row is about as full as the others. */
static int even_room(const struct tg_band *band)
{
	const int rows = count_rows(band, ROOM);
	int room = ROOM;

	while (room > SPACE && count_rows(band, room - SPACE) == rows)
		room -= SPACE;
	return room;
}

/* Spreads groups over a new row, and returns the next. */
static guint fill_row(struct tg_band *band, guint first, int room)
{
	struct tg_group **groups = (struct tg_group **)band->groups->pdata;
	const int y = band->height ? band->height + SPACE : 0;
	int used, x = TG_LEFT;
	const guint end = end_of_row(band, first, room, &used);
	const int share = (ROOM - used) / (int)MAX(end - first, 1) + SPACE;

	for (guint i = first; i < end; i++) {
		move(groups[i], x + share / 2, y);
		x += groups[i]->box.width + share;
		band->height = MAX(band->height, y + groups[i]->box.height);
	}
	return end;
}

static int by_name(const void *first, const void *second)
{
	const struct tg_cell *a = *(void *const *)first, *b = *(void *const *)second;

	return strverscmp(a->name, b->name);
}

void tg_band_arrange(struct tg_band *band)
{
	int room;

	g_ptr_array_sort(band->cells, by_name);
	make_groups(band);
	room = even_room(band);
	for (guint first = 0; first < band->groups->len;)
		first = fill_row(band, first, room);
}

void tg_band_move_down(struct tg_band *band, int y)
{
	band->y = y;
	for (guint i = 0; i < band->groups->len; i++)
		move(band->groups->pdata[i], 0, y);
}

void tg_band_free(void *data)
{
	struct tg_band *band = data;

	for (guint i = 0; i < band->groups->len; i++) {
		struct tg_group *group = band->groups->pdata[i];

		g_ptr_array_unref(group->cells);
		g_free(group->title);
		g_free(group);
	}
	g_ptr_array_unref(band->groups);
	g_ptr_array_unref(band->cells);
	g_free(band);
}
