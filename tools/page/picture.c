// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/page/picture.h"

#include "fabric/tiers.h"
#include "tools/page/markup.h"

#define SEVERAL 4 /* bad cables point to their switch */
#define MANY_LINKS 24 /* are drawn fainter */
#define MOST_LINKS 1500 /* more would be one grey area */

static void put_rect(struct tg_box box)
{
	printf("<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/>", box.x, box.y, box.width,
	       box.height);
}

static void put_label(const char *text, int x, int y, bool is_word)
{
	if (!*text)
		return;
	printf("<text x=\"%d\" y=\"%d\"%s", x, y, is_word ? " class=\"word\"" : "");
	if (text[strspn(text, G_CSET_DIGITS)])
		printf(" textLength=\"%d\" lengthAdjust=\"spacingAndGlyphs\"",
		       tg_label_width(text));
	tg_html(">%s</text>", text);
}

/* From the bottom of one group to the top of the other, or in a bow if both are in one tier. */
static void add_link(GHashTable *paths, const struct tg_cell *upper, const struct tg_cell *lower)
{
	const struct tg_box a = upper->group->box, b = lower->group->box;

	if (upper->band != lower->band)
		g_hash_table_add(paths, g_strdup_printf("M%d %dL%d %d", tg_box_middle(a),
							a.y + a.height, tg_box_middle(b), b.y));
	else if (a.x < b.x || (a.x == b.x && a.y < b.y))
		g_hash_table_add(paths, g_strdup_printf("M%d %dQ%d %d %d %d", tg_box_middle(a),
							a.y + a.height,
							(tg_box_middle(a) + tg_box_middle(b)) / 2,
							upper->band->y + upper->band->height + 48,
							tg_box_middle(b), b.y + b.height));
}

/* One line stands for all the Active cables between two groups. */
static void put_links(const struct tg_layout *layout, const struct tg_subnet *subnet)
{
	g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	GHashTableIter each;
	void *path;

	TG_EACH_SUBNET_NODE (subnet, node)
		TG_EACH_SUBNET_PORT (node, port) {
			const struct tg_cell *near = g_hash_table_lookup(layout->cells, node),
					     *far = port->peer ?
							    g_hash_table_lookup(layout->cells,
										port->peer->node) :
							    NULL;

			if (near && far && port->state == TG_PORT_ACTIVE &&
			    near->band->tier >= far->band->tier)
				add_link(paths, near, far);
		}
	if (g_hash_table_size(paths) > MOST_LINKS)
		return;
	printf("<path class=\"links%s\" d=\"",
	       g_hash_table_size(paths) > MANY_LINKS ? " many" : "");
	for (g_hash_table_iter_init(&each, paths); g_hash_table_iter_next(&each, &path, NULL);)
		fputs(path, stdout);
	puts("\"/>");
}

static const char *mark_of(const struct tg_cell *cell)
{
	for (guint i = 0; i < cell->items->len; i++)
		if (tg_cell_item(cell, i)->lost && tg_cell_item(cell, i)->level == TG_LEVEL_FAULT)
			return " gone";
	return cell->items->len >= SEVERAL &&
			       tg_cell_item(cell, SEVERAL - 1)->level == TG_LEVEL_FAULT ?
		       " several" :
		       "";
}

static void open_marked(const struct tg_cell *cell)
{
	const struct tg_page_item *worst = tg_cell_item(cell, 0);
	const bool own_row = tg_cell_has_own_row(cell);

	tg_html("<a href=\"#%s%u\" class=\"switch %s%s\"><title>%s: %s", own_row ? "s" : "f",
		own_row ? cell->node->index : worst->number, tg_level_name(worst->level),
		mark_of(cell), cell->name, worst->word);
	if (cell->items->len > 1)
		printf(", and %u more", cell->items->len - 1);
	fputs("</title>", stdout);
}

static void put_cell(const struct tg_cell *cell)
{
	if (cell->items->len)
		open_marked(cell);
	else
		tg_html("<g class=\"switch\"><title>%s</title>", cell->name);
	put_rect(cell->box);
	put_label(cell->label, tg_box_middle(cell->box), cell->box.y + cell->box.height / 2 + 4,
		  false);
	puts(cell->items->len ? "</a>" : "</g>");
}

static void put_cells(const struct tg_layout *layout, bool marked)
{
	for (guint i = 0; i < layout->bands->len; i++) {
		const struct tg_band *band = layout->bands->pdata[i];

		for (guint each = 0; each < band->cells->len; each++) {
			const struct tg_cell *cell = band->cells->pdata[each];

			if (marked == !!cell->items->len)
				put_cell(cell);
		}
	}
}

static void put_count(int y, unsigned int count, const char *one, const char *several)
{
	if (count)
		printf("<text class=\"count\" x=\"0\" y=\"%d\">%u %s</text>", y, count,
		       count == 1 ? one : several);
}

static unsigned int count_adapters(const struct tg_band *band)
{
	unsigned int count = 0;

	for (guint i = 0; i < band->cells->len; i++)
		TG_EACH_SUBNET_PORT (((struct tg_cell *)band->cells->pdata[i])->node, port)
			count += tg_subnet_leads_to_host(port);
	return count;
}

static void put_band(const struct tg_band *band)
{
	static const char *const titles[] = { "No tier", "Leaves", "Spines", "Cores" };

	tg_html("<text class=\"tier\" x=\"0\" y=\"%d\">%s</text>", band->y + 12,
		band->tier < G_N_ELEMENTS(titles) ? titles[band->tier] :
						    tg_text("Tier %u", band->tier).str);
	put_count(band->y + 29, band->cells->len, "switch", "switches");
	put_count(band->y + 45, count_adapters(band), "host link", "host links");
	for (guint i = 0; i < band->groups->len; i++) {
		const struct tg_group *group = band->groups->pdata[i];

		if (!group->title)
			continue;
		fputs("<g class=\"group\">", stdout);
		put_rect(group->box);
		put_label(group->title, group->box.x + 4 + tg_label_width(group->title) / 2,
			  group->box.y + 13, false);
		puts("</g>");
	}
}

/* It leaves the band straight, and in a family between two columns, so that it hides no number. */
static void put_lead(const struct tg_tag *tag, const struct tg_cell *cell)
{
	const bool below = cell->box.y > tag->box.y;
	const int x =
		cell->group->title ? cell->box.x + cell->box.width + 1 : tg_box_middle(cell->box);

	printf("M%d %dH%dV%dL%d %d", tg_box_middle(cell->box), cell->box.y + cell->box.height / 2,
	       x, cell->band->y + (below ? 0 : cell->band->height), tg_box_middle(tag->box),
	       tag->box.y + (below ? tag->box.height : 0));
}

static void put_line(const struct tg_tag *tag)
{
	printf("<path class=\"cable %s\" d=\"", tg_level_name(tag->item->level));
	for (unsigned int side = 0; side < 2; side++)
		if (tag->cells[side])
			put_lead(tag, tag->cells[side]);
	fputs("\"/>", stdout);
}

/* The tag is the same link, and is the one for the keyboard. */
static void put_cable(const struct tg_tag *tag)
{
	printf("<a href=\"#f%u\" tabindex=\"-1\">", tag->item->number);
	put_line(tag);
	puts("</a>");
}

/* Among so many marks a line cannot be followed, so it shows only while its tag is pointed at. */
static bool is_crowded(const struct tg_fabric_state *state)
{
	return state->items->len > TG_MOST_TAGS &&
	       ((struct tg_page_item *)state->items->pdata[TG_MOST_TAGS])->level > TG_LEVEL_ASIDE;
}

static void put_tag(const struct tg_tag *tag, bool with_line)
{
	printf("<a href=\"#f%u\" class=\"tag %s\">", tag->item->number,
	       tg_level_name(tag->item->level));
	if (with_line)
		put_line(tag);
	put_rect(tag->box);
	for (int i = 0; i < TG_TAG_LINES; i++)
		put_label(tag->lines[i], tg_box_middle(tag->box),
			  tag->box.y + 1 + (i + 1) * TG_LINE_HEIGHT, !i);
	puts("</a>");
}

static void put_key(const struct tg_layout *layout, const struct tg_fabric_state *state)
{
	static const char *const marks[][2] = {
		{ "switch", "no finding" },
		{ "fault", "bad cables" },
		{ "fault several", G_STRINGIFY(SEVERAL) " or more" },
		{ "gone", "gone" },
		{ "doubt", "unread or in doubt" },
		{ "aside", "muted, drained or host off" },
	};

	fputs("<p class=\"key\">", stdout);
	for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
		printf("<span><svg width=\"24\" height=\"20\" class=\"%s\"><rect x=\"2\" y=\"2\" "
		       "width=\"20\" height=\"16\"/></svg> %s</span> ",
		       i ? marks[i][0] : "", marks[i][1]);
	fputs("<br>Grey lines are Active cables. ", stdout);
	if (layout->tag_count && layout->tag_count < state->items->len)
		printf("Tags show the worst %u of %u findings. ", layout->tag_count,
		       state->items->len);
	puts(state->items->len ? "Click a mark for its evidence.</p>" : "</p>");
}

/* What comes later lies on top: a marked cable passes over sound switches, and under the rest. */
void tg_picture_print(const struct tg_layout *layout, const struct tg_fabric_state *state)
{
	printf("<svg id=\"fabric\" viewBox=\"0 0 %d %d\" aria-label=\"The switches by tier\">\n",
	       TG_PICTURE_WIDTH, layout->height);
	put_links(layout, state->subnet);
	for (guint i = 0; i < layout->bands->len; i++)
		put_band(layout->bands->pdata[i]);
	put_cells(layout, false);
	for (unsigned int i = 0; i < layout->tag_count && !is_crowded(state); i++)
		put_cable(&layout->tags[i]);
	put_cells(layout, true);
	for (unsigned int i = 0; i < layout->tag_count; i++)
		put_tag(&layout->tags[i], is_crowded(state));
	puts("</svg>");
	put_key(layout, state);
}
