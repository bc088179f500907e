// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/page/page.h"

#include "fabric/labels.h"
#include "tools/page/picture.h"

static void put_paragraphs(const GPtrArray *paragraphs)
{
	for (guint i = 0; i < paragraphs->len; i++)
		tg_html("<p>%s</p>", (char *)paragraphs->pdata[i]);
}

static void put_header(const struct tg_fabric_state *state)
{
	const struct tg_text tally = tg_state_tally(state);

	tg_html("<header class=\"%s\"><h1>%s</h1>", tg_level_name(state->level),
		*tally.str ? tally.str : state->verdict.str);
	put_paragraphs(state->notes);
	puts("</header>");
}

static void put_end(const struct tg_page_item *item, unsigned int side)
{
	if (item->whole_node)
		tg_html("<bdi>%s</bdi>", tg_short_node_text(&item->ends[side]).str);
	else
		tg_html_port(&item->ends[side]);
	if (item->racks[side])
		tg_html(" (<bdi>%s</bdi>)", item->racks[side]);
}

static void put_ends(const struct tg_page_item *item)
{
	tg_html("<td class=\"end\" title=\"%s\">", tg_guid_text(&item->ends[0]).str);
	put_end(item, 0);
	if (item->ends[1].id.guid) {
		tg_html("<br>&#8596; ");
		put_end(item, 1);
	}
	tg_html("</td>");
}

static void put_lost(const GArray *lost)
{
	const struct tg_port *ends = (const struct tg_port *)(void *)lost->data;

	tg_html("<details><summary>Its cables</summary><ul>");
	for (guint i = 0; i < lost->len; i++, ends += 2) {
		tg_html("<li>port %s to ", tg_numbered_label(&ends[0]).str);
		tg_html_port(&ends[1]);
		tg_html("</li>");
	}
	tg_html("</ul></details>");
}

static void put_item(const struct tg_page_item *item, tg_past_fn *past, const void *data)
{
	tg_html("<tr id=\"f%u\"><td class=\"n\">%u</td><td class=\"word %s\">%s</td>", item->number,
		item->number, tg_level_name(item->level), item->word);
	put_ends(item);
	tg_html("<td class=\"why\">");
	put_paragraphs(item->evidence);
	if (item->lost)
		put_lost(item->lost);
	/* A switch has no history of its own, so its first cable stands for it. */
	if (past)
		past(data,
		     item->lost ? (const struct tg_port *)(void *)item->lost->data : item->ends);
	puts("</td></tr>");
}

static void put_items(const GPtrArray *items, tg_past_fn *past, const void *data)
{
	puts("<h2 id=\"findings\">Findings, worst first</h2>\n<table><thead><tr><th class=\"n\">#</th>"
	     "<th>Finding</th><th>Where</th><th>Evidence, and what to do</th></tr></thead><tbody>");
	for (guint i = 0; i < MIN(items->len, TG_MOST_ITEMS); i++)
		put_item(items->pdata[i], past, data);
	puts("</tbody></table>");
	if (items->len > TG_MOST_ITEMS)
		printf("<p>There are %u more, which <code>scan --json</code> or <code>ports</code> lists.</p>\n",
		       items->len - TG_MOST_ITEMS);
}

static void put_link(const struct tg_cell *cell, const struct tg_page_item *item)
{
	const struct tg_port *own = &item->ends[item->ends[0].id.guid != cell->node->ports->guid];

	tg_html("%s<a href=\"#f%u\">", item == tg_cell_item(cell, 0) ? "" : "; ", item->number);
	if (!item->whole_node)
		tg_html("port %s: ", tg_numbered_label(own).str);
	tg_html("%s</a>", item->word);
}

static void put_switch(const struct tg_cell *cell)
{
	guint i = 0;

	tg_html("<tr id=\"s%u\"><td class=\"end\"><bdi>%s</bdi></td><td class=\"n\">%u</td><td class=\"why\">",
		cell->node->index, cell->name, cell->items->len);
	for (; i < cell->items->len && tg_cell_item(cell, i)->number <= TG_MOST_ITEMS; i++)
		put_link(cell, tg_cell_item(cell, i));
	if (i < cell->items->len)
		printf("%s%u that this page has no room for", i ? "; and " : "",
		       cell->items->len - i);
	puts("</td></tr>");
}

static int most_first(const void *first, const void *second)
{
	const struct tg_cell *a = *(void *const *)first, *b = *(void *const *)second;

	return (int)b->items->len - (int)a->items->len ?: strverscmp(a->name, b->name);
}

static void put_switches(const struct tg_layout *layout)
{
	g_autoptr(GPtrArray) cells = g_ptr_array_new();
	GHashTableIter each;
	void *cell;

	for (g_hash_table_iter_init(&each, layout->cells);
	     g_hash_table_iter_next(&each, NULL, &cell);)
		if (tg_cell_has_own_row(cell))
			g_ptr_array_add(cells, cell);
	if (!cells->len)
		return;
	g_ptr_array_sort(cells, most_first);
	puts("<h2>Switches with several findings</h2>\n<table><thead><tr><th>Switch</th>"
	     "<th class=\"n\">Findings</th><th>Ports</th></tr></thead><tbody>");
	for (guint i = 0; i < cells->len; i++)
		put_switch(cells->pdata[i]);
	puts("</tbody></table>");
}

void tg_page_print(const struct tg_fabric_state *state, tg_past_fn *past, const void *data)
{
	struct tg_layout layout;

	put_header(state);
	if (state->subnet) {
		tg_layout_make(&layout, state);
		if (layout.bands->len)
			tg_picture_print(&layout, state);
	}
	if (state->items->len)
		put_items(state->items, past, data);
	if (state->subnet) {
		put_switches(&layout);
		tg_layout_clear(&layout);
	}
}
