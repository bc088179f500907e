/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Where the picture has each switch, and the tags of the worst findings. A tier is a band of
 * switches, and the tags lie in the gap below it, so nothing covers anything else. No I/O.
 */
#ifndef TOOLS_PAGE_LAYOUT_H
#define TOOLS_PAGE_LAYOUT_H

#include "tools/page/bands.h"
#include "tools/page/state.h"

#define TG_MOST_TAGS 12
#define TG_TAG_LINES 3
#define TG_LINE_HEIGHT 14

struct tg_tag {
	const struct tg_page_item *item;
	const struct tg_cell *cells[2]; /* the upper one first; each may be NULL */
	char *lines[TG_TAG_LINES];
	struct tg_box box;
	struct tg_band *band;
	int lane;
};

struct tg_layout {
	GPtrArray *bands; /* from the top */
	GHashTable *cells; /* by node */
	struct tg_tag tags[TG_MOST_TAGS];
	unsigned int tag_count;
	int height;
};

/* The state is complete, and has a subnet. */
void tg_layout_make(struct tg_layout *layout, const struct tg_fabric_state *state);
void tg_layout_clear(struct tg_layout *layout);

#endif
