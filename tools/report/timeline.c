// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A cable's marks as a picture, in SVG. The page has the styles of its classes. */
#include "tools/report/ranking.h"

#define SLOTS 120
#define SLOT_WIDTH 4
#define BASE 22 /* bars stand on this line, and time out of service lies under it */
#define DECADE 3 /* of a bar's height, for each tenfold weight */

struct slot {
	double weight;
	uint32_t causes;
	uint8_t oper;
	bool repair, relapse;
};

static unsigned int slot_at(tg_time time, tg_time from, tg_time until)
{
	const double part = (double)tg_since(time, from) / (double)MAX(tg_since(until, from), 1);

	return (unsigned int)MIN(part * SLOTS, SLOTS - 1);
}

static void spread(struct slot slots[SLOTS], const struct tg_mark *mark, tg_time from,
		   tg_time until)
{
	const unsigned int last = slot_at(mark->until, from, until);
	const unsigned int first = MIN(slot_at(mark->from, from, until), last);

	for (unsigned int i = first; i <= last; i++) {
		slots[i].weight += mark->weight / (double)(last - first + 1);
		slots[i].causes |= mark->causes;
		slots[i].oper = MAX(slots[i].oper, mark->oper);
	}
	slots[last].repair |= mark->repair;
	slots[last].relapse |= mark->relapse;
}

static unsigned int height_of(const struct slot *slot)
{
	unsigned int height = slot->weight > 0 || slot->causes ? DECADE : 0;

	for (uint64_t weight = (uint64_t)MIN(slot->weight, 1e9); weight >= 10; weight /= 10)
		height += DECADE;
	return MIN(height, BASE - 4);
}

static void draw_slot(const struct slot *slot, unsigned int x, GString *paths[])
{
	const unsigned int height = height_of(slot);

	if (height)
		g_string_append_printf(paths[!!slot->causes], "M%u %uv-%uh3v%uz", x, BASE, height,
				       height);
	if (slot->repair)
		g_string_append_printf(paths[5], "M%u 0h6l-3 6z", x - 1);
	if (slot->relapse)
		g_string_append_printf(paths[6], "M%u 0l3 3l-3 3l-3-3z", x + 2);
}

/* One line for each stretch in one state. Their styles differ in weight and dashes too. */
static void draw_outages(const struct slot slots[SLOTS], GString *paths[])
{
	for (unsigned int first = 0, end = 0; first < SLOTS; first = end) {
		while (end < SLOTS && slots[end].oper == slots[first].oper)
			end++;
		if (slots[first].oper)
			g_string_append_printf(paths[1 + slots[first].oper], "M%u %uh%u",
					       (first + 1) * SLOT_WIDTH, BASE + 4,
					       (end - first) * SLOT_WIDTH);
	}
}

void tg_timeline_print(const GArray *marks, tg_time from, tg_time until)
{
	static const char *const classes[] = { "signs", "bad",	  "drained", "disabled",
					       "down",	"repair", "relapse" };
	GString *paths[G_N_ELEMENTS(classes)];
	struct slot slots[SLOTS] = { 0 };

	for (guint i = 0; marks && i < marks->len; i++)
		spread(slots, &g_array_index(marks, struct tg_mark, i), from, until);
	for (size_t i = 0; i < G_N_ELEMENTS(classes); i++)
		paths[i] = g_string_new(NULL);
	for (unsigned int i = 0; i < SLOTS; i++)
		draw_slot(&slots[i], (i + 1) * SLOT_WIDTH, paths);
	draw_outages(slots, paths);

	printf("<svg viewBox=\"0 0 %d 28\" role=\"img\" aria-label=\"timeline\">"
	       "<path class=\"axis\" d=\"M%d %dh%dv1h-%dz\"/>",
	       (SLOTS + 2) * SLOT_WIDTH, SLOT_WIDTH, BASE, SLOTS * SLOT_WIDTH, SLOTS * SLOT_WIDTH);
	for (size_t i = 0; i < G_N_ELEMENTS(classes); i++) {
		if (paths[i]->len)
			printf("<path class=\"%s\" d=\"%s\"/>", classes[i], paths[i]->str);
		g_string_free(paths[i], TRUE);
	}
	fputs("</svg>", stdout);
}
