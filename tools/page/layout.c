// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/page/layout.h"

#include "fabric/tiers.h"
#include "tools/print/fit.h"
#include "tools/print/words.h"

#define TAG_HEIGHT (TG_TAG_LINES * TG_LINE_HEIGHT + 8)
#define TAG_SPACE 8
#define MARGIN 32 /* above and below the tags of a gap */
#define EMPTY_GAP 80
#define NARROW_GAP 32 /* below a single switch */

static void free_cell(void *data)
{
	struct tg_cell *cell = data;

	g_ptr_array_unref(cell->items);
	g_free(cell->name);
	g_free(cell->label);
	g_free(cell);
}

static struct tg_band *band_of(struct tg_layout *layout, unsigned int tier)
{
	struct tg_band **bands = (struct tg_band **)layout->bands->pdata, *band;
	guint i = 0;

	while (i < layout->bands->len && bands[i]->tier > tier)
		i++;
	if (i < layout->bands->len && bands[i]->tier == tier)
		return bands[i];
	band = g_new(struct tg_band, 1);
	*band = (struct tg_band){ tier, .cells = g_ptr_array_new(), .groups = g_ptr_array_new() };
	g_ptr_array_insert(layout->bands, (int)i, band);
	return band;
}

static void add_cell(struct tg_layout *layout, const struct tg_subnet_node *node, unsigned int tier)
{
	const struct tg_port port = tg_subnet_describe(node->ports);
	struct tg_cell *cell = g_new(struct tg_cell, 1);

	*cell = (struct tg_cell){ node, g_strdup(tg_short_node_text(&port).str),
				  .band = band_of(layout, tier), .items = g_ptr_array_new() };
	g_ptr_array_add(cell->band->cells, cell);
	g_hash_table_insert(layout->cells, (void *)node, cell);
}

static struct tg_cell *cell_of(const struct tg_layout *layout, const struct tg_fabric_state *state,
			       const struct tg_port *port)
{
	return g_hash_table_lookup(layout->cells, tg_state_switch(state, port));
}

static char *end_line(const struct tg_page_item *item, unsigned int side)
{
	const struct tg_port *port = &item->ends[side];

	if (!port->id.guid)
		return g_strdup(item->extent);
	return g_strdup(tg_fit_name(item->whole_node ? tg_short_node_text(port).str :
						       tg_short_port_text(port).str,
				    TG_LONGEST_LABEL)
				.str);
}

static bool is_free(const struct tg_layout *layout, const struct tg_tag *tag)
{
	if (tag->box.x < TG_LEFT || tag->box.x + tag->box.width > TG_RIGHT)
		return false;
	for (const struct tg_tag *other = layout->tags; other < tag; other++)
		if (other->band == tag->band && other->lane == tag->lane &&
		    tag->box.x < other->box.x + other->box.width + TAG_SPACE &&
		    other->box.x < tag->box.x + tag->box.width + TAG_SPACE)
			return false;
	return true;
}

/* As near to its switches as there is room, in the first lane that has any. */
static void place(const struct tg_layout *layout, struct tg_tag *tag)
{
	const struct tg_cell *upper = tag->cells[0], *lower = tag->cells[1] ?: upper;
	const int middle =
		upper ? (tg_box_middle(upper->box) + tg_box_middle(lower->box)) / 2 : TG_LEFT;

	for (;; tag->lane++)
		for (int shift = 0; shift<TG_PICTURE_WIDTH; shift = shift> 0 ? -shift : 4 - shift) {
			tag->box.x = middle - tag->box.width / 2 + shift;
			if (!is_free(layout, tag))
				continue;
			tag->band->lanes = MAX(tag->band->lanes, tag->lane + 1);
			return;
		}
}

static void add_tag(struct tg_layout *layout, const struct tg_page_item *item,
		    struct tg_cell *cells[2])
{
	const bool turned = cells[1] && (!cells[0] || cells[1]->band->tier > cells[0]->band->tier);
	struct tg_tag *tag = &layout->tags[layout->tag_count++];

	*tag = (struct tg_tag){
		item,
		{ cells[turned], cells[!turned] },
		{ g_strdup(tg_fit_name(tg_text("#%u %s", item->number, item->word).str,
				       TG_LONGEST_LABEL)
				   .str),
		  end_line(item, turned), end_line(item, !turned) },
		.box.height = TAG_HEIGHT,
		.band = cells[turned] ? cells[turned]->band :
					layout->bands->pdata[layout->bands->len - 1]
	};
	for (unsigned int i = 0; i < TG_TAG_LINES; i++)
		tag->box.width = MAX(tag->box.width, tg_label_width(tag->lines[i]) + 2 * TAG_SPACE);
	place(layout, tag);
}

static void add_item(struct tg_layout *layout, const struct tg_fabric_state *state,
		     struct tg_page_item *item)
{
	struct tg_cell *cells[] = { cell_of(layout, state, &item->ends[0]),
				    cell_of(layout, state, &item->ends[1]) };

	if (cells[0])
		g_ptr_array_add(cells[0]->items, item);
	if (cells[1] && cells[1] != cells[0])
		g_ptr_array_add(cells[1]->items, item);
	/* Hundreds of hosts may be off, and a few of them are not worth a tag each. */
	if (item->level == TG_LEVEL_ASIDE && state->items->len > TG_MOST_TAGS)
		return;
	if (layout->tag_count < TG_MOST_TAGS && layout->bands->len)
		add_tag(layout, item, cells);
}

/* Only now is it known how high each gap has to be. */
static void stack(struct tg_layout *layout)
{
	int y = 4;

	for (guint i = 0; i < layout->bands->len; i++) {
		struct tg_band *band = layout->bands->pdata[i];
		const int tags = band->lanes * (TAG_HEIGHT + TAG_SPACE) - TAG_SPACE;

		tg_band_move_down(band, y);
		y += band->height;
		layout->height = y + (band->lanes ? MARGIN + tags + 4 : MARGIN);
		y += band->lanes	  ? tags + 2 * MARGIN :
		     band->cells->len > 1 ? EMPTY_GAP :
					    NARROW_GAP;
	}
	for (struct tg_tag *tag = layout->tags; tag < layout->tags + layout->tag_count; tag++)
		tag->box.y = tag->band->y + tag->band->height + MARGIN +
			     tag->lane * (TAG_HEIGHT + TAG_SPACE);
}

void tg_layout_make(struct tg_layout *layout, const struct tg_fabric_state *state)
{
	g_autoptr(GHashTable) tiers = tg_find_tiers(state->subnet);

	*layout = (struct tg_layout){ g_ptr_array_new_with_free_func(tg_band_free),
				      .cells = g_hash_table_new_full(NULL, NULL, NULL, free_cell) };
	TG_EACH_SUBNET_NODE (state->subnet, node)
		if (node->type == TG_NODE_SWITCH)
			add_cell(layout, node, tg_tier_of(tiers, node));
	for (guint i = 0; i < layout->bands->len; i++)
		tg_band_arrange(layout->bands->pdata[i]);
	for (guint i = 0; i < state->items->len; i++)
		add_item(layout, state, state->items->pdata[i]);
	stack(layout);
}

void tg_layout_clear(struct tg_layout *layout)
{
	for (unsigned int i = 0; i < layout->tag_count * TG_TAG_LINES; i++)
		g_free(layout->tags[i / TG_TAG_LINES].lines[i % TG_TAG_LINES]);
	g_ptr_array_unref(layout->bands);
	g_hash_table_unref(layout->cells);
}
