// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/demo/dump.h"

#include <errno.h>
#include <string.h>

#include "tools/cli/name-map.h"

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

struct cable_end {
	struct tg_sim_port *port;
	const char *far_id;
	unsigned int far_port, line;
};

struct reader {
	const char *path;
	struct tg_fabric *fabric;
	GHashTable *by_id, *by_guid;
	GArray *ends;
	struct tg_sim_node *node; /* whose ports follow */
	uint64_t guid; /* of the node to come */
	unsigned int line, ports, commands;
};

#define refuse(reader, ...)                \
	tg_die("%s%s: %s", (reader)->path, \
	       (reader)->line ? tg_text(":%u", (reader)->line).str : "", tg_text(__VA_ARGS__).str)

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

static void take_origin(struct reader *reader, char **field)
{
	reader->fabric->origin_node = hex(field[1]);
	reader->fabric->origin_port = hex(field[2]);
}

static void take_guid(struct reader *reader, char **field)
{
	reader->guid = hex(field[1]);
}

/* ibnetdiscover does not escape quotes, so a description lasts until the last one. */
static void describe(struct tg_sim_node *node, const char *comment)
{
	const char *first = strchr(comment, '"'), *last = strrchr(comment, '"');

	if (last > first && last - first > 1)
		node->name = g_strndup(first + 1, MIN(last - first - 1, NAME_BYTES));
	else
		node->name = g_strndup(node->id, NAME_BYTES);
	for (char *c = node->name; *c; c++)
		if (g_ascii_iscntrl(*c))
			*c = ' ';
	if (node->kind == TG_SIM_SWITCH)
		node->ports[0].lid = first_lid(last ? last : comment);
}

static enum tg_sim_kind kind_of(const char *word)
{
	if (g_ascii_strcasecmp(word, "Switch") == 0)
		return TG_SIM_SWITCH;
	return g_ascii_strcasecmp(word, "Rt") == 0 ? TG_SIM_ROUTER : TG_SIM_HOST;
}

static void take_node(struct reader *reader, char **field)
{
	const unsigned int last_port = decimal(field[2]), index = reader->fabric->nodes->len;
	struct tg_sim_node *node;

	if (!last_port || last_port > MAX_PORTS)
		refuse(reader, "a node has 1 to %d ports, not %u", MAX_PORTS, last_port);
	reader->ports += last_port;
	if (index == MAX_NODES || reader->ports > MAX_ALL_PORTS)
		refuse(reader, "the fabric is too large: the limit is %d nodes and %d ports",
		       MAX_NODES, MAX_ALL_PORTS);
	node = g_malloc0(sizeof(*node) + (last_port + 1) * sizeof(node->ports[0]));
	node->index = index;
	node->kind = kind_of(field[1]);
	node->id = g_strdup(field[3]);
	node->guid = reader->guid ? reader->guid : FIRST_GUID + index * GUID_STEP;
	node->last_port = last_port;
	for (unsigned int number = 0; number <= last_port; number++)
		node->ports[number] =
			(struct tg_sim_port){ .node = node, .number = number, .label = number };
	describe(node, field[4]);
	if (tg_map_name(node->guid)) {
		g_free(node->name);
		node->name = g_strndup(tg_text("%s", tg_map_name(node->guid)).str, NAME_BYTES);
	}
	g_ptr_array_add(reader->fabric->nodes, node);
	reader->node = node;
	reader->guid = 0;
	if (!g_hash_table_insert(reader->by_id, node->id, node) ||
	    !g_hash_table_add(reader->by_guid, &node->guid))
		refuse(reader, "node %s, or its GUID, is there twice", node->id);
}

static void take_port(struct reader *reader, char **field)
{
	struct tg_sim_node *node = reader->node;
	const unsigned int number = decimal(field[1]);
	struct cable_end end = { .far_port = *field[4] ? decimal(field[4]) : 1,
				 .line = reader->line };

	if (!node)
		refuse(reader, "a port before any node; is the start of the file missing?");
	if (!number || number > node->last_port)
		refuse(reader, "node %s has no port %u", node->id, number);
	end.port = &node->ports[number];
	end.far_id = g_intern_string(field[3]);
	if (node->kind != TG_SIM_SWITCH) {
		end.port->guid = hex(field[2]);
		field[5][strcspn(field[5], "\"")] = '\0';
		end.port->lid = first_lid(field[5]);
	}
	g_array_append_val(reader->ends, end);
}

static void take_broken(struct reader *reader, char **field G_GNUC_UNUSED)
{
	refuse(reader, "this is not a whole line of a node or port; is the file truncated?");
}

static void take_module(struct reader *reader, char **field G_GNUC_UNUSED)
{
	refuse(reader,
	       "ibsim's modules and aliases are not read; run ibnetdiscover on that simulator");
}

static void take_command(struct reader *reader, char **field G_GNUC_UNUSED)
{
	if (!reader->commands++)
		tg_note("%s:%u: lines with do or include are not obeyed", reader->path,
			reader->line);
}

/* The first that matches takes the line. Each ends with a group, so that all are fetched. */
static const struct {
	const char *pattern;
	void (*take)(struct reader *reader, char **field);
} forms[] = {
	{ "^" PORT "(?:\\[ext \\d+\\])?(?:\\(" HEX "\\))?[^\"#]*\"([^\"]+)\"(?:\\s*" PORT ")?(.*)",
	  take_port },
	{ "^" KIND "\\D*?(0x[0-9a-f]{1,7}|\\d{1,9})[^\"#]*\"([^\"]+)\"(.*)", take_node },
	{ "^(?:switch|h?ca|rt)guids?\\s*=\\s*" HEX, take_guid },
	{ "^#\\s*Initiated from node " HEX " port " HEX, take_origin },
	{ "^(\\[\\d{0,3}(\\]|$)|" KIND "\\s*\\d+\\s*(\"|$))", take_broken },
	{ "^(@\\[|module\\s*=)", take_module },
	{ "^(do|include)\\b", take_command },
};

static void take_line(struct reader *reader, const char *line)
{
	static GRegex *patterns[G_N_ELEMENTS(forms)];

	if (strlen(line) > MAX_LINE)
		refuse(reader, "the line is too long: the limit is %d bytes", MAX_LINE);
	for (size_t i = 0; *line && i < G_N_ELEMENTS(forms); i++) {
		g_autoptr(GMatchInfo) match = NULL;

		if (!patterns[i])
			patterns[i] = g_regex_new(forms[i].pattern, G_REGEX_RAW | G_REGEX_CASELESS,
						  0, NULL);
		if (g_regex_match(patterns[i], line, 0, &match)) {
			g_auto(GStrv) field = g_match_info_fetch_all(match);

			forms[i].take(reader, field);
			return;
		}
	}
}

static void take_lines(struct reader *reader, char *text)
{
	static const char byte_order_mark[] = "\xef\xbb\xbf";
	const char *line_end = strchr(text, '\n') ? "\n" : "\r";

	if (g_str_has_prefix(text, byte_order_mark))
		text += strlen(byte_order_mark);
	for (reader->line = 1; text; reader->line++)
		take_line(reader, g_strstrip(strsep(&text, line_end)));
	reader->line = 0;
	if (!reader->ends->len)
		refuse(reader, "no cables found; is it the whole output of ibnetdiscover?");
}

static void plug_in(struct reader *reader, const struct cable_end *end)
{
	struct tg_sim_node *far = g_hash_table_lookup(reader->by_id, end->far_id);

	reader->line = end->line;
	if (!far)
		refuse(reader, "node %s is missing; is the file truncated?", end->far_id);
	if (!end->far_port || end->far_port > far->last_port)
		refuse(reader, "node %s has no port %u", far->id, end->far_port);
	if (end->port->peer)
		refuse(reader, "port %u is there twice", end->port->number);
	end->port->peer = &far->ports[end->far_port];
}

static void check_cable(struct reader *reader, const struct cable_end *end)
{
	reader->line = end->line;
	if (end->port->peer->peer != end->port || end->port->peer == end->port)
		refuse(reader, "port %u of %s does not lead back here; is the file truncated?",
		       end->far_port, end->far_id);
}

/* A pipe has no size to ask for, so this stops just past the limit. */
static void load(const struct reader *reader, GString *text)
{
	FILE *file = strcmp(reader->path, "-") == 0 ? stdin : fopen(reader->path, "re");
	char block[BUFSIZ];

	while (file && text->len <= MAX_SIZE && !feof(file) && !ferror(file))
		g_string_append_len(text, block, (gssize)fread(block, 1, sizeof(block), file));
	if (!file || ferror(file))
		refuse(reader, "%s", g_strerror(errno));
	if (file != stdin)
		fclose(file);
	if (!text->len)
		refuse(reader, "the file is empty");
	if (text->len > MAX_SIZE)
		refuse(reader, "the file is too large: the limit is %d MiB", MAX_MIB);
	if (strlen(text->str) < text->len)
		refuse(reader, "the file is binary, compressed or UTF-16, not plain text");
}

void tg_dump_read(struct tg_fabric *fabric, const char *path)
{
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) by_guid = g_hash_table_new(g_int64_hash, g_int64_equal);
	g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(struct cable_end));
	struct reader reader = { path, fabric, by_id, by_guid, .ends = ends };

	*fabric = (struct tg_fabric){ .nodes = g_ptr_array_new() };
	load(&reader, text);
	take_lines(&reader, text->str);
	for (guint i = 0; i < ends->len; i++)
		plug_in(&reader, &g_array_index(ends, struct cable_end, i));
	for (guint i = 0; i < ends->len; i++)
		check_cable(&reader, &g_array_index(ends, struct cable_end, i));
}
