/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* From an order's operands, which may be lists, ranges and whole nodes, to its links. */
#ifndef TOOLS_CLIENT_TARGETS_H
#define TOOLS_CLIENT_TARGETS_H

#include "tools/client/call.h"

/* Of struct tg_port_spec, with commas undone. Does not return after a mistake. */
GArray *tg_specs_of(char *const *operands);

struct tg_targets {
	GArray *rows; /* of struct tg_record: each cable once, or a switch's port 0 for all of it */
	bool whole; /* some node with several links was named without a port */
};

/* `awaited` stands for the order. Fails unless every operand names some cable. */
bool tg_targets_find(struct tg_targets *targets, char *const *operands, enum tg_pending awaited,
		     GError **error);

/*
 * The cables that are down, miswired or degraded; or else those that we have disabled or drained.
 */
bool tg_targets_find_all(struct tg_targets *targets, bool unexpected, GError **error);

#endif
