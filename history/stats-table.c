// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "history/stats-table.h"

#include "fabric/index.h"

static bool has_ends(const struct tg_stats *stats, struct tg_port_id a, struct tg_port_id b)
{
	const struct tg_port *ends = stats->ends;

	return (tg_same_port(ends[0].id, a) && tg_same_port(ends[1].id, b)) ||
	       (tg_same_port(ends[0].id, b) && tg_same_port(ends[1].id, a));
}

static guint hash_pair(gconstpointer key)
{
	const struct tg_stats *stats = key;

	return tg_port_key_hash(&stats->ends[0].id) + tg_port_key_hash(&stats->ends[1].id);
}

static gboolean is_same_pair(gconstpointer a, gconstpointer b)
{
	const struct tg_stats *other = b;

	return has_ends(a, other->ends[0].id, other->ends[1].id);
}

void tg_stats_table_init(struct tg_stats_table *table, uint32_t most)
{
	*table = (struct tg_stats_table){ .cables = g_ptr_array_new_with_free_func(g_free),
					  .by_port = g_hash_table_new(tg_port_key_hash,
								      tg_port_key_equal),
					  .by_pair = g_hash_table_new(hash_pair, is_same_pair),
					  .most = most };
}

void tg_stats_table_clear(struct tg_stats_table *table)
{
	g_hash_table_unref(table->by_pair);
	g_hash_table_unref(table->by_port);
	g_ptr_array_unref(table->cables);
}

struct tg_stats *tg_stats_table_find_port(const struct tg_stats_table *table,
					  struct tg_port_id port)
{
	return g_hash_table_lookup(table->by_port, &port);
}

static struct tg_stats *open_stats(struct tg_stats_table *table, const struct tg_port *port)
{
	const bool room = table->cables->len < table->most;
	struct tg_stats *stats = room ? g_try_new0(struct tg_stats, 1) : NULL;

	table->out_of_memory |= room && !stats;
	if (!stats)
		return NULL;
	stats->ends[0] = *port;
	stats->index = table->cables->len;
	g_ptr_array_add(table->cables, stats);
	return stats;
}

static struct tg_stats *find_half(const struct tg_stats_table *table, struct tg_port_id port)
{
	struct tg_stats *stats = tg_stats_table_find_port(table, port);

	return stats && !stats->ends[1].id.guid ? stats : NULL;
}

static struct tg_stats *find_pair(struct tg_stats_table *table, const struct tg_port *port,
				  const struct tg_port *peer)
{
	const struct tg_stats key = { .ends = { { .id = port->id }, { .id = peer->id } } };
	struct tg_stats *stats = g_hash_table_lookup(table->by_pair, &key);

	if (stats)
		return stats;
	stats = find_half(table, port->id) ?: find_half(table, peer->id);
	stats = stats ?: open_stats(table, port);
	if (!stats)
		return NULL;
	stats->ends[1] = tg_same_port(stats->ends[0].id, port->id) ? *peer : *port;
	g_hash_table_add(table->by_pair, stats);
	return stats;
}

struct tg_stats *tg_stats_table_find(struct tg_stats_table *table, const struct tg_entry *entry)
{
	const struct tg_port *port = &entry->event.port, *peer = &entry->event.peer;
	struct tg_stats *stats = port->id.guid ? tg_stats_table_find_port(table, port->id) : NULL;

	if (!port->id.guid || (stats && (!peer->id.guid || has_ends(stats, port->id, peer->id))))
		return stats;
	stats = peer->id.guid ? find_pair(table, port, peer) : open_stats(table, port);
	for (unsigned int side = 0; stats && side < 2 && stats->ends[side].id.guid; side++)
		g_hash_table_replace(table->by_port, &stats->ends[side].id, stats);
	return stats;
}
