// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Reads what ibnetdiscover prints. Lines of no use, such as those of a chassis, are skipped. */
#include <errno.h>

#include "tools/cli/name-map.h"
#include "tools/demo/fabric.h"

#define MAX_MIB 64
#define MAX_SIZE ((size_t)MAX_MIB << 20)
#define MAX_NODES 20000
#define MAX_LINE 4096
#define MAX_PORTS 254
#define MAX_ALL_PORTS 500000
#define NAME_BYTES 64
/* For a topology written by hand, without GUIDs. */
#define FIRST_GUID 0x100000
#define GUID_STEP 0x100

#define HEX "(?:0x)?([0-9a-f]{1,16})"
#define PORT "\\[\\s*(\\d{1,3})\\s*\\]"
#define KIND "(Switch|Ca|Hca|Rt)"

static struct {
	const char *path;
	GHashTable *by_id, *by_guid;
	struct tg_sim_node *node; /* whose ports follow */
	uint64_t guid; /* of the node to come */
	unsigned int line, ports, cables, commands;
} reader;

#define refuse(...)                                                                         \
	tg_die("%s%s: %s", reader.path, reader.line ? tg_text(":%u", reader.line).str : "", \
	       tg_text(__VA_ARGS__).str)

static uint64_t hex(const char *text)
{
	return g_ascii_strtoull(text, NULL, 16);
}

static unsigned int decimal(const char *text)
{
	return g_ascii_strtoull(text, NULL, g_ascii_strncasecmp(text, "0x", 2) ? 10 : 16);
}

static uint16_t first_lid(const char *text)
{
	const char *word = strstr(text, "lid ");
	const unsigned int lid = word ? decimal(word + strlen("lid ")) : 0;

	return lid <= TG_LAST_UNICAST_LID ? lid : 0;
}

static void take_origin(char **field)
{
	tg_sim.origin_node = hex(field[1]);
	tg_sim.origin_port = hex(field[2]);
}

static void take_guid(char **field)
{
	reader.guid = hex(field[1]);
}

/* ibnetdiscover does not escape quotes, so a description lasts until the last one. */
static void describe(struct tg_sim_node *node, const char *comment)
{
	const char *first = strchr(comment, '"'), *last = strrchr(comment, '"');

	if (tg_map_name(node->guid))
		node->name = g_strndup(tg_text("%s", tg_map_name(node->guid)).str, NAME_BYTES);
	else if (last > first && last - first > 1)
		node->name = g_strndup(first + 1, MIN(last - first - 1, NAME_BYTES));
	else
		node->name = g_strndup(node->id, NAME_BYTES);
	for (char *c = node->name; *c; c++)
		if (g_ascii_iscntrl(*c))
			*c = ' ';
	if (node->kind == TG_SIM_SWITCH)
		node->ports[0].lid = first_lid(last ? last : comment);
}

static void take_node(char **field)
{
	const unsigned int last_port = decimal(field[2]), index = tg_sim.nodes.length;
	const char kind = g_ascii_toupper(*field[1]);
	struct tg_sim_node *node;

	if (!last_port || last_port > MAX_PORTS)
		refuse("a node has 1 to %d ports, not %u", MAX_PORTS, last_port);
	reader.ports += last_port;
	if (index == MAX_NODES || reader.ports > MAX_ALL_PORTS)
		refuse("the fabric is too large: the limit is %d nodes and %d ports", MAX_NODES,
		       MAX_ALL_PORTS);
	reader.node = node = tg_sim_add_node(kind == 'S' ? TG_SIM_SWITCH :
					     kind == 'R' ? TG_SIM_ROUTER :
							   TG_SIM_HOST,
					     last_port);
	node->id = g_intern_string(field[3]);
	node->guid = reader.guid ? reader.guid : FIRST_GUID + index * GUID_STEP;
	describe(node, field[4]);
	reader.guid = 0;
	if (!g_hash_table_insert(reader.by_id, (char *)node->id, node) ||
	    !g_hash_table_add(reader.by_guid, &node->guid))
		refuse("node %s, or its GUID, is there twice", node->id);
}

static void take_port(char **field)
{
	struct tg_sim_node *node = reader.node;
	const unsigned int number = decimal(field[1]);
	struct tg_sim_port *port;

	if (!node)
		refuse("a port before any node; is the start of the file missing?");
	if (!number || number > node->last_port)
		refuse("node %s has no port %u", node->id, number);
	port = &node->ports[number];
	if (port->far_id)
		refuse("port %u is there twice", number);
	port->far_id = g_intern_string(field[3]);
	port->far_port = *field[4] ? decimal(field[4]) : 1;
	port->line = reader.line;
	reader.cables++;
	if (node->kind != TG_SIM_SWITCH) {
		port->guid = hex(field[2]);
		field[5][strcspn(field[5], "\"")] = '\0';
		port->lid = first_lid(field[5]);
	}
}

static void take_command(char **field G_GNUC_UNUSED)
{
	if (!reader.commands++)
		tg_note("%s:%u: lines with do or include are not obeyed", reader.path, reader.line);
}

/* The first that matches takes the line. Each ends with a group, so that all are fetched. */
static const struct {
	const char *pattern;
	void (*take)(char **field);
	const char *refusal;
} forms[] = {
	{ "^" PORT "(?:\\[ext \\d+\\])?(?:\\(" HEX "\\))?[^\"#]*\"([^\"]+)\"(?:\\s*" PORT ")?(.*)",
	  take_port, NULL },
	{ "^" KIND "\\D*?(0x[0-9a-f]{1,7}|\\d{1,9})[^\"#]*\"([^\"]+)\"(.*)", take_node, NULL },
	{ "^(?:switch|h?ca|rt)guids?\\s*=\\s*" HEX, take_guid, NULL },
	{ "^#\\s*Initiated from node " HEX " port " HEX, take_origin, NULL },
	{ "^(\\[\\d{0,3}(\\]|$)|" KIND "\\s*\\d+\\s*(\"|$))", NULL,
	  "this is not a whole line of a node or port; is the file truncated?" },
	{ "^(@\\[|module\\s*=)", NULL,
	  "ibsim's modules and aliases are not read; run ibnetdiscover on that simulator" },
	{ "^(do|include)\\b", take_command, NULL },
};

static void take_line(const char *line)
{
	static GRegex *patterns[G_N_ELEMENTS(forms)];

	if (strlen(line) > MAX_LINE)
		refuse("the line is too long: the limit is %d bytes", MAX_LINE);
	for (size_t i = 0; *line && i < G_N_ELEMENTS(forms); i++) {
		g_autoptr(GMatchInfo) match = NULL;

		if (!patterns[i])
			patterns[i] = g_regex_new(forms[i].pattern, G_REGEX_RAW | G_REGEX_CASELESS,
						  0, NULL);
		if (g_regex_match(patterns[i], line, 0, &match)) {
			g_auto(GStrv) field = g_match_info_fetch_all(match);

			if (forms[i].refusal)
				refuse("%s", forms[i].refusal);
			forms[i].take(field);
			return;
		}
	}
}

static void take_lines(char *text)
{
	static const char byte_order_mark[] = "\xef\xbb\xbf";
	const char *line_end = strchr(text, '\n') ? "\n" : "\r";

	if (g_str_has_prefix(text, byte_order_mark))
		text += strlen(byte_order_mark);
	for (reader.line = 1; text; reader.line++)
		take_line(g_strstrip(strsep(&text, line_end)));
	reader.line = 0;
	if (!reader.cables)
		refuse("no cables found; is it the whole output of ibnetdiscover?");
}

static void plug_in(struct tg_sim_port *port)
{
	struct tg_sim_node *far = g_hash_table_lookup(reader.by_id, port->far_id);

	reader.line = port->line;
	if (!far)
		refuse("node %s is missing; is the file truncated?", port->far_id);
	if (!port->far_port || port->far_port > far->last_port)
		refuse("node %s has no port %u", far->id, port->far_port);
	port->peer = &far->ports[port->far_port];
	if (port->peer == port || port->peer->far_id != port->node->id ||
	    port->peer->far_port != port->number)
		refuse("port %u of %s does not lead back here; is the file truncated?",
		       port->far_port, far->id);
}

/* A pipe has no size to ask for, so this stops just past the limit. */
static void load(GString *text)
{
	FILE *file = strcmp(reader.path, "-") == 0 ? stdin : fopen(reader.path, "re");
	char block[BUFSIZ];

	while (file && text->len <= MAX_SIZE && !feof(file) && !ferror(file))
		g_string_append_len(text, block, (gssize)fread(block, 1, sizeof(block), file));
	if (!file || ferror(file))
		refuse("%s", g_strerror(errno));
	if (file != stdin)
		fclose(file);
	if (!text->len)
		refuse("the file is empty");
	if (text->len > MAX_SIZE)
		refuse("the file is too large: the limit is %d MiB", MAX_MIB);
	if (strlen(text->str) < text->len)
		refuse("the file is binary, compressed or UTF-16, not plain text");
}

void tg_sim_read_dump(const char *path)
{
	g_autoptr(GString) text = g_string_new(NULL);

	reader.path = path;
	reader.by_id = g_hash_table_new(NULL, NULL);
	reader.by_guid = g_hash_table_new(g_int64_hash, g_int64_equal);
	tg_sim.speed = "4xQDR"; /* ibsim knows none above HDR */
	load(text);
	take_lines(text->str);
	for (struct tg_sim_port *port = tg_sim.ports; port; port = port->next)
		if (port->far_id)
			plug_in(port);
}
