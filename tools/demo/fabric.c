// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/demo/fabric.h"

#include <inttypes.h>

#include "fabric/labels.h"

/* A switch's forwarding table comes in blocks of this many LIDs. */
#define LID_BLOCK 64

struct tg_sim_fabric tg_sim;

struct tg_sim_node *tg_sim_add_node(enum tg_sim_kind kind, unsigned int last_port)
{
	struct tg_sim_node *node =
		g_malloc0(sizeof(*node) + (last_port + 1) * sizeof(node->ports[0]));

	*node = (struct tg_sim_node){ tg_sim.nodes.length, kind, .last_port = last_port };
	g_queue_push_tail(&tg_sim.nodes, node);
	for (unsigned int number = kind != TG_SIM_SWITCH; number <= last_port; number++) {
		struct tg_sim_port *port = &node->ports[number];

		*port = (struct tg_sim_port){ .node = node, .label = number, .number = number };
		*(tg_sim.last ? &tg_sim.last->next : &tg_sim.ports) = port;
		tg_sim.last = port;
	}
	return node;
}

struct tg_text tg_sim_label(const struct tg_sim_node *node)
{
	for (const GList *link = tg_sim.nodes.head; link; link = link->next) {
		const struct tg_sim_node *other = link->data;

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
		.type = node->kind == TG_SIM_SWITCH ? TG_NODE_SWITCH : TG_NODE_HOST,
	};

	g_strlcpy(end.name, node->name, sizeof(end.name));
	end.panel = tg_panel_of(&end, node->last_port, 0);
	return end;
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

void tg_sim_write_node(struct tg_sim_node *node, FILE *file)
{
	static const char *const guid_keys[] = { "switchguid", "caguid", "rtguid" };
	static const char *const kinds[] = { "Switch", "Ca", "Rt" };

	fprintf(file, "%s=0x%" PRIx64 "\n%s\t%u \"n%u\" # ", guid_keys[node->kind], node->guid,
		kinds[node->kind], node->last_port, node->index);
	write_name(node->name, file);
	if (node->kind == TG_SIM_SWITCH)
		fprintf(file, " enhanced port 0 lid %u lmc 0", node->ports[0].lid);
	tg_for_each_port (port, node)
		if (port->peer)
			fprintf(file, "\n[%u] \"n%u\"[%u] # lid %u lmc 0 \"\" lid 0 %s",
				port->number, port->peer->node->index, port->peer->number,
				port->lid, tg_sim.speed);
	fputs("\n\n", file);
}

struct tg_text tg_sim_sizes(void)
{
	unsigned int switches = 1, ports = tg_sim.nodes.length, last_lid = 0, lids;

	for (const struct tg_sim_port *port = tg_sim.ports; port; port = port->next) {
		switches += port->number == 0;
		ports += port->number != 0;
		last_lid = MAX(last_lid, port->lid);
	}
	/* With room for OpenSM to give every port a new LID. */
	lids = MIN(last_lid + ports, TG_LAST_UNICAST_LID) / LID_BLOCK * LID_BLOCK + LID_BLOCK;
	return tg_text("-N %u -S %u -P %u -L %u", tg_sim.nodes.length, switches, ports, lids);
}
