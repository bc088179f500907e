/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Lays out the switches of one tier: by name if they are few, and else by family and number. */
#ifndef TOOLS_PAGE_BANDS_H
#define TOOLS_PAGE_BANDS_H

#include "fabric/subnet.h"

#define TG_PICTURE_WIDTH 1200
#define TG_LEFT 110 /* the tiers' titles are before this */
#define TG_RIGHT (TG_PICTURE_WIDTH - 4)
#define TG_LONGEST_LABEL 30 /* columns */

struct tg_box {
	int x, y, width, height;
};

/* Switches whose names differ in one number, or else a single switch. */
struct tg_group {
	struct tg_box box;
	char *title; /* NULL for a single switch */
	GPtrArray *cells;
};

struct tg_band {
	unsigned int tier; /* 0 for switches that lead to no host */
	GPtrArray *cells, *groups;
	int y, height;
	int lanes; /* rows of tags below it */
};

struct tg_cell {
	const struct tg_subnet_node *node;
	char *name, *label;
	struct tg_box box;
	struct tg_band *band;
	struct tg_group *group;
	GPtrArray *items; /* its findings, the worst first */
};

/* In the picture's font. The picture holds each label to this, whatever font the browser has. */
int tg_label_width(const char *text);

static inline int tg_box_middle(struct tg_box box)
{
	return box.x + box.width / 2;
}

/* Gives the band its groups and height, and each cell a label and a box, as if the band's y were 0.
 */
void tg_band_arrange(struct tg_band *band);

void tg_band_move_down(struct tg_band *band, int y);

/* For a GPtrArray of bands. */
void tg_band_free(void *data);

#endif
