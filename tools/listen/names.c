// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/listen/names.h"

#include "tools/cli/name-map.h"
#include "tools/cli/process.h"
#include "tools/mad/sa.h"

#define MOST_ENTRIES 65536 /* more than a subnet has LIDs */
#define MOST_LOOKUPS 16 /* at once, to spare an SA that has a storm to deal with */
#define NAME_LIFETIME (5 * TG_MINUTE) /* hosts rename themselves as they boot */
#define FAILURE_LIFETIME (5 * TG_SEC)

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

/* A failure keeps the name that we had. */
static void take_answer(void *data, const union tg_packet *answer)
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
		const char *name = tg_map_name(node.node_guid);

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
	struct entry *entry;

	if (!names->entries)
		names->entries =
			g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_entry);
	entry = g_hash_table_lookup(names->entries, &guid);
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

	*name = tg_map_name(guid);
	if (*name || !guid)
		return true;
	entry = entry_for(names, guid);
	*name = entry->name;
	if (entry->expiry > tg_monotonic_now())
		return true;
	if (!entry->asking && names->lookups < MOST_LOOKUPS) {
		union tg_packet question = tg_sa_get_node(guid, names->sa_key);

		entry->asking = true;
		names->lookups++;
		tg_local_request(names->port, &question, take_answer, entry);
	}
	return false;
}
