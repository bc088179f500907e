// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "fabric/labels.h"

#include <glib.h>
#include <stdbool.h>

#define MOST_PARTS 4

/* With the aggregation node's port, which has no cage. */
enum model {
	HDR_SPLIT = 81,
	NDR = TG_NDR_PORTS,
	NDR_SPLIT = 129,
};

/* Returns how many numbers there are, or 0. */
static unsigned int split(const char *label, unsigned int parts[MOST_PARTS])
{
	g_auto(GStrv) words = g_strsplit(label, "/", MOST_PARTS + 1);
	const unsigned int count = g_strv_length(words);
	guint64 number;

	for (unsigned int i = 0; i < count; i++) {
		if (i == MOST_PARTS || !g_ascii_string_to_unsigned(g_strstrip(words[i]), 10, 1,
								   UINT8_MAX, &number, NULL))
			return 0;
		parts[i] = number;
	}
	return count;
}

/* A cage, and which half of it at each split. */
static unsigned int port_of(const unsigned int *parts, unsigned int count, unsigned int least,
			    unsigned int splits)
{
	unsigned int index = parts[0] - 1;

	if (count < least || count > splits + 1)
		return 0;
	for (unsigned int i = 1; i <= splits; i++) {
		if (i < count && parts[i] > 2)
			return 0;
		index = 2 * index + (i < count ? parts[i] - 1 : 0);
	}
	return index + 1;
}

unsigned int tg_label_port(const char *label, uint8_t last_port)
{
	const bool ndr = last_port == NDR || last_port == NDR_SPLIT;
	const unsigned int splits = ndr + (last_port == NDR_SPLIT || last_port == HDR_SPLIT);
	unsigned int parts[MOST_PARTS] = { 0 }, port;
	const unsigned int count = split(label, parts);

	if (!count)
		return 0;
	port = port_of(parts, count, 1 + ndr, splits);
	if (!port && count > 1 && parts[0] == 1)
		port = port_of(parts + 1, count - 1, 1 + ndr, splits);
	return port <= last_port ? port : 0;
}
