/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The fabric in SVG, and the key to it. */
#ifndef TOOLS_PAGE_PICTURE_H
#define TOOLS_PAGE_PICTURE_H

#include "tools/page/layout.h"

/* Findings that the page lists. A fabric without an SM has one for every cable. */
#define TG_MOST_ITEMS 1000

/* A tag leads to the id "fN" of its finding. A switch leads there too, or else to its "sN". */
void tg_picture_print(const struct tg_layout *layout, const struct tg_fabric_state *state);

static inline const struct tg_page_item *tg_cell_item(const struct tg_cell *cell, guint index)
{
	return cell->items->pdata[index];
}

static inline bool tg_cell_has_own_row(const struct tg_cell *cell)
{
	return cell->items->len > 1 ||
	       (cell->items->len && tg_cell_item(cell, 0)->number > TG_MOST_ITEMS);
}

#endif
