/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The links that routes between some leaves could take, or could have taken. */
#ifndef TOOLS_PATH_ALTERNATIVES_H
#define TOOLS_PATH_ALTERNATIVES_H

#include "tools/path/trace.h"

struct tg_alternatives {
	unsigned int count; /* of leaves */
	uint32_t *place; /* by node: a switch's index among all switches, plus one */
	uint32_t switches;
	uint8_t *distances; /* from each switch to each leaf, over every cable that is known */
	uint8_t *limits; /* from each leaf to each: the most links that a route may have had */
};

/*
 * A route may be as long as the present one, or as the shortest without the cables in `out`, which
 * is a set of struct tg_subnet_port. The leaves are those of the trace.
 */
void tg_alternatives_make(struct tg_alternatives *alternatives, const struct tg_subnet *subnet,
			  const struct tg_trace *trace, GHashTable *out);
void tg_alternatives_clear(struct tg_alternatives *alternatives);

/* Whether one could cross a link between the two switches; or pass the first, if both are it. */
bool tg_alternatives_cross(const struct tg_alternatives *alternatives,
			   const struct tg_subnet_node *one, const struct tg_subnet_node *other);

#endif
