/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Which links routing is to avoid: those of noisy ports, as far as every switch keeps a way to
 * every other. For OpenSM's sweeper, while it holds the subnet lock for writing.
 */
#ifndef PLUGIN_ACT_MARKS_H
#define PLUGIN_ACT_MARKS_H

#include "plugin/core.h"

struct tg_mark {
	osm_physp_t *physp;
	osm_physp_t *peer;
	struct tg_port_id id;
	uint32_t run;
	bool down;
	bool avoided;
};

struct tg_marks {
	struct tg_mark *list;
	uint32_t count;
};

/* Without memory it chooses none. */
void tg_marks_choose(struct tg_core *core, struct tg_marks *marks);

/* Sets OpenSM's health marks, and takes the avoided links out of its picture until restored. */
void tg_marks_prepare(osm_subn_t *subnet, const struct tg_marks *marks);
void tg_marks_restore(const struct tg_marks *marks);

/* Tells the ledger what became of each port, and frees the list. */
void tg_marks_finish(struct tg_core *core, struct tg_marks *marks);

#endif
