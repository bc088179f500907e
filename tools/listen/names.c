// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/listen/names.h"

#include <complib/cl_nodenamemap.h>

#include "tools/cli/command.h"
#include "tools/cli/process.h"
#include "tools/mad/sa.h"

#define DEFAULT_MAP "/etc/rdma/ib-node-name-map"
#define MOST_ENTRIES 65536 /* more than a subnet has LIDs */
#define MOST_LOOKUPS 16 /* at once, to spare an SA that has a storm to deal with */
#define NAME_LIFETIME (5 * TG_MINUTE) /* hosts rename themselves as they boot */
#define FAILURE_LIFETIME (5 * TG_SEC)

struct tg_names {
	struct tg_local *port;
	nn_map_t *map;
	GHashTable *entries;
	uint64_t sa_key;
	tg_time last_answer;
	unsigned int lookups;
};

struct entry {
	uint64_t guid;
	struct tg_names *names;
	char *name;
	tg_time expiry;
	bool asking;
};

static void free_entry(void *data)
{
	struct entry *entry = data;

	g_free(entry->name);
	g_free(entry);
}

struct tg_names *tg_names_new(struct tg_local *port, const char *map_file, uint64_t sa_key)
{
	struct tg_names *names;
	nn_map_t *map = NULL;

	if (map_file) {
		if (g_file_test(map_file, G_FILE_TEST_IS_DIR) ||
		    !(map = open_node_name_map(map_file))) {
			tg_fail("cannot read '%s' as a node name map", map_file);
			return NULL;
		}
	} else if (g_file_test(DEFAULT_MAP, G_FILE_TEST_IS_REGULAR)) {
		map = open_node_name_map(DEFAULT_MAP);
	}
	names = g_new(struct tg_names, 1);
	*names = (struct tg_names){
		.port = port,
		.map = map,
		.sa_key = sa_key,
		.entries = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_entry),
	};
	return names;
}

void tg_names_free(struct tg_names *names)
{
	close_node_name_map(names->map);
	g_hash_table_destroy(names->entries);
	g_free(names);
}

/* Not remap_node_name(), which cannot say that it found nothing and blanks out UTF-8. */
static const char *mapped(const struct tg_names *names, uint64_t guid)
{
	cl_map_item_t *item = names->map ? cl_qmap_get(names->map, guid) : NULL;

	if (!item || item == cl_qmap_end(names->map))
		return NULL;
	return g_strchomp(((name_map_item_t *)item)->name);
}

/* A failure keeps the name that we had. */
static void learn(void *data, const union tg_mad *answer)
{
	struct entry *entry = data;
	struct tg_node_record node;
	bool found = answer && tg_sa_parse_node(&node, answer);

	entry->names->lookups--;
	entry->asking = false;
	entry->expiry = tg_after(tg_monotonic_now(), found ? NAME_LIFETIME : FAILURE_LIFETIME);
	if (answer)
		entry->names->last_answer = tg_monotonic_now();
	if (found) {
		const char *name = mapped(entry->names, node.node_guid);

		g_free(entry->name);
		entry->name = g_strdup(name ? name : node.description);
	}
}

static gboolean is_idle(void *key G_GNUC_UNUSED, void *entry, void *data G_GNUC_UNUSED)
{
	return !((struct entry *)entry)->asking;
}

static struct entry *entry_for(struct tg_names *names, uint64_t guid)
{
	struct entry *entry = g_hash_table_lookup(names->entries, &guid);

	if (entry)
		return entry;
	if (g_hash_table_size(names->entries) >= MOST_ENTRIES)
		g_hash_table_foreach_remove(names->entries, is_idle, NULL);
	entry = g_new(struct entry, 1);
	*entry = (struct entry){ .guid = guid, .names = names };
	g_hash_table_insert(names->entries, &entry->guid, entry);
	return entry;
}

bool tg_names_get(struct tg_names *names, uint64_t guid, const char **name)
{
	struct entry *entry;

	*name = mapped(names, guid);
	if (*name || !guid)
		return true;
	entry = entry_for(names, guid);
	*name = entry->name;
	if (entry->expiry > tg_monotonic_now())
		return true;
	if (!entry->asking && names->lookups < MOST_LOOKUPS) {
		union tg_mad question = tg_sa_get_node(guid, names->sa_key);

		entry->asking = true;
		names->lookups++;
		tg_local_request(names->port, &question, learn, entry);
	}
	return false;
}

void tg_names_prefetch(struct tg_names *names, uint64_t guid)
{
	const char *name;

	tg_names_get(names, guid, &name);
}

tg_time tg_names_last_answer(const struct tg_names *names)
{
	return names->last_answer;
}
