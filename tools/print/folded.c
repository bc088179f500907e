// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/print/folded.h"

#include <string.h>

#include "fabric/names.h"

#define HOSTS_NAMED 4

/* "1-4,7", as commands take it. */
static struct tg_text ports_text(const struct tg_cable_line *line)
{
	bool has[UINT8_MAX + 2] = { false };
	struct tg_text text = { "" };

	for (guint i = 0; i < line->folded->len; i++)
		has[tg_folded_end(line, i, false)->id.number] = true;
	for (unsigned int port = 1; port <= UINT8_MAX; port++)
		if (has[port] && !has[port - 1])
			tg_text_add(&text, ",", "%u", port);
		else if (has[port] && !has[port + 1])
			tg_text_add(&text, "-", "%u", port);
	return text;
}

static unsigned int count_down(const struct tg_cable_line *line)
{
	unsigned int count = 0;

	for (guint i = 0; i < line->folded->len; i++)
		count += ((const struct tg_record *)line->folded->pdata[i])->link == TG_STATUS_DOWN;
	return count;
}

static int by_name(const void *first, const void *second)
{
	return strverscmp(*(char *const *)first, *(char *const *)second);
}

/* A host with several adapters counts once. */
static GPtrArray *hosts_of(const struct tg_cable_line *line)
{
	GPtrArray *hosts = g_ptr_array_new_with_free_func(g_free);

	for (guint i = 0; i < line->folded->len; i++) {
		const struct tg_port *far = tg_folded_end(line, i, true);
		const size_t length = tg_host_name_length(far);
		g_autofree char *name = length ? g_strndup(far->name, length) :
						 g_strdup(tg_short_port_text(far).str);

		if (far->type == TG_NODE_HOST &&
		    !g_ptr_array_find_with_equal_func(hosts, name, g_str_equal, NULL))
			g_ptr_array_add(hosts, g_steal_pointer(&name));
	}
	g_ptr_array_sort(hosts, by_name);
	return hosts;
}

struct tg_text tg_folded_evidence(const struct tg_cable_line *line)
{
	g_autoptr(GPtrArray) hosts = hosts_of(line);
	struct tg_text text = tg_folded_notes(line);

	tg_text_add(&text, "; ", "ports %s", ports_text(line).str);
	if (line->problem == TG_PROBLEM_DRAINED && count_down(line))
		tg_text_add(&text, ", ", "%u of them down", count_down(line));
	for (guint i = 0; i < MIN(hosts->len, HOSTS_NAMED); i++)
		tg_text_add(&text, i ? ", " : "; to ", "%s", (char *)hosts->pdata[i]);
	if (hosts->len > HOSTS_NAMED)
		tg_text_add(&text, " ", "and %u more", hosts->len - HOSTS_NAMED);
	return text;
}
