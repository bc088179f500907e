// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Switching a node off and on, and what it forgets meanwhile. */

#include <string.h>

#include "sim/strict/ibsim.h"
#include "sim/strict/links.h"
#include "sim/strict/traps.h"

#define ALL_PORTS 0xff

void tg_power_note_set(struct tg_sim_node *node, const struct tg_datagram *set)
{
	const uint16_t attribute = tg_attribute(set);
	gint64 *block;

	if (attribute != IB_ATTR_LINEARFORWTBL && attribute != IB_ATTR_MULTICASTFORWTBL &&
	    attribute != IB_ATTR_PKEY_TBL)
		return;
	block = g_new(gint64, 1);
	*block = (gint64)attribute << 32 | tg_modifier(set);
	g_hash_table_add(node->blocks, block);
}

static gboolean clear_block(void *key, void *value, void *node)
{
	const gint64 block = *(gint64 *)key;
	struct tg_datagram set =
		tg_datagram_new(UMAD_CLASS_SUBN_LID_ROUTED, UMAD_METHOD_SET, block >> 32, block);

	(void)value;
	if (tg_attribute(&set) == IB_ATTR_LINEARFORWTBL)
		memset(tg_data(&set), 0xff, IB_SMP_DATA_SIZE); /* no route */
	else if (tg_attribute(&set) == IB_ATTR_PKEY_TBL && !(block & 0xffff))
		memset(tg_data(&set), 0xff, sizeof(uint16_t)); /* the default partition */
	tg_ibsim_send_from(((struct tg_sim_node *)node)->name, &set);
	return TRUE;
}

static void clear_tables(struct tg_sim_node *node)
{
	/* Zeros clear LinearFDBTop and LifeTimeValue, and leave PortStateChange. */
	const struct tg_datagram set = tg_datagram_new(UMAD_CLASS_SUBN_LID_ROUTED, UMAD_METHOD_SET,
						       IB_ATTR_SWITCH_INFO, 0);

	g_hash_table_foreach_remove(node->blocks, clear_block, node);
	if (node->is_switch)
		tg_ibsim_send_from(node->name, &set);
}

static void clear_counters(struct tg_sim_node *node, uint16_t attribute)
{
	struct tg_datagram set =
		tg_datagram_new(UMAD_CLASS_PERF_MGMT, UMAD_METHOD_SET, attribute, 0);

	mad_set_field(tg_data(&set), 0, IB_PC_PORT_SELECT_F, node->is_switch ? ALL_PORTS : 1);
	mad_set_field(tg_data(&set), 0, IB_PC_COUNTER_SELECT_F, 0xffff);
	mad_set_field(tg_data(&set), 0, IB_PC_COUNTER_SELECT2_F, 1);
	tg_ibsim_send_from(node->name, &set);
}

static void clear_all_counters(struct tg_sim_node *node)
{
	clear_counters(node, IB_GSI_PORT_COUNTERS);
	clear_counters(node, IB_GSI_PORT_COUNTERS_EXT);
	clear_counters(node, IB_GSI_PORT_RCV_ERROR_DETAILS);
	clear_counters(node, IB_GSI_PORT_XMIT_DISCARD_DETAILS);
	/* ibsim's Set misses this one. */
	tg_for_each_port (port, node)
		tg_ibsim_console("PerformanceSet \"%s\"[%u] PortCountersExtended.PortRcvPkts=0",
				 node->name, port->number);
}

static void clear_port(struct tg_sim_port *port)
{
	port->held = (struct tg_volatile){ 0 };
	tg_port_set_lid(port, 0, 0, 0);
}

void tg_power_off(struct tg_sim_node *node, gint64 now)
{
	node->off = true;
	/* First, so that no trap leaves the switch, or crosses it, while its links go down. */
	clear_tables(node);
	tg_for_each_port (port, node) {
		tg_link_restart(port, now);
		clear_port(port);
	}
	clear_port(node->ports);
	tg_traps_forget(node);
	tg_ibsim_console("Clear \"%s\"", node->name);
	clear_all_counters(node);
}

void tg_power_on(struct tg_sim_node *node, gint64 now)
{
	if (!node->off)
		return;
	node->off = false;
	tg_for_each_port (port, node)
		tg_link_restart(port, now);
}
