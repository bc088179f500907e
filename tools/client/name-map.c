// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/client/name-map.h"

#include <complib/cl_nodenamemap.h>
#include <glib.h>

#include "record/json.h"
#include "trap/text.h"

#define DEFAULT_MAP "/etc/rdma/ib-node-name-map"

static nn_map_t *map;

bool tg_map_load(const char *file)
{
	static bool tried;
	const char *path = file ? file : DEFAULT_MAP;

	if (!tried && g_file_test(path, G_FILE_TEST_EXISTS) &&
	    !g_file_test(path, G_FILE_TEST_IS_DIR))
		map = open_node_name_map(path);
	tried = true;
	return map || !file;
}

static struct tg_port end_of(cl_map_item_t *item)
{
	const name_map_item_t *entry = (name_map_item_t *)item;
	struct tg_port end = { .id.guid = entry->guid, .node_guid = entry->guid };

	tg_text_clean(end.name, sizeof(end.name), g_strchomp(entry->name));
	return end;
}

static void rename_end(json_t *object)
{
	const char *guid = json_string_value(json_object_get(object, "node_guid"));
	cl_map_item_t *item;
	struct tg_port end;

	if (!map || !guid)
		return;
	item = cl_qmap_get(map, g_ascii_strtoull(guid, NULL, 16));
	if (item == cl_qmap_end(map))
		return;
	end = end_of(item);
	json_object_set_new(object, "name", tg_json_text(end.name));
}

void tg_map_rename(json_t *item)
{
	rename_end(item);
	rename_end(json_object_get(item, "peer"));
}

json_t *tg_map_find(const struct tg_port_spec *spec, enum tg_match *best)
{
	struct tg_port_spec node = *spec;
	json_t *found = json_array();

	*best = TG_MATCH_NONE;
	if (!map || spec->guid || spec->lid)
		return found;
	node.port = TG_ANY_PORT;
	for (cl_map_item_t *item = cl_qmap_head(map); item != cl_qmap_end(map);
	     item = cl_qmap_next(item)) {
		const struct tg_port end = end_of(item);
		const enum tg_match match = tg_port_spec_match(&node, &end);

		if (match > *best) {
			*best = match;
			json_array_clear(found);
		}
		if (match && match == *best)
			json_array_append_new(found, json_pack("{s:o, s:o}", "node_guid",
							       tg_json_guid(end.node_guid), "name",
							       tg_json_text(end.name)));
	}
	return found;
}
