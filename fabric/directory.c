// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "fabric/directory.h"

#include <glib.h>

void tg_directory_init(struct tg_directory *directory, struct tg_arena *arena)
{
	TG_TAKE(arena, directory->entries, TG_MOST_REMEMBERED);
	tg_index_init(&directory->index, directory->entries, TG_MOST_REMEMBERED, arena);
}

static struct tg_port_id key_of(const void *table, uint32_t slot)
{
	const struct tg_directory_entry *entries = table;

	return (struct tg_port_id){ entries[slot].node.port.id.guid, 0 };
}

struct tg_directory_entry *tg_directory_find(const struct tg_directory *directory, uint64_t guid)
{
	const uint32_t slot =
		tg_index_find(&directory->index, key_of, (struct tg_port_id){ guid, 0 });

	return slot == TG_NO_SLOT ? NULL : &directory->entries[slot];
}

/* In a full table it takes the place of one that has left, if that is next in turn. */
static struct tg_directory_entry *add(struct tg_directory *directory, uint64_t guid)
{
	const uint32_t slot = directory->count < TG_MOST_REMEMBERED ?
				      directory->count++ :
				      directory->cursor++ % TG_MOST_REMEMBERED;
	struct tg_directory_entry *entry = &directory->entries[slot];

	if (entry->node.port.id.guid && entry->update + 1 >= directory->update)
		return NULL;
	if (entry->node.port.id.guid)
		tg_index_remove(&directory->index, key_of, key_of(directory->entries, slot));
	*entry = (struct tg_directory_entry){ .node.port.id.guid = guid };
	tg_index_set(&directory->index, key_of, key_of(directory->entries, slot), slot);
	return entry;
}

/* Returns whether the node is new, is back, or has another name. */
static bool note(struct tg_directory *directory, struct tg_node node)
{
	const uint64_t guid = node.port.id.guid;
	const uint32_t slot =
		tg_index_find(&directory->index, key_of, (struct tg_port_id){ guid, 0 });
	struct tg_directory_entry *entry =
		slot == TG_NO_SLOT ? add(directory, guid) : &directory->entries[slot];
	bool renamed, back;

	if (!entry)
		return false;
	if (!node.port.name[0])
		memcpy(node.port.name, entry->node.port.name, sizeof(node.port.name));
	renamed = strcmp(entry->node.port.name, node.port.name);
	back = entry->update + 1 != directory->update;
	directory->changes += renamed || entry->node.port.lid != node.port.lid;
	node.port.name_shared = entry->node.port.name_shared;
	*entry = (struct tg_directory_entry){ node, directory->update };
	return renamed || back;
}

/* A node that has left does not count, as its successor often has its name. */
static void find_shared_names(struct tg_directory *directory)
{
	g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
	struct tg_port several = { 0 };

	for (uint32_t slot = 0; slot < directory->count; slot++) {
		struct tg_port *port = &directory->entries[slot].node.port;
		const struct tg_port *owner = g_hash_table_lookup(owners, port->name);

		if (port->name[0] && tg_directory_is_present(directory, &directory->entries[slot]))
			g_hash_table_insert(
				owners, port->name,
				!owner || owner->node_guid == port->node_guid ? port : &several);
	}
	for (uint32_t slot = 0; slot < directory->count; slot++) {
		struct tg_port *port = &directory->entries[slot].node.port;
		const struct tg_port *owner = g_hash_table_lookup(owners, port->name);

		port->name_shared = owner && owner->node_guid != port->node_guid;
	}
}

void tg_directory_update(struct tg_directory *directory, const struct tg_topology *topology)
{
	bool changed = topology->node_count != directory->present;

	directory->update++;
	directory->present = topology->node_count;
	for (uint32_t i = 0; i < topology->node_count; i++)
		changed |= note(directory, topology->nodes[i]);
	if (changed)
		find_shared_names(directory);
}

void tg_directory_remember(struct tg_directory *directory, const struct tg_node *node)
{
	const uint64_t guid = node->port.id.guid;
	const bool known = tg_index_find(&directory->index, key_of,
					 (struct tg_port_id){ guid, 0 }) != TG_NO_SLOT;
	struct tg_directory_entry *entry =
		known || directory->count == TG_MOST_REMEMBERED ? NULL : add(directory, guid);

	if (entry)
		*entry = (struct tg_directory_entry){ *node, directory->update - 2 };
}

void tg_directory_complete(const struct tg_directory *directory, struct tg_port *port)
{
	const struct tg_directory_entry *entry = tg_directory_find(directory, port->id.guid);

	if (entry && !port->name[0]) {
		memcpy(port->name, entry->node.port.name, sizeof(port->name));
		port->node_guid = entry->node.port.node_guid;
		port->type = entry->node.port.type;
	}
	if (entry && !port->panel)
		port->panel = entry->node.port.panel;
	port->name_shared = entry && entry->node.port.name_shared;
}
