/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The directory of nodes, behind its lock, which comes before the ledger's. For our own threads. */
#ifndef CORE_NAMES_H
#define CORE_NAMES_H

#include "core/state.h"

/* From a topology with names. */
void tg_names_update(struct tg_core *core, const struct tg_topology *topology);

/* The same from the SM, unless it has just been done: a node can be renamed with no sweep. */
void tg_names_refresh(struct tg_core *core);

/* Of struct tg_node: those that are expected, and may be absent. */
void tg_names_remember(struct tg_core *core, const GArray *nodes);

/* As tg_directory_complete(). */
void tg_names_complete(struct tg_core *core, struct tg_port *port);

const struct tg_directory *tg_names_lock(struct tg_core *core);
void tg_names_unlock(struct tg_core *core);

/* Calls `found`, if given, for each matching port of the node. True if there is one. */
bool tg_names_match(const struct tg_node *node, const struct tg_port_spec *spec,
		    void (*found)(void *context, const struct tg_port *port), void *context);

/*
 * Raises an event for each entry of `protect` that has come to match no port. `anew` is for new
 * options or a new master, and only a master has seen the whole fabric.
 */
void tg_names_review_protect(struct tg_core *core, bool master, bool anew);
void tg_names_read_unmatched(struct tg_core *core, char unmatched[TG_LIST_SIZE]);

#endif
