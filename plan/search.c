// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plan/search.h"

#include <string.h>

#include "config/port-spec.h"
#include "fabric/names.h"

/* The chips of a chassis, or a host's adapters. Thousands may have their maker's description. */
#define MOST_NAMESAKES 256

static void add_stem(GHashTable *stems, char *stem, const struct tg_directory_entry *entry)
{
	GPtrArray *entries = g_hash_table_lookup(stems, stem);

	if (entries)
		g_free(stem);
	else
		g_hash_table_insert(stems, stem, entries = g_ptr_array_new());
	g_ptr_array_add(entries, (void *)entry);
}

static void free_entries(void *entries)
{
	g_ptr_array_unref(entries);
}

void tg_plan_index_init(struct tg_plan_index *index, const struct tg_directory *directory)
{
	*index = (struct tg_plan_index){ directory, g_hash_table_new_full(g_str_hash, g_str_equal,
									  g_free, free_entries) };
	for (uint32_t slot = 0; slot < directory->count; slot++) {
		const struct tg_directory_entry *entry = &directory->entries[slot];

		if (tg_is_made_up(entry->node.port.id.guid))
			continue;
		add_stem(index->stems, tg_name_stem(entry->node.port.name), entry);
		add_stem(index->stems, tg_guid_stem(entry->node.port.node_guid), entry);
	}
}

void tg_plan_index_clear(struct tg_plan_index *index)
{
	g_hash_table_unref(index->stems);
}

/* A node that is there comes first. A blade's name matches each of its chips, and one exactly. */
static void offer(const struct tg_plan_index *index, const struct tg_port_spec *spec,
		  const struct tg_directory_entry *entry, struct tg_candidates *found)
{
	const struct tg_port *port = &entry->node.port;
	const enum tg_match match = port->type == TG_NODE_SWITCH ?
					    tg_port_spec_match_node(spec, port) :
					    tg_port_spec_match(spec, port);
	char short_name[TG_NAME_SIZE];
	unsigned int rank;

	if (!match)
		return;
	tg_short_name(short_name, port->name);
	rank = 2 * match + !g_ascii_strcasecmp(short_name, spec->name) +
	       2 * (TG_MATCH_NUMBER + 1) * tg_directory_is_present(index->directory, entry);
	if (rank > found->rank)
		found->count = 0;
	found->rank = MAX(found->rank, rank);
	if (rank == found->rank && found->count < TG_MOST_CANDIDATES)
		found->nodes[found->count++] = &entry->node;
}

static bool find_by_guid(const struct tg_plan_index *index, uint64_t guid,
			 struct tg_candidates *found)
{
	const struct tg_directory_entry *entry =
		guid ? tg_directory_find(index->directory, guid) : NULL;

	if (!tg_directory_is_present(index->directory, entry))
		return false;
	found->nodes[found->count++] = &entry->node;
	return true;
}

static bool has_own_name(const struct tg_node *node)
{
	return node->port.type == TG_NODE_SWITCH || tg_host_name_length(&node->port);
}

void tg_plan_search(const struct tg_plan_index *index, const struct tg_plan_end *end,
		    struct tg_candidates *found)
{
	g_autofree char *stem = NULL;
	const GPtrArray *entries;
	struct tg_port_spec spec;

	found->count = found->rank = 0;
	if (find_by_guid(index, end->guid, found) ||
	    tg_port_spec_parse(&spec, end->name, strlen(end->name)) ||
	    find_by_guid(index, spec.guid, found))
		return;
	/* A plan has its labels in a column of their own. */
	while (tg_port_spec_next_reading(&spec))
		continue;
	if (end->number)
		spec.port = spec.last_port = end->number;
	stem = spec.guid ? tg_guid_stem(spec.guid) : tg_name_stem(spec.name);
	entries = g_hash_table_lookup(index->stems, stem);
	for (guint i = 0; entries && entries->len <= MOST_NAMESAKES && i < entries->len; i++)
		offer(index, &spec, entries->pdata[i], found);
	/* A dump's node that has left is replaced only by the one node that has its name. */
	if (end->guid && found->count && (found->count > 1 || !has_own_name(found->nodes[0])))
		found->count = 0;
}
