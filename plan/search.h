/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Finds the nodes that one end of a plan's row may mean. */
#ifndef PLAN_SEARCH_H
#define PLAN_SEARCH_H

#include "fabric/directory.h"
#include "plan/plan.h"

#define TG_MOST_CANDIDATES 64

struct tg_plan_index {
	const struct tg_directory *directory;
	GHashTable *stems; /* to an array of the directory's entries */
};

/* Those that match best. */
struct tg_candidates {
	unsigned int count, rank;
	const struct tg_node *nodes[TG_MOST_CANDIDATES];
};

void tg_plan_index_init(struct tg_plan_index *index, const struct tg_directory *directory);
void tg_plan_index_clear(struct tg_plan_index *index);

void tg_plan_search(const struct tg_plan_index *index, const struct tg_plan_end *end,
		    struct tg_candidates *found);

#endif
