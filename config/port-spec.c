// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "config/port-spec.h"

#include <glib.h>
#include <string.h>

#include "config/value.h"
#include "trap/notice.h"

#define GUID_DIGITS 16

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

const char *tg_port_spec_parse(struct tg_port_spec *spec, const char *text, size_t length)
{
	char copy[2 * TG_NAME_SIZE] = "", *node, *slash;
	uint64_t port;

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
		if (!tg_parse_count(slash + 1, 0, UINT8_MAX, &port))
			return "a port number is from 0 to 255";
		spec->port = (int)port;
		*slash = '\0';
		node = unquote(node);
	}
	if (!*node)
		return "write GUID/PORT, LID/PORT or NAME/PORT";
	if (g_strlcpy(spec->name, node, sizeof(spec->name)) >= sizeof(spec->name))
		return "a name has at most 127 bytes";
	parse_number(spec);
	return NULL;
}

enum tg_match tg_port_spec_match(const struct tg_port_spec *spec, const struct tg_port *port)
{
	const size_t length = strlen(spec->name);

	if (!port->id.guid || (spec->port != TG_ANY_PORT && spec->port != port->id.number))
		return TG_MATCH_NONE;
	if (spec->guid && (spec->guid == port->id.guid || spec->guid == port->node_guid))
		return TG_MATCH_NUMBER;
	if (spec->lid && spec->lid >> port->lmc == port->lid >> port->lmc)
		return TG_MATCH_NUMBER;
	if (g_ascii_strncasecmp(spec->name, port->name, length) != 0)
		return TG_MATCH_NONE;
	if (!port->name[length])
		return TG_MATCH_NAME;
	return port->name[length] == ' ' ? TG_MATCH_FIRST_WORD : TG_MATCH_NONE;
}

/* Takes the next port off the list, and says whether it is well written. */
static bool take(const char **list, struct tg_port_spec *spec)
{
	const char *text = *list;
	const size_t length = strcspn(text, ",");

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
