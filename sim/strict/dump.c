// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Fills the model from ibsim's Dump, so that ibsim alone reads the topology. */
#include "sim/strict/model.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "sim/strict/ibsim.h"

/* A name is bytes, in whatever encoding. */
#define FLAGS (G_REGEX_RAW | G_REGEX_MULTILINE)
#define NODE "^(\\w+) (\\d+) \"([^\"]*)\"\tnodeguid"
#define PORT "^\\w+\t\\[(\\d+)\\]\t"
#define CABLE PORT "\"([^\"]*)\"\\[([1-9]\\d*)\\]"
#define LIDS PORT ".*\t lid (\\d+) lmc (\\d+) smlid (\\d+)"

typedef void port_fn(struct tg_sim_port *port, char **fields);

static unsigned int number(const char *text)
{
	return strtoul(text, NULL, 10);
}

static struct tg_sim_node *read_node(char **fields)
{
	if (strlen(fields[3]) >= TG_NAME_SIZE)
		errx(EXIT_FAILURE, "the node ID \"%s\" is longer than %d bytes",
		     g_strescape(fields[3], NULL), TG_NAME_SIZE - 1);
	return tg_node_find(fields[3]) ?:
		       tg_node_add(fields[3], !strcmp(fields[1], "Switch"), number(fields[2]));
}

/* Adds the nodes that are new, and calls `visit` for each port's line that fits the pattern. */
static void scan(const char *dump, const char *pattern, port_fn *visit)
{
	g_autofree char *either = g_strconcat(NODE "|", pattern, NULL);
	g_autoptr(GRegex) regex = g_regex_new(either, FLAGS, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	struct tg_sim_node *node = NULL;

	for (g_regex_match(regex, dump, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_auto(GStrv) fields = g_match_info_fetch_all(match);

		if (*fields[1])
			node = read_node(fields);
		else if (node)
			visit(&node->ports[number(fields[4])], fields + 5);
	}
}

static void read_lids(struct tg_sim_port *port, char **fields)
{
	tg_port_set_lid(port, number(fields[0]), number(fields[1]) & 7, number(fields[2]));
}

static void read_cable(struct tg_sim_port *port, char **fields)
{
	port->peer = &tg_node_find(fields[0])->ports[number(fields[1])];
	port->state = TG_INIT;
}

void tg_dump_read_all(void)
{
	const char *dump = tg_ibsim_console("Dump");

	scan(dump, LIDS, read_lids);
	scan(dump, CABLE, read_cable);
}

void tg_dump_read_lids(const struct tg_sim_node *node)
{
	scan(tg_ibsim_console("Dump \"%s\"", node->name), LIDS, read_lids);
}
