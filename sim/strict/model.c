// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "sim/strict/model.h"

#include <infiniband/umad_sm.h>

static GHashTable *by_name;
static GList *nodes;
static struct tg_sim_port *by_lid[UINT16_MAX + 1];

struct tg_sim_node *tg_node_add(const char *name, bool is_switch, unsigned int port_count)
{
	struct tg_sim_node *node =
		g_malloc0(sizeof(*node) + (port_count + 1) * sizeof(node->ports[0]));

	g_strlcpy(node->name, name, sizeof(node->name));
	node->is_switch = is_switch;
	node->port_count = port_count;
	node->blocks = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	for (unsigned int number = 0; number <= port_count; number++)
		node->ports[number] = (struct tg_sim_port){ .node = node,
							    .number = number,
							    .state = number ? TG_DOWN : TG_ACTIVE };
	if (!by_name)
		by_name = g_hash_table_new(g_str_hash, g_str_equal);
	g_hash_table_insert(by_name, node->name, node);
	nodes = g_list_prepend(nodes, node);
	return node;
}

struct tg_sim_node *tg_node_find(const char *name)
{
	return by_name ? g_hash_table_lookup(by_name, name) : NULL;
}

GList *tg_nodes(void)
{
	return nodes;
}

struct tg_sim_port *tg_node_port(struct tg_sim_node *node, unsigned int number)
{
	return number <= node->port_count && (number || node->is_switch) ? &node->ports[number] :
									   NULL;
}

struct tg_sim_port *tg_end_port(struct tg_sim_port *port)
{
	return port->node->is_switch ? port->node->ports : port;
}

enum tg_physical_state tg_physical_state(const struct tg_sim_port *port)
{
	if (port->held.disabled)
		return TG_DISABLED;
	return port->state == TG_DOWN ? TG_POLLING : TG_LINK_UP;
}

static unsigned int last_lid(const struct tg_sim_port *port)
{
	return MIN(port->lid + (1U << port->lmc) - 1, UINT16_MAX);
}

void tg_port_set_lid(struct tg_sim_port *port, uint16_t lid, uint8_t lmc, uint16_t sm_lid)
{
	for (unsigned int old = port->lid; old && old <= last_lid(port); old++)
		if (by_lid[old] == port)
			by_lid[old] = NULL;
	port->lid = lid;
	port->lmc = lmc;
	port->sm_lid = sm_lid;
	for (unsigned int each = lid; each && each <= last_lid(port); each++)
		by_lid[each] = port;
}

struct tg_sim_port *tg_port_by_lid(uint16_t lid)
{
	return by_lid[lid];
}

static struct tg_sim_port *follow(struct tg_sim_port *port, const struct umad_smp *smp)
{
	if (smp->hop_cnt >= UMAD_SMP_MAX_HOPS)
		return NULL;
	for (unsigned int hop = 1; hop <= smp->hop_cnt; hop++) {
		if (hop > 1 && !port->node->is_switch)
			return NULL;
		/* ibsim takes 0 for an adapter's first port, and for no hop at a switch. */
		port = tg_node_port(port->node, smp->initial_path[hop] ?: !port->node->is_switch);
		if (!port || port->state == TG_DOWN)
			return NULL;
		port = port->peer ?: port;
	}
	return port;
}

struct tg_sim_port *tg_destination(struct tg_sim_port *from, const struct tg_datagram *request)
{
	const uint16_t lid = be16toh(request->dlid);

	if (lid != TG_PERMISSIVE_LID)
		return lid && lid == from->lid ? from : by_lid[lid];
	if (request->mad.header.mgmt_class != UMAD_CLASS_SUBN_DIRECTED_ROUTE)
		return from;
	return follow(from, (const struct umad_smp *)request->mad.bytes);
}
