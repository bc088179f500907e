// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "record/inventory.h"

#include <stdio.h>
#include <string.h>

#include "record/layout.h"

#define MAGIC "trapguard-inventory"
#define LINE_SIZE 1024
#define NODE(...) TG_FIELD(struct tg_node, __VA_ARGS__)
#define CABLE(...) TG_FIELD(struct tg_cable_spec, __VA_ARGS__)
#define SERIAL(...) TG_FIELD(struct tg_serial, __VA_ARGS__)
#define HEADER(...) TG_FIELD(struct header, __VA_ARGS__)

struct header {
	uint32_t version, nodes, cables, serials;
};

static const struct tg_field header_fields[] = {
	HEADER("version", COUNT, version),
	HEADER("nodes", COUNT, nodes, .most = TG_MOST_KNOWN_NODES),
	HEADER("cables", COUNT, cables, .most = TG_MOST_KNOWN_CABLES),
	HEADER("serials", COUNT, serials, .most = TG_MOST_SERIALS),
	{ 0 },
};

/* Without the LID, so that the text stays as it is when that changes. */
static const struct tg_field node_fields[] = {
	NODE("guid", GUID, port.id.guid),
	NODE("node_guid", GUID, port.node_guid),
	NODE("type", COUNT, port.type, .most = TG_NODE_SWITCH),
	NODE("first_port", COUNT, port.id.number),
	NODE("last_port", COUNT, last_port),
	NODE("name", TEXT, port.name),
	{ 0 },
};

static const struct tg_field cable_fields[] = {
	CABLE("guid", GUID, ends[0].guid),	CABLE("port", COUNT, ends[0].number),
	CABLE("peer_guid", GUID, ends[1].guid), CABLE("peer_port", COUNT, ends[1].number),
	CABLE("width", COUNT, width),		CABLE("speed", COUNT, speed),
	CABLE("accepted", FLAG, accepted),	{ 0 },
};

static const struct tg_field serial_fields[] = {
	SERIAL("guid", GUID, at.guid),
	SERIAL("port", COUNT, at.number),
	SERIAL("number", TEXT, number),
	SERIAL("removed", FLAG, removed),
	{ 0 },
};

enum line_type {
	HEADER_LINE,
	NODE_LINE,
	CABLE_LINE,
	SERIAL_LINE,
	LINE_TYPES,
};

static const struct {
	const char *word;
	const struct tg_field *fields;
	struct tg_fixed places[2];
} types[LINE_TYPES] = {
	{ MAGIC, header_fields, { TG_FIXED("", "version nodes cables") } },
	{ "node", node_fields, { TG_FIXED("", "guid node_guid type first_port last_port name") } },
	{ "cable", cable_fields, { TG_FIXED("", "guid port peer_guid peer_port width speed") } },
	{ "serial", serial_fields, { TG_FIXED("", "guid port number") } },
};

static void walk(struct tg_codec *codec, enum line_type type, void *data)
{
	static struct tg_layout layouts[LINE_TYPES];

	tg_layout_walk(tg_layout_get(&layouts[type], types[type].fields, types[type].places), codec,
		       data);
}

static void put_line(GString *text, enum line_type type, void *data)
{
	char line[LINE_SIZE];
	struct tg_codec codec = { .out = (uint8_t *)line, .length = sizeof(line), .tabs = true };

	codec.at = g_strlcpy(line, types[type].word, sizeof(line));
	walk(&codec, type, data);
	g_string_append_c(g_string_append_len(text, line, (gssize)codec.at), '\n');
}

void tg_inventory_format(GString *text, const struct tg_inventory_list *list)
{
	put_line(text, HEADER_LINE,
		 &(struct header){ TG_INVENTORY_VERSION, list->nodes->len, list->cables->len,
				   list->serials->len });
	for (guint i = 0; i < list->nodes->len; i++)
		put_line(text, NODE_LINE, &g_array_index(list->nodes, struct tg_node, i));
	for (guint i = 0; i < list->cables->len; i++)
		put_line(text, CABLE_LINE, &g_array_index(list->cables, struct tg_cable_spec, i));
	for (guint i = 0; i < list->serials->len; i++)
		put_line(text, SERIAL_LINE, &g_array_index(list->serials, struct tg_serial, i));
}

struct parser {
	const char *rest, *end;
	unsigned int line;
};

/* An editor may have left blank lines, or carriage returns. */
static bool at_end(struct parser *parser)
{
	for (; parser->rest < parser->end && g_ascii_isspace(*parser->rest); parser->rest++)
		parser->line += *parser->rest == '\n';
	return parser->rest == parser->end;
}

static bool read_line(struct parser *parser, enum line_type type, void *data)
{
	struct tg_codec codec = { .at = strlen(types[type].word), .tabs = true };
	const char *start;

	if (at_end(parser))
		return false;
	start = parser->rest;
	/* A line with no end may have been cut short. */
	parser->rest = memchr(start, '\n', MIN(parser->end - start, LINE_SIZE));
	if (!parser->rest)
		return false;
	codec.in = (const uint8_t *)start;
	codec.length = parser->rest - start - (parser->rest[-1] == '\r');
	if (codec.length <= codec.at || memcmp(start, types[type].word, codec.at) ||
	    start[codec.at] != '\t')
		return false;
	walk(&codec, type, data);
	return !codec.failed;
}

static bool read_node(struct parser *parser, GArray *nodes)
{
	struct tg_node node = { 0 };
	const bool good =
		read_line(parser, NODE_LINE, &node) && node.port.id.guid && node.port.type &&
		(node.port.type == TG_NODE_SWITCH ? !node.port.id.number :
						    node.port.id.number == node.last_port);

	return good && g_array_append_val(nodes, node);
}

static bool read_cable(struct parser *parser, GArray *cables)
{
	struct tg_cable_spec cable = { 0 };

	return read_line(parser, CABLE_LINE, &cable) && g_array_append_val(cables, cable);
}

static bool read_serial(struct parser *parser, GArray *serials)
{
	struct tg_serial serial = { 0 };

	return read_line(parser, SERIAL_LINE, &serial) && g_array_append_val(serials, serial);
}

enum tg_state_result tg_inventory_parse(const char *text, size_t length,
					struct tg_inventory_list *list, char why[TG_STATE_WHY_SIZE])
{
	struct parser parser = { text, text + length, 1 };
	struct header header = { 0 };
	bool good = read_line(&parser, HEADER_LINE, &header) && header.version;

	if (header.version > TG_INVENTORY_VERSION) {
		snprintf(why, TG_STATE_WHY_SIZE,
			 "its format is %u and this trapguard reads up to %d", header.version,
			 TG_INVENTORY_VERSION);
		return TG_STATE_NEWER;
	}
	while (good && list->nodes->len < header.nodes)
		good = read_node(&parser, list->nodes);
	while (good && list->cables->len < header.cables)
		good = read_cable(&parser, list->cables);
	while (good && list->serials->len < header.serials)
		good = read_serial(&parser, list->serials);
	if (good && at_end(&parser))
		return TG_STATE_GOOD;
	snprintf(why, TG_STATE_WHY_SIZE, "line %u is missing or wrong", parser.line);
	g_array_set_size(list->nodes, 0);
	g_array_set_size(list->cables, 0);
	g_array_set_size(list->serials, 0);
	return TG_STATE_DAMAGED;
}
