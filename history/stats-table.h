/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Finds the statistics that a line adds to. A cable is a pair of ports; a line that names only one
 * goes to the cable that this port was last seen on.
 */
#ifndef HISTORY_STATS_TABLE_H
#define HISTORY_STATS_TABLE_H

#include "history/stats.h"

struct tg_stats_table {
	GPtrArray *cables; /* in the order of their first lines */
	GHashTable *by_port, *by_pair;
	uint32_t most;
	bool out_of_memory; /* some cable could not be added */
};

void tg_stats_table_init(struct tg_stats_table *table, uint32_t most);
void tg_stats_table_clear(struct tg_stats_table *table);

/* Finds or adds it. NULL if the line is about no cable, or there is no room for another. */
struct tg_stats *tg_stats_table_find(struct tg_stats_table *table, const struct tg_entry *entry);

/* That of the cable which the port was last seen on, or NULL. */
struct tg_stats *tg_stats_table_find_port(const struct tg_stats_table *table,
					  struct tg_port_id port);

#endif
