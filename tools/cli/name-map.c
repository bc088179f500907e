// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/cli/name-map.h"

#include "tools/cli/opensm-paths.h"

#include <complib/cl_nodenamemap.h>

#include "config/conf-file.h"
#include "trap/text.h"

#define DEFAULT_MAP "/etc/rdma/ib-node-name-map"

char *tg_map_file;
static nn_map_t *map;
static GHashTable *shared; /* the names that it has more than once */

static void open_map(const char *path)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

	map = open_node_name_map(path);
	shared = g_hash_table_new(g_str_hash, g_str_equal);
	for (cl_map_item_t *item = map ? cl_qmap_head(map) : NULL; item && item != cl_qmap_end(map);
	     item = cl_qmap_next(item)) {
		char *name = g_strchomp(((name_map_item_t *)item)->name);

		if (!g_hash_table_add(seen, name))
			g_hash_table_add(shared, name);
	}
}

/* That of infiniband-diags, or else OpenSM's. g_free() it. */
static char *usual_map(void)
{
	struct tg_conf conf;
	char *path;

	if (g_file_test(DEFAULT_MAP, G_FILE_TEST_EXISTS) ||
	    !tg_conf_read(&conf, OSM_DEFAULT_CONFIG_FILE, NULL, NULL, NULL))
		return g_strdup(DEFAULT_MAP);
	path = g_strdup(conf.node_name_map ?: DEFAULT_MAP);
	tg_conf_clear(&conf);
	return path;
}

bool tg_map_load(GError **error)
{
	static bool tried;
	const char *variable = g_getenv("TRAPGUARD_NODE_NAME_MAP");
	const char *named = tg_map_file ?: variable && *variable ? variable : NULL;

	if (!tried) {
		g_autofree char *path = named ? g_strdup(named) : usual_map();

		if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_DIR))
			open_map(path);
	}
	tried = true;
	return map || !named || tg_set_error(error, "cannot read '%s' as a node name map", named);
}

/* Not remap_node_name(), which cannot say that it found nothing and blanks out UTF-8. */
const char *tg_map_name(uint64_t node_guid)
{
	cl_map_item_t *item = map ? cl_qmap_get(map, node_guid) : NULL;

	return item && item != cl_qmap_end(map) ? ((name_map_item_t *)item)->name : NULL;
}

void tg_map_rename(struct tg_port *port)
{
	const char *name = tg_map_name(port->node_guid);

	if (!name)
		return;
	tg_text_clean(port->name, sizeof(port->name), name);
	port->name_shared = g_hash_table_contains(shared, name);
}

static enum tg_match find_reading(const struct tg_port_spec *spec, GArray *nodes)
{
	enum tg_match best = TG_MATCH_NONE;

	if (!map || spec->guid || spec->lid)
		return best;
	for (cl_map_item_t *item = cl_qmap_head(map); item != cl_qmap_end(map);
	     item = cl_qmap_next(item)) {
		struct tg_port port = { .id.guid = cl_qmap_key(item),
					.node_guid = cl_qmap_key(item) };
		enum tg_match match;

		tg_map_rename(&port);
		match = tg_port_spec_match_node(spec, &port);
		if (match > best)
			g_array_set_size(nodes, 0);
		best = MAX(best, match);
		if (match && match == best)
			g_array_append_val(nodes, port);
	}
	return best;
}

enum tg_match tg_map_find(struct tg_port_spec *spec, GArray *nodes)
{
	struct tg_port_spec reading = *spec;
	enum tg_match match = find_reading(spec, nodes);

	/* The longest name that the map has is the one that is meant. */
	while (tg_port_spec_next_reading(&reading)) {
		g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(struct tg_port));
		const enum tg_match other = find_reading(&reading, others);

		if (!other)
			continue;
		g_array_append_vals(g_array_set_size(nodes, 0), others->data, others->len);
		*spec = reading;
		match = other;
	}
	return match;
}
