// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "config/port-spec.h"

#include <glib.h>
#include <string.h>

#include "fabric/names.h"
#include "config/pattern.h"
#include "config/value.h"
#include "trap/notice.h"

#define GUID_DIGITS 16
#define LEAST_TAIL 4

static char *unquote(char *text)
{
	const size_t length = strlen(g_strstrip(text));

	if (length < 2 || !strchr("\"'", text[0]) || text[length - 1] != text[0])
		return text;
	text[length - 1] = '\0';
	return g_strstrip(text + 1);
}

static bool parse_bare_guid(const char *text, uint64_t *guid)
{
	unsigned int digits = 0;
	uint64_t value = 0;

	for (; *text; text++) {
		if (*text == ':')
			continue;
		if (!g_ascii_isxdigit(*text))
			return false;
		value = value << 4 | g_ascii_xdigit_value(*text);
		digits++;
	}
	if (digits == GUID_DIGITS)
		*guid = value;
	return digits == GUID_DIGITS;
}

static void parse_number(struct tg_port_spec *spec)
{
	uint64_t number;

	if (parse_bare_guid(spec->name, &spec->guid) ||
	    !tg_parse_count(spec->name, 1, UINT64_MAX, &number))
		return;
	/* Written in full, even a small number is a GUID. */
	if (number > TG_LAST_UNICAST_LID || strlen(spec->name) == strlen("0x") + GUID_DIGITS)
		spec->guid = number;
	else
		spec->lid = number;
}

static void parse_tail(struct tg_port_spec *spec)
{
	const char *at = strrchr(spec->name, '@');
	const char *digits = at ? at + 1 + 2 * !g_ascii_strncasecmp(at, "@0x", 3) : "";
	const size_t count = strlen(digits);

	if (at == spec->name || count < LEAST_TAIL || count > GUID_DIGITS ||
	    !g_ascii_string_to_unsigned(digits, 16, 0, UINT64_MAX, (guint64 *)&spec->tail, NULL))
		return;
	spec->tail_mask = UINT64_MAX >> (64 - 4 * count);
	spec->tail_at = at - spec->name;
}

static const char *parse_ports(struct tg_port_spec *spec, char *text)
{
	const char *first = strsep(&text, "-");
	uint64_t port, last;

	if (!tg_parse_count(first, 0, UINT8_MAX, &port) ||
	    !tg_parse_count(text ?: first, 0, UINT8_MAX, &last))
		return "a port number is from 0 to 255";
	spec->port = (int)port;
	spec->last_port = (int)last;
	return last < port ? "a range of ports must go upwards" : NULL;
}

/* Moves the numbers at the end of the node's name to the label. */
static void parse_cage(struct tg_port_spec *spec, char *node)
{
	char *cage = NULL;

	for (char *slash = strchr(node + 1, '/'); slash && !cage; slash = strchr(slash + 1, '/')) {
		const unsigned int count = tg_label_parse(slash + 1).count;

		if (count && count < TG_LABEL_PARTS && strlen(slash) < sizeof(spec->cage) &&
		    !slash[strspn(slash, G_CSET_DIGITS "/")])
			cage = slash;
	}
	if (!cage)
		return;
	g_strlcpy(spec->cage, cage, sizeof(spec->cage));
	*cage = '\0';
}

static void parse_name(struct tg_port_spec *spec)
{
	spec->guid = spec->tail_mask = spec->lid = spec->stem = 0;
	parse_number(spec);
	parse_tail(spec);
	/* The short form of "MF0;leaf1:MQM8700/U1" lacks its start. */
	if (!spec->guid && !spec->lid && !strchr(spec->name, ';'))
		spec->stem = strspn(spec->name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_");
}

const char *tg_port_spec_parse(struct tg_port_spec *spec, const char *text, size_t length)
{
	char copy[2 * TG_NAME_SIZE] = "", *node, *slash;

	*spec = (struct tg_port_spec){ .port = TG_ANY_PORT };
	if (length >= sizeof(copy))
		return "a name has at most 127 bytes";
	memcpy(copy, text, length);
	node = unquote(copy);

	/* A name may have slashes of its own, as in "MF0;leaf1:MQM8700/U1". */
	slash = strrchr(node, '/');
	if (slash && !g_strchug(slash + 1)[0])
		return "a port number must follow the slash";
	if (slash && (g_ascii_isdigit(slash[1]) || slash[1] == '-')) {
		const char *mistake = parse_ports(spec, slash + 1);

		if (mistake)
			return mistake;
		*slash = '\0';
		if (*node)
			parse_cage(spec, node);
		node = unquote(node);
	}
	if (!*node)
		return "write GUID/PORT, LID/PORT or NAME/PORT";
	if (g_strlcpy(spec->name, node, sizeof(spec->name)) >= sizeof(spec->name))
		return "a name has at most 127 bytes";
	parse_name(spec);
	return NULL;
}

bool tg_port_spec_next_reading(struct tg_port_spec *spec)
{
	const size_t used = strlen(spec->name);
	const size_t length = *spec->cage ? 1 + strcspn(spec->cage + 1, "/") : 0;

	if (!length || used + length >= sizeof(spec->name))
		return false;
	g_strlcpy(spec->name + used, spec->cage, length + 1);
	memmove(spec->cage, spec->cage + length, sizeof(spec->cage) - length);
	parse_name(spec);
	return true;
}

struct tg_port_spec tg_port_spec_node(const struct tg_port_spec *spec)
{
	struct tg_port_spec node = *spec;

	node.port = TG_ANY_PORT;
	*node.cage = '\0';
	return node;
}

struct tg_port_spec_ending tg_port_spec_ending(const struct tg_port_spec *spec)
{
	struct tg_port_spec_ending text = { "" };

	if (spec->port != TG_ANY_PORT && spec->last_port > spec->port)
		g_snprintf(text.str, sizeof(text.str), "%s/%d-%d", spec->cage, spec->port,
			   spec->last_port);
	else if (spec->port != TG_ANY_PORT)
		g_snprintf(text.str, sizeof(text.str), "%s/%d", spec->cage, spec->port);
	return text;
}

const char *tg_port_spec_label_mistake(const struct tg_port *node)
{
	if (node->type == TG_NODE_HOST)
		return "only a switch has labels; give the port's number";
	return node->panel ?
		       "the switch's front panel has no such label" :
		       "the switch's model is not known, so neither are its labels; give the port's number";
}

static bool has_number(const struct tg_port_spec *spec, int number)
{
	return spec->port == TG_ANY_PORT || number == spec->port ||
	       (number > spec->port && number <= spec->last_port);
}

static bool has_label(const struct tg_port_spec *spec, const struct tg_port *port)
{
	struct tg_label label = tg_label_parse(spec->cage + 1);
	unsigned int *last = &label.parts[label.count++];

	for (*last = spec->port; (int)*last <= spec->last_port; ++*last)
		if (tg_label_is_of(&label, port))
			return true;
	return false;
}

static bool has_port(const struct tg_port_spec *spec, const struct tg_port *port)
{
	return *spec->cage ? port->panel && has_label(spec, port) :
			     has_number(spec, port->id.number);
}

/* Of a modular switch, the chassis stands for each of its chips. */
static bool starts_with_words(const char *name, const char *typed, const char *separators)
{
	const char *rest = tg_pattern_skip(typed, name);

	return rest && strchr(separators, *rest);
}

/* Where both have a domain, it must be the same. */
static bool matches_short(const char *typed, const char *name)
{
	char short_typed[TG_NAME_SIZE], short_name[TG_NAME_SIZE];

	tg_short_name(short_name, name);
	if (strcmp(short_name, name) &&
	    starts_with_words(short_name, typed, strchr(name, ';') ? " /" : " "))
		return true;
	if (!strchr(typed, '.'))
		return false;
	tg_short_name(short_typed, typed);
	return starts_with_words(name, short_typed, " ");
}

static enum tg_match match_name(const char *typed, const char *name)
{
	const char *rest = tg_pattern_skip(typed, name);

	if (!rest || (*rest && *rest != ' '))
		return matches_short(typed, name) ? TG_MATCH_SHORT : TG_MATCH_NONE;
	if (g_ascii_strncasecmp(typed, name, strlen(typed)))
		return TG_MATCH_SHORT;
	return *rest ? TG_MATCH_FIRST_WORD : TG_MATCH_NAME;
}

static bool matches_tail(const struct tg_port_spec *spec, const struct tg_port *port)
{
	char typed[TG_NAME_SIZE];

	if (!spec->tail_mask || (tg_node_guid(port) & spec->tail_mask) != spec->tail)
		return false;
	g_strlcpy(typed, spec->name, spec->tail_at + 1);
	return match_name(typed, port->name);
}

static enum tg_match match_reading(const struct tg_port_spec *spec, const struct tg_port *port)
{
	return port->id.guid && has_port(spec, port) ? tg_port_spec_match_node(spec, port) :
						       TG_MATCH_NONE;
}

enum tg_match tg_port_spec_match(const struct tg_port_spec *spec, const struct tg_port *port)
{
	enum tg_match match = match_reading(spec, port);
	struct tg_port_spec other;

	if (match || !*spec->cage)
		return match;
	for (other = *spec; !match && tg_port_spec_next_reading(&other);)
		match = match_reading(&other, port);
	return match;
}

enum tg_match tg_port_spec_match_node(const struct tg_port_spec *spec, const struct tg_port *port)
{
	if (spec->guid && (spec->guid == port->id.guid || spec->guid == port->node_guid))
		return TG_MATCH_NUMBER;
	if (spec->lid && spec->lid >> port->lmc == port->lid >> port->lmc)
		return TG_MATCH_NUMBER;
	return matches_tail(spec, port) ? TG_MATCH_SHORT : match_name(spec->name, port->name);
}

bool tg_port_spec_is_on(const struct tg_port_spec *spec, const struct tg_port *port)
{
	struct tg_port_spec reading = *spec;

	while (!tg_port_spec_match_node(&reading, port))
		if (!tg_port_spec_next_reading(&reading))
			return false;
	return true;
}

bool tg_port_spec_may_match(const struct tg_port_spec *spec, const char *name)
{
	const char first[] = { g_ascii_tolower(spec->name[0]), g_ascii_toupper(spec->name[0]),
			       '\0' };

	for (; spec->stem && (name = strpbrk(name, first)); name++)
		if (!g_ascii_strncasecmp(name, spec->name, spec->stem))
			return true;
	return !spec->stem;
}

/* Takes the next port off the list, and says whether it is well written. */
static bool take(const char **list, struct tg_port_spec *spec)
{
	const char *text = *list;
	const size_t length = tg_pattern_length(text);

	*list += length + (text[length] == ',');
	return !tg_port_spec_parse(spec, text, length);
}

bool tg_port_list_is_valid(const char *list)
{
	struct tg_port_spec spec;

	while (*list)
		if (!take(&list, &spec))
			return false;
	return true;
}

bool tg_port_list_has(const char *list, const struct tg_port *port)
{
	struct tg_port_spec spec;

	while (*list)
		if (take(&list, &spec) && tg_port_spec_match(&spec, port))
			return true;
	return false;
}

void tg_port_list_check(const char *list, char *unmatched,
			bool (*exists)(void *context, const struct tg_port_spec *spec),
			void *context)
{
	char *end = unmatched;

	while (*list) {
		const char *entry = list;
		struct tg_port_spec spec;

		if (take(&list, &spec) && !exists(context, &spec))
			end = mempcpy(end, entry, list - entry);
	}
	end[end > unmatched && end[-1] == ',' ? -1 : 0] = '\0';
}

char **tg_port_list_split(const char *list)
{
	GPtrArray *entries = g_ptr_array_new();

	for (size_t length; *list; list += length + (list[length] == ',')) {
		length = tg_pattern_length(list);
		g_ptr_array_add(entries, g_strstrip(g_strndup(list, length)));
	}
	g_ptr_array_add(entries, NULL);
	return (char **)g_ptr_array_free(entries, FALSE);
}
