// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/demo/fabric.h"

#include <inttypes.h>
#include <string.h>

/* A switch's forwarding table comes in blocks of this many LIDs. */
#define LID_BLOCK 64

struct tg_text tg_sim_label(const struct tg_fabric *fabric, const struct tg_sim_node *node)
{
	for (unsigned int i = 0; i < fabric->nodes->len; i++) {
		const struct tg_sim_node *other = fabric->nodes->pdata[i];

		if (other != node && strcmp(other->name, node->name) == 0)
			return tg_text("0x%016" PRIx64, node->guid);
	}
	return tg_text("%s", node->name);
}

struct tg_port tg_sim_end(const struct tg_sim_port *port)
{
	const struct tg_sim_node *node = port->node;
	const struct tg_sim_port *addressed = node->kind == TG_SIM_SWITCH ? node->ports : port;
	struct tg_port end = {
		.id = { addressed->guid ? addressed->guid : node->guid, port->label },
		.node_guid = node->guid,
		.lid = addressed->lid,
	};

	g_strlcpy(end.name, node->name, sizeof(end.name));
	return end;
}

struct tg_sim_port *tg_sim_first_cable(struct tg_sim_node *node)
{
	for (unsigned int number = 1; number <= node->last_port; number++)
		if (node->ports[number].peer)
			return &node->ports[number];
	return NULL;
}

uint64_t tg_sim_guid(const struct tg_sim_port *port)
{
	return port->node->guid + (port->node->kind == TG_SIM_SWITCH ? 0 : port->number);
}

/* ibsim ends a description at a quote; or, if it begins with none, at one of these words. */
static void write_name(const char *name, FILE *file)
{
	g_autofree char *copy = g_strdup(name);

	if (strchr(name, '"') &&
	    !g_regex_match_simple("^[\" ]| (lid|lmc|base|enhanced)( |$)", name, 0, 0))
		fputs(name, file);
	else
		fprintf(file, "\"%s\"", g_strdelimit(copy, "\"", '\''));
}

/* All cables get one speed: ibsim knows none above HDR, and gives up if two ends differ. */
static void write_node(const struct tg_sim_node *node, FILE *file)
{
	static const char *const guid_keys[] = { "switchguid", "caguid", "rtguid" };
	static const char *const kinds[] = { "Switch", "Ca", "Rt" };

	fprintf(file, "%s=0x%" PRIx64 "\n%s\t%u \"n%u\" # ", guid_keys[node->kind], node->guid,
		kinds[node->kind], node->last_port, node->index);
	write_name(node->name, file);
	if (node->kind == TG_SIM_SWITCH)
		fprintf(file, " enhanced port 0 lid %u lmc 0", node->ports[0].lid);
	fputc('\n', file);
	for (unsigned int number = 1; number <= node->last_port; number++) {
		const struct tg_sim_port *port = &node->ports[number];

		if (port->peer)
			fprintf(file, "[%u] \"n%u\"[%u] # lid %u lmc 0 \"\" lid 0 4xQDR\n", number,
				port->peer->node->index, port->peer->number, port->lid);
	}
	fputc('\n', file);
}

void tg_fabric_write(const struct tg_fabric *fabric, FILE *file)
{
	for (unsigned int i = 0; i < fabric->nodes->len; i++)
		write_node(fabric->nodes->pdata[i], file);
}

struct tg_text tg_fabric_sizes(const struct tg_fabric *fabric)
{
	unsigned int switches = 1, ports = 0, last_lid = 0, lids;

	for (unsigned int i = 0; i < fabric->nodes->len; i++) {
		const struct tg_sim_node *node = fabric->nodes->pdata[i];

		switches += node->kind == TG_SIM_SWITCH;
		ports += node->last_port + 1;
		for (unsigned int number = 0; number <= node->last_port; number++)
			last_lid = MAX(last_lid, node->ports[number].lid);
	}
	/* With room for OpenSM to give every port a new LID. */
	lids = MIN(last_lid + ports, TG_LAST_UNICAST_LID) / LID_BLOCK * LID_BLOCK + LID_BLOCK;
	return tg_text("-N %u -S %u -P %u -L %u", fabric->nodes->len, switches, ports, lids);
}
