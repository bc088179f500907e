// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/client/call.h"

#include <inttypes.h>
#include <string.h>

#include "tools/cli/name-map.h"
#include "tools/client/connect.h"
#include "tools/print/words.h"

#define MOST_CANDIDATES 16

static const GOptionEntry options[] = {
	TG_SOCKET_OPTION("The socket of the plugin or of watch, if not the usual one"),
	TG_MAP_OPTION,
	{ 0 },
};

const struct tg_option_group tg_client_options = { "Reaching the plugin or watch:", options };

bool tg_take_record(void *record, const json_t *item, char why[TG_WHY_SIZE])
{
	struct tg_record *read = record;

	if (!tg_record_read(item, read, why))
		return false;
	tg_map_rename(&read->end.port);
	tg_map_rename(&read->peer.port);
	tg_map_rename(&read->expected);
	return true;
}

bool tg_add_record(void *rows, const json_t *item, char why[TG_WHY_SIZE])
{
	struct tg_record record;

	return tg_take_record(&record, item, why) && g_array_append_val(rows, record);
}

/* A tg_item_fn for an array of struct tg_port, each of another node. */
static bool add_node(void *data, const json_t *item, char why[TG_WHY_SIZE])
{
	struct tg_record record;
	GArray *nodes = data;

	if (!tg_take_record(&record, item, why))
		return false;
	for (guint i = 0; i < nodes->len; i++)
		if (g_array_index(nodes, struct tg_port, i).node_guid == record.end.port.node_guid)
			return true;
	g_array_append_val(nodes, record.end.port);
	return true;
}

/* Adds the nodes that OpenSM knows by that name. */
static void add_same_named(GArray *nodes, const char *port)
{
	json_auto_t *request = tg_request_new("port", port);
	json_auto_t *last = tg_exchange(request, add_node, nodes, NULL);
	const json_t *candidates = json_object_get(last, "candidates");
	char why[TG_WHY_SIZE];

	if (json_integer_value(json_object_get(last, "matches")))
		for (size_t i = 0; i < json_array_size(candidates); i++)
			add_node(nodes, json_array_get(candidates, i), why);
}

/* A node from the map has no LID, and no port to name. */
bool tg_refuse_ambiguous(const GArray *nodes, const char *name, GError **error)
{
	g_autoptr(GString) list = g_string_new(NULL);

	for (guint i = 0; i < MIN(nodes->len, MOST_CANDIDATES); i++) {
		const struct tg_port *node = &g_array_index(nodes, struct tg_port, i);

		g_string_append_printf(
			list, "\n%s",
			node->lid ?
				tg_port_label(node).str :
				tg_text("%s (0x%016" PRIx64 ")", node->name, node->node_guid).str);
	}
	g_set_error(error, G_FILE_ERROR, TG_MANY_PORTS_ERROR,
		    "%u nodes match '%s'; the candidates are:%s", nodes->len, name, list->str);
	return false;
}

static json_t *by_guid(const struct tg_port_spec *spec, const struct tg_port *node)
{
	return json_sprintf("0x%016" PRIx64 "%s", node->node_guid, tg_port_spec_ending(spec).str);
}

/* Turns a name from the map into its GUID. A first word does not outrank OpenSM's own names. */
static bool translate(json_t *request, GError **error)
{
	const char *port = json_string_value(json_object_get(request, "port"));
	g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(struct tg_port));
	struct tg_port_spec spec;
	enum tg_match match;

	if (!port || tg_port_spec_parse(&spec, port, strlen(port)))
		return true;
	match = tg_map_find(&spec, nodes);
	if (match && match < TG_MATCH_NAME)
		add_same_named(nodes, port);
	if (nodes->len != 1)
		return !nodes->len || tg_refuse_ambiguous(nodes, spec.name, error);
	json_object_set_new(request, "port",
			    by_guid(&spec, &g_array_index(nodes, struct tg_port, 0)));
	return true;
}

static void add_texts(GString *text, const json_t *texts)
{
	for (size_t i = 0; i < json_array_size(texts); i++)
		g_string_append_printf(text, "\n%s",
				       json_string_value(json_array_get(texts, i)) ?: "");
}

static void set_refusal(const json_t *last, GError **error)
{
	const json_t *candidates = json_object_get(last, "candidates");
	const json_t *matches = json_object_get(last, "matches");
	const json_int_t more =
		json_integer_value(matches) - (json_int_t)json_array_size(candidates);
	g_autoptr(GString) text = g_string_new(json_string_value(json_object_get(last, "error")));
	struct tg_record record;
	char why[TG_WHY_SIZE];

	for (size_t i = 0; i < json_array_size(candidates); i++)
		g_string_append_printf(text, "%s\n%s", i ? "" : "; the candidates are:",
				       tg_take_record(&record, json_array_get(candidates, i), why) ?
					       tg_port_label(&record.end.port).str :
					       why);
	if (more > 0)
		g_string_append_printf(text, "\nand %" JSON_INTEGER_FORMAT " more", more);
	add_texts(text, json_object_get(last, "complaints"));
	add_texts(text, json_object_get(last, "warnings"));
	g_set_error_literal(error, G_FILE_ERROR,
			    !matches			? G_FILE_ERROR_FAILED :
			    json_integer_value(matches) ? TG_MANY_PORTS_ERROR :
							  TG_NO_SUCH_PORT_ERROR,
			    text->str);
}

bool tg_is_accepted(const json_t *last, GError **error)
{
	const bool refused = json_object_get(last, "error");

	if (refused)
		set_refusal(last, error);
	return !refused;
}

json_t *tg_call(json_t *request, tg_item_fn *each, void *data, GError **error)
{
	json_auto_t *last = NULL;

	if (tg_map_load(error) && translate(request, error))
		last = tg_exchange(request, each, data, error);
	json_decref(request);
	return tg_is_accepted(last, error) ? json_incref(last) : NULL;
}

/* Steals `port`. A node of the map need not be in the fabric, so finding none is no failure. */
static bool find(json_t *port, GArray *rows, json_t **last, GError **error)
{
	json_auto_t *request = tg_request_new("find", NULL);

	json_object_set_new(request, "port", port);
	json_decref(*last);
	*last = tg_exchange(request, tg_add_record, rows, error);
	if (!json_object_get(*last, "error") || json_object_get(*last, "matches"))
		return *last;
	set_refusal(*last, error);
	return false;
}

bool tg_call_find(const char *port, GArray *rows, GError **error)
{
	g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(struct tg_port));
	struct tg_port_spec spec = tg_port_option(port);
	json_auto_t *last = NULL;
	bool good = tg_map_load(error);

	if (good && tg_map_find(&spec, nodes) < TG_MATCH_NAME)
		good = find(tg_json_text(port), rows, &last, error);
	for (guint i = 0; good && i < nodes->len; i++)
		good = find(by_guid(&spec, &g_array_index(nodes, struct tg_port, i)), rows, &last,
			    error);
	if (good && !rows->len)
		set_refusal(last, error);
	return good && rows->len;
}
