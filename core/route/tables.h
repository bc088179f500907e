/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Moves entries between the tables of route/ and the SM's two for each switch. The caller holds the
 * subnet lock for writing.
 */
#ifndef CORE_ROUTE_TABLES_H
#define CORE_ROUTE_TABLES_H

#include "core/state.h"

void tg_tables_read(struct tg_core *core, const struct tg_topology *topology, enum tg_lft_kind kind,
		    uint8_t *table);

/* A quicker copy of the new tables. False without memory. Filling `table` from it takes no lock. */
bool tg_tables_copy_rows(struct tg_core *core, struct tg_routing_copy *copy);
void tg_tables_from_rows(const struct tg_routing_copy *copy);

/* Where `from` and `to` differ, and the SM's entry is that of `from`, makes it that of `to`. */
void tg_tables_swap(struct tg_core *core, const struct tg_topology *topology, enum tg_lft_kind kind,
		    const uint8_t *from, const uint8_t *to);

/* Gives the SM the blocks that switches have confirmed to us. */
void tg_tables_write_back(struct tg_core *core, struct tg_model *model);

/* Has the SM send, when it next routes, the blocks that we cannot be sure of. */
void tg_tables_mark_doubts(struct tg_core *core, const struct tg_model *model);

/* Whether any of the SM's own blocks is unconfirmed. `rollout`, if given, is told of each. */
bool tg_tables_find_failed(struct tg_core *core, const struct tg_topology *topology,
			   struct tg_rollout *rollout);

/* Takes the SM's directed routes off links that may go down. No discovery may be under way. */
void tg_tables_mend_routes(struct tg_core *core, struct tg_model *model);

#endif
