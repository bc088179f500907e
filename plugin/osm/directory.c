// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/osm/directory.h"

#include "plugin/osm/subnet.h"

struct entry {
	struct tg_port port; /* of a switch, its port 0 */
	uint8_t last_port;
	uint32_t sweep; /* the last that saw it */
};

/* Only the updating thread writes, so it reads without the lock. */
struct tg_directory {
	pthread_mutex_t lock;
	struct entry *entries;
	struct tg_index index;
	uint32_t count;
	uint32_t cursor; /* the next to be looked at, once the table is full */
	uint32_t sweep;
};

struct tg_directory *tg_directory_new(void)
{
	struct tg_directory *directory = calloc(1, sizeof(*directory));

	if (!directory)
		return NULL;
	pthread_mutex_init(&directory->lock, NULL);
	directory->entries = calloc(TG_MOST_REMEMBERED, sizeof(*directory->entries));
	if (directory->entries &&
	    tg_index_init(&directory->index, directory->entries, TG_MOST_REMEMBERED))
		return directory;
	tg_directory_free(directory);
	return NULL;
}

void tg_directory_free(struct tg_directory *directory)
{
	if (!directory)
		return;
	tg_index_destroy(&directory->index);
	free(directory->entries);
	free(directory);
}

static struct tg_port_id key_of(const void *table, uint32_t slot)
{
	return (struct tg_port_id){ ((const struct entry *)table)[slot].port.id.guid, 0 };
}

static uint32_t find(const struct tg_directory *directory, uint64_t guid)
{
	return tg_index_find(&directory->index, key_of, (struct tg_port_id){ guid, 0 });
}

/* In a full table it takes the place of one that has left, if that is next in turn. */
static struct entry *add(struct tg_directory *directory, uint64_t guid)
{
	const uint32_t slot = directory->count < TG_MOST_REMEMBERED ?
				      directory->count++ :
				      directory->cursor++ % TG_MOST_REMEMBERED;
	struct entry *entry = &directory->entries[slot];

	if (entry->port.id.guid && entry->sweep + 1 >= directory->sweep)
		return NULL;
	if (entry->port.id.guid)
		tg_index_remove(&directory->index, key_of, key_of(directory->entries, slot));
	*entry = (struct entry){ .port.id.guid = guid };
	tg_index_set(&directory->index, key_of, key_of(directory->entries, slot), slot);
	return entry;
}

static bool note(struct tg_directory *directory, const osm_physp_t *physp)
{
	struct tg_port port = { 0 };
	struct entry *entry;
	bool news = false;
	uint32_t slot;

	tg_physp_describe(physp, &port);
	if (!port.id.guid || !port.name[0])
		return false;
	pthread_mutex_lock(&directory->lock);
	slot = find(directory, port.id.guid);
	entry = slot == TG_NO_SLOT ? add(directory, port.id.guid) : &directory->entries[slot];
	if (entry) {
		news = entry->port.lid != port.lid || strcmp(entry->port.name, port.name);
		port.name_shared = entry->port.name_shared;
		*entry = (struct entry){ port,
					 port.type == TG_NODE_SWITCH ?
						 osm_node_get_num_physp(physp->p_node) - 1 :
						 port.id.number,
					 directory->sweep };
	}
	pthread_mutex_unlock(&directory->lock);
	return news;
}

/* A node that has left does not count: its successor often has its name. */
void tg_directory_find_shared_names(struct tg_directory *directory)
{
	g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
	const struct entry *end = directory->entries + directory->count;

	for (struct entry *entry = directory->entries; entry < end; entry++) {
		const struct entry *owner = g_hash_table_lookup(owners, entry->port.name);

		if (entry->sweep == directory->sweep)
			g_hash_table_insert(
				owners, entry->port.name,
				!owner || (owner != end &&
					   owner->port.node_guid == entry->port.node_guid) ?
					entry :
					(void *)end);
	}
	for (struct entry *entry = directory->entries; entry < end; entry++) {
		const struct entry *owner = g_hash_table_lookup(owners, entry->port.name);

		pthread_mutex_lock(&directory->lock);
		entry->port.name_shared =
			owner == end || (owner && owner->port.node_guid != entry->port.node_guid);
		pthread_mutex_unlock(&directory->lock);
	}
}

bool tg_directory_update(struct tg_directory *directory, osm_subn_t *subnet)
{
	bool news = false;

	directory->sweep++;
	for (cl_map_item_t *item = cl_qmap_head(&subnet->port_guid_tbl);
	     item != cl_qmap_end(&subnet->port_guid_tbl); item = cl_qmap_next(item))
		news |= note(directory, ((const osm_port_t *)item)->p_physp);
	return news;
}

void tg_directory_complete(struct tg_directory *directory, struct tg_port *port)
{
	const struct entry *entry;
	uint32_t slot;

	pthread_mutex_lock(&directory->lock);
	slot = port->id.guid ? find(directory, port->id.guid) : TG_NO_SLOT;
	entry = slot == TG_NO_SLOT ? NULL : &directory->entries[slot];
	if (entry && !port->name[0]) {
		memcpy(port->name, entry->port.name, sizeof(port->name));
		port->node_guid = entry->port.node_guid;
		port->type = entry->port.type;
	}
	port->name_shared = entry && entry->port.name_shared;
	pthread_mutex_unlock(&directory->lock);
}

static bool read_entry(struct tg_directory *directory, uint32_t slot, struct entry *entry)
{
	bool more;

	pthread_mutex_lock(&directory->lock);
	more = slot < directory->count;
	if (more)
		*entry = directory->entries[slot];
	pthread_mutex_unlock(&directory->lock);
	return more;
}

bool tg_directory_search(struct tg_directory *directory, const struct tg_port_spec *spec,
			 void (*found)(void *context, const struct tg_port *port), void *context)
{
	struct entry entry;
	bool any = false;

	for (uint32_t slot = 0; (found || !any) && read_entry(directory, slot, &entry); slot++) {
		for (int number = entry.port.id.number; number <= entry.last_port; number++) {
			entry.port.id.number = number;
			if (!tg_port_spec_has_number(spec, number))
				continue;
			if (!tg_port_spec_match(spec, &entry.port))
				break;
			any = true;
			if (found)
				found(context, &entry.port);
		}
	}
	return any;
}
