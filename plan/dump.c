// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plan/dump.h"

#include <string.h>

#include "trap/notice.h"
#include "trap/text.h"

#define MAX_LINE 4096
#define MAX_PORTS 254
#define NAME_BYTES 64
/* For a topology written by hand, without GUIDs. */
#define FIRST_GUID 0x100000
#define GUID_STEP 0x100

#define HEX "(?:0x)?([0-9a-f]{1,16})"
#define PORT "\\[\\s*(\\d{1,3})\\s*\\]"
#define KIND "(Switch|Ca|Hca|Rt)"
#define FLAGS (G_REGEX_RAW | G_REGEX_CASELESS)

/* A port's peer, as its line names it. */
struct claim {
	struct tg_subnet_port *port;
	const char *far_id;
	unsigned int far_port, line;
};

struct reader {
	struct tg_dump *dump;
	struct tg_subnet *subnet;
	GError **error;
	GHashTable *by_id, *by_guid;
	GArray *claims;
	struct tg_subnet_node *node; /* whose ports follow */
	struct {
		uint64_t guid, port_guid, system_guid;
		uint32_t vendor;
	} next; /* of the node to come */
	uint64_t origin_node, origin_port;
	unsigned int line, ports;
};

__attribute__((format(printf, 2, 3))) static bool refuse(const struct reader *reader,
							 const char *format, ...)
{
	char why[256], clean[sizeof(why)], line[16] = "";
	va_list arguments;

	va_start(arguments, format);
	g_vsnprintf(why, sizeof(why), format, arguments);
	va_end(arguments);
	tg_text_clean(clean, sizeof(clean), why);
	if (reader->line)
		g_snprintf(line, sizeof(line), ":%u", reader->line);
	g_set_error(reader->error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s%s: %s", reader->dump->path,
		    line, clean);
	return false;
}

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

static bool take_origin(struct reader *reader, char **field)
{
	reader->origin_node = hex(field[1]);
	reader->origin_port = hex(field[2]);
	return true;
}

static bool take_guid(struct reader *reader, char **field)
{
	reader->next.guid = hex(field[1]);
	reader->next.port_guid = hex(field[2]);
	return true;
}

static bool take_system(struct reader *reader, char **field)
{
	if (g_ascii_tolower(*field[1]) == 'v')
		reader->next.vendor = hex(field[2]);
	else
		reader->next.system_guid = hex(field[2]);
	return true;
}

/* ibnetdiscover does not escape quotes, so a description lasts until the last one. */
static void describe(struct tg_subnet_node *node, const char *comment)
{
	const char *first = strchr(comment, '"'), *last = strrchr(comment, '"');
	g_autofree char *name = last > first && last - first > 1 ?
					g_strndup(first + 1, MIN(last - first - 1, NAME_BYTES)) :
					g_strndup(node->id, NAME_BYTES);

	tg_text_clean(node->name, sizeof(node->name), g_strdelimit(name, "\t", ' '));
	if (node->type == TG_NODE_SWITCH)
		node->ports[0].lid = first_lid(last ? last : comment);
}

/* An id such as "S-0002c90300001000" has it too. */
static void give_guid(struct reader *reader, struct tg_subnet_node *node)
{
	const bool in_id = strlen(node->id) == strlen("S-0002c90300001000") && node->id[1] == '-' &&
			   !node->id[2 + strspn(node->id + 2, "0123456789abcdefABCDEF")];

	node->guid = reader->next.guid ?: in_id ? hex(node->id + 2) : 0;
	node->guid_made_up = !node->guid;
	node->guid = node->guid ?: FIRST_GUID + (reader->subnet->nodes->len - 1) * GUID_STEP;
	node->system_guid = reader->next.system_guid;
	node->vendor = reader->next.vendor;
	if (node->type == TG_NODE_SWITCH)
		node->ports[0].guid = reader->next.port_guid ?: node->guid;
	memset(&reader->next, 0, sizeof(reader->next));
}

static bool take_node(struct reader *reader, char **field)
{
	const unsigned int last_port = decimal(field[2]);
	const char kind = g_ascii_toupper(*field[1]);
	struct tg_subnet_node *node;

	if (!last_port || last_port > MAX_PORTS)
		return refuse(reader, "a node has 1 to %d ports, not %u", MAX_PORTS, last_port);
	reader->ports += last_port;
	if (reader->subnet->nodes->len == reader->dump->most_nodes ||
	    reader->ports > reader->dump->most_ports)
		return refuse(reader, "the fabric is too large: the limit is %u nodes and %u ports",
			      reader->dump->most_nodes, reader->dump->most_ports);
	reader->node = node = tg_subnet_add(reader->subnet,
					    kind == 'S' ? TG_NODE_SWITCH : TG_NODE_HOST, last_port);
	node->router = kind == 'R';
	node->id = g_string_chunk_insert_const(reader->subnet->ids, field[3]);
	give_guid(reader, node);
	describe(node, field[4]);
	return (g_hash_table_insert(reader->by_id, (char *)node->id, node) &&
		g_hash_table_add(reader->by_guid, &node->guid) &&
		(!node->ports[0].guid || node->ports[0].guid == node->guid ||
		 g_hash_table_add(reader->by_guid, &node->ports[0].guid))) ||
	       refuse(reader, "node %s, or its GUID, is there twice", node->id);
}

/* It is a word of its own, after the far node's description. */
static struct tg_training training_in(const char *comment)
{
	g_auto(GStrv) words = g_strsplit_set(strrchr(comment, '"') ?: comment, " \t", -1);

	for (char **word = words; *word; word++)
		if (g_ascii_isdigit(**word) && tg_training_parse(*word).speed)
			return tg_training_parse(*word);
	return (struct tg_training){ 0 };
}

static bool take_port(struct reader *reader, char **field)
{
	struct tg_subnet_node *node = reader->node;
	const unsigned int number = decimal(field[1]);
	struct claim claim = { NULL, g_string_chunk_insert_const(reader->subnet->ids, field[3]),
			       *field[4] ? decimal(field[4]) : 1, reader->line };

	if (!node)
		return refuse(reader, "a port before any node; is the start of the file missing?");
	if (!number || number > node->last_port)
		return refuse(reader, "node %s has no port %u", node->id, number);
	claim.port = &node->ports[number];
	if (claim.port->state)
		return refuse(reader, "port %u is there twice", number);
	claim.port->state = TG_PORT_ACTIVE;
	claim.port->training = training_in(field[5]);
	claim.port->training.from_dump = true;
	g_array_append_val(reader->claims, claim);
	if (node->type != TG_NODE_SWITCH) {
		claim.port->guid = hex(field[2]) ?: node->guid + number;
		field[5][strcspn(field[5], "\"")] = '\0';
		claim.port->lid = first_lid(field[5]);
	}
	return true;
}

static bool take_command(struct reader *reader, char **field G_GNUC_UNUSED)
{
	reader->dump->command_line = reader->dump->command_line ?: reader->line;
	return true;
}

/* The first that matches takes the line. Each ends with a group, so that all are fetched. */
static const struct {
	const char *pattern;
	bool (*take)(struct reader *reader, char **field);
	const char *refusal;
} forms[] = {
	{ "^" PORT "(?:\\[ext \\d+\\])?(?:\\(" HEX "\\))?[^\"#]*\"([^\"]+)\"(?:\\s*" PORT ")?(.*)",
	  take_port, NULL },
	{ "^" KIND "\\D*?(0x[0-9a-f]{1,7}|\\d{1,9})[^\"#]*\"([^\"]+)\"(.*)", take_node, NULL },
	{ "^(?:switch|h?ca|rt)guids?\\s*=\\s*" HEX "(?:\\(" HEX "\\))?(.*)", take_guid, NULL },
	{ "^(vendid|sysimgguid)\\s*=\\s*" HEX, take_system, NULL },
	{ "^#\\s*Initiated from node " HEX " port " HEX, take_origin, NULL },
	{ "^(\\[\\d{0,3}(\\]|$)|" KIND "\\s*\\d+\\s*(\"|$))", NULL,
	  "this is not a whole line of a node or port; is the file truncated?" },
	{ "^(@\\[|module\\s*=)", NULL,
	  "ibsim's modules and aliases are not read; run ibnetdiscover on that simulator" },
	{ "^(do|include)\\b", take_command, NULL },
};

static bool take_line(struct reader *reader, const GPtrArray *patterns, const char *line)
{
	if (strlen(line) > MAX_LINE)
		return refuse(reader, "the line is too long: the limit is %d bytes", MAX_LINE);
	for (size_t i = 0; *line && i < G_N_ELEMENTS(forms); i++) {
		g_autoptr(GMatchInfo) match = NULL;

		if (g_regex_match(patterns->pdata[i], line, 0, &match)) {
			g_auto(GStrv) field = g_match_info_fetch_all(match);

			return forms[i].refusal ? refuse(reader, "%s", forms[i].refusal) :
						  forms[i].take(reader, field);
		}
	}
	return true;
}

static void free_pattern(void *pattern)
{
	g_regex_unref(pattern);
}

static bool take_lines(struct reader *reader, char *text)
{
	g_autoptr(GPtrArray) patterns = g_ptr_array_new_with_free_func(free_pattern);
	const char *line_end = strchr(text, '\n') ? "\n" : "\r";

	for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
		g_ptr_array_add(patterns, g_regex_new(forms[i].pattern, FLAGS, 0, NULL));
	if (g_str_has_prefix(text, TG_BYTE_ORDER_MARK))
		text += strlen(TG_BYTE_ORDER_MARK);
	for (reader->line = 1; text; reader->line++)
		if (!take_line(reader, patterns, g_strstrip(strsep(&text, line_end))))
			return false;
	reader->line = 0;
	return reader->claims->len ||
	       refuse(reader, "no cables found; is it the whole output of ibnetdiscover?");
}

static bool plug_in(struct reader *reader, const struct claim *claim)
{
	struct tg_subnet_node *far = g_hash_table_lookup(reader->by_id, claim->far_id);

	if (!far)
		return refuse(reader, "node %s is missing; is the file truncated?", claim->far_id);
	if (!claim->far_port || claim->far_port > far->last_port)
		return refuse(reader, "node %s has no port %u", far->id, claim->far_port);
	claim->port->peer = &far->ports[claim->far_port];
	return true;
}

static bool leads_back(struct reader *reader, const struct claim *claim)
{
	const struct tg_subnet_port *port = claim->port;

	return (port->peer != port && port->peer->peer == port) ||
	       refuse(reader, "port %u of %s does not lead back here; is the file truncated?",
		      claim->far_port, claim->far_id);
}

static bool for_each_claim(struct reader *reader,
			   bool (*visit)(struct reader *reader, const struct claim *claim))
{
	for (guint i = 0; i < reader->claims->len; i++) {
		reader->line = g_array_index(reader->claims, struct claim, i).line;
		if (!visit(reader, &g_array_index(reader->claims, struct claim, i)))
			return false;
	}
	return true;
}

static void find_origin(const struct reader *reader)
{
	TG_EACH_SUBNET_NODE (reader->subnet, node)
		for (unsigned int number = 0;
		     node->guid == reader->origin_node && number <= node->last_port; number++)
			if (node->ports[number].guid &&
			    (!reader->subnet->origin ||
			     node->ports[number].guid == reader->origin_port))
				reader->subnet->origin = &node->ports[number];
}

struct tg_subnet *tg_dump_parse(struct tg_dump *dump, GString *text, GError **error)
{
	g_autoptr(GHashTable) by_id = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) by_guid = g_hash_table_new(g_int64_hash, g_int64_equal);
	g_autoptr(GArray) claims = g_array_new(FALSE, FALSE, sizeof(struct claim));
	struct reader reader = { dump, tg_subnet_new(), error, by_id, by_guid, .claims = claims };

	if (!tg_check_text(dump->path, text, error) || !take_lines(&reader, text->str) ||
	    !for_each_claim(&reader, plug_in) || !for_each_claim(&reader, leads_back)) {
		tg_subnet_free(reader.subnet);
		return NULL;
	}
	find_origin(&reader);
	tg_subnet_index(reader.subnet);
	return reader.subnet;
}

bool tg_is_dump(const GString *text)
{
	return g_regex_match_simple("(^|[\\r\\n\\xbf])[ \\t]*" KIND "[ \\t]*\\d+[ \\t]*\"",
				    text->str, FLAGS, 0);
}

/* A line costs far more to read than to count. */
static bool has_too_many_lines(const GString *text)
{
	size_t ends = 0;

	for (const char *each = text->str; *each && ends <= TG_MOST_INPUT_LINES; each++)
		ends += *each == '\n' || (*each == '\r' && each[1] != '\n');
	return ends > TG_MOST_INPUT_LINES;
}

bool tg_check_text(const char *path, const GString *text, GError **error)
{
	const struct reader reader = { &(struct tg_dump){ .path = path }, .error = error };

	if (!text->len)
		return refuse(&reader, "the file is empty");
	if (g_str_has_prefix(text->str, "PK\3\4"))
		return refuse(&reader, "the file is a spreadsheet or an archive; save it as CSV");
	if (strlen(text->str) < text->len)
		return refuse(&reader, "the file is binary, compressed or UTF-16, not plain text");
	return !has_too_many_lines(text) ||
	       refuse(&reader, "the file is too large: the limit is %d lines", TG_MOST_INPUT_LINES);
}
