// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "fabric/names.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

#define HOST_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_."

static size_t host_length(const char *name)
{
	const size_t length = strspn(name, HOST_CHARACTERS);

	return g_ascii_isalnum(*name) && (!name[length] || name[length] == ' ') ? length : 0;
}

/* An adapter has its maker's description until its host has booted and knows its own name. */
size_t tg_host_name_length(const struct tg_port *port)
{
	const char *name = port->name;

	if (port->type != TG_NODE_HOST || strstr(name, "Mellanox Technologies") ||
	    g_str_has_prefix(name, "QLogic ") ||
	    (g_str_has_prefix(name, "localhost") && strchr(" .", name[strlen("localhost")])))
		return 0;
	return host_length(name);
}

static bool shorten_switch(char short_name[TG_NAME_SIZE], const char *name)
{
	const char *host = strchr(name, ';'), *model = host ? strchr(host, ':') : NULL, *slot;
	size_t length;

	if (!g_str_has_prefix(name, "MF") || !model || model == host + 1)
		return false;
	slot = strchrnul(model, '/');
	length = strlen(slot) - (g_str_has_suffix(slot, "/U1") ? strlen("/U1") : 0);
	g_snprintf(short_name, TG_NAME_SIZE, "%.*s%.*s", (int)(model - host - 1), host + 1,
		   (int)length, slot);
	return true;
}

void tg_short_name(char short_name[TG_NAME_SIZE], const char *name)
{
	const size_t host = host_length(name), label = strcspn(name, ".");

	/* An address has no short form. */
	if (label < host && strspn(name, G_CSET_DIGITS) < label)
		g_snprintf(short_name, TG_NAME_SIZE, "%.*s%s", (int)label, name, name + host);
	else if (!shorten_switch(short_name, name))
		g_strlcpy(short_name, name, TG_NAME_SIZE);
	g_strchomp(short_name);
}

char *tg_name_stem(const char *name)
{
	char short_name[TG_NAME_SIZE];

	tg_short_name(short_name, name);
	return g_ascii_strdown(short_name, (gssize)strcspn(short_name, " ./@"));
}

char *tg_guid_stem(uint64_t guid)
{
	return g_strdup_printf(" %" PRIx64, guid);
}
