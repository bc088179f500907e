// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "sim/strict/counters.h"

#include <endian.h>
#include <string.h>

#define ALL_PORTS 0xff
#define SELECT_SYMBOL_ERRORS (1U << 0)
#define SELECT_LINK_DOWNED (1U << 2)
#define HAS_CAPABILITIES_2 (1U << 15) /* these two are of PortInfo */
#define HAS_EXTENDED_INFO (1U << 1)
#define HAS_FEC_COUNTERS (1U << 14) /* and these of ClassPortInfo */
#define HAS_WIDE_ERRORS (1U << 1)

static bool is_smp(const struct tg_datagram *request)
{
	return tg_is_smp_class(request->mad.header.mgmt_class);
}

uint16_t tg_counters_stand_in(const struct tg_sim_node *node, const struct tg_datagram *request)
{
	const uint16_t attribute = tg_attribute(request);
	const bool get = request->mad.header.method == UMAD_METHOD_GET;

	if (!node->extended_counters)
		return 0;
	if (is_smp(request))
		return attribute == IB_ATTR_PORT_INFO_EXT ? IB_ATTR_PORT_INFO : 0;
	return attribute == IB_GSI_PORT_EXT_SPEEDS_COUNTERS ||
			       (attribute == IB_GSI_PORT_COUNTERS_EXT && get) ?
		       IB_GSI_PORT_COUNTERS :
		       0;
}

static void add_bits(uint8_t *data, enum MAD_FIELDS field, uint32_t bits)
{
	mad_set_field(data, 0, field, mad_get_field(data, 0, field) | bits);
}

void tg_counters_announce(const struct tg_sim_node *node, uint8_t *port_info)
{
	if (!node->extended_counters)
		return;
	add_bits(port_info, IB_PORT_CAPMASK_F, HAS_CAPABILITIES_2);
	add_bits(port_info, IB_PORT_CAPMASK2_F, HAS_EXTENDED_INFO);
}

/* Of the selected ports, after clearing what a Set of PortCounters asks for. */
static struct tg_volatile sum_up(struct tg_sim_node *node, uint8_t *counters, uint32_t cleared)
{
	const unsigned int selected = mad_get_field(counters, 0, IB_PC_PORT_SELECT_F);
	struct tg_volatile sum = { .link_downed = mad_get_field(counters, 0, IB_PC_LINK_DOWNED_F),
				   .symbol_errors = mad_get_field(counters, 0, IB_PC_ERR_SYM_F) };

	tg_for_each_port (port, node) {
		if (selected != port->number && selected != ALL_PORTS)
			continue;
		if (cleared & SELECT_LINK_DOWNED)
			port->held.link_downed = 0;
		if (cleared & SELECT_SYMBOL_ERRORS)
			port->held.symbol_errors = 0;
		sum.link_downed += port->held.link_downed;
		sum.symbol_errors += port->held.symbol_errors;
	}
	return sum;
}

static void show_basic(struct tg_sim_node *node, uint8_t *counters, bool set)
{
	const struct tg_volatile sum = sum_up(
		node, counters, set ? mad_get_field(counters, 0, IB_PC_COUNTER_SELECT_F) : 0);

	mad_set_field(counters, 0, IB_PC_LINK_DOWNED_F, MIN(sum.link_downed, UINT8_MAX));
	mad_set_field(counters, 0, IB_PC_ERR_SYM_F, MIN(sum.symbol_errors, UINT16_MAX));
}

/* From PortCounters, whose packets and octets stand in for the wide ones. */
static void show_wide(struct tg_sim_node *node, uint8_t *data)
{
	static const enum MAD_FIELDS pairs[][2] = {
		{ IB_PC_XMT_BYTES_F, IB_PC_EXT_XMT_BYTES_F },
		{ IB_PC_RCV_BYTES_F, IB_PC_EXT_RCV_BYTES_F },
		{ IB_PC_XMT_PKTS_F, IB_PC_EXT_XMT_PKTS_F },
		{ IB_PC_RCV_PKTS_F, IB_PC_EXT_RCV_PKTS_F },
		{ IB_PC_LINK_RECOVERS_F, IB_PC_EXT_LINK_RECOVERS_F },
		{ IB_PC_ERR_RCV_F, IB_PC_EXT_ERR_RCV_F },
		{ IB_PC_ERR_LOCALINTEG_F, IB_PC_EXT_ERR_LOCALINTEG_F },
		{ IB_PC_XMT_DISCARDS_F, IB_PC_EXT_XMT_DISCARDS_F },
	};
	const struct tg_volatile sum = sum_up(node, data, 0);
	uint8_t basic[IB_PC_DATA_SZ];

	memcpy(basic, data, sizeof(basic));
	memset(data, 0, sizeof(basic));
	mad_set_field(data, 0, IB_PC_EXT_PORT_SELECT_F,
		      mad_get_field(basic, 0, IB_PC_PORT_SELECT_F));
	for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
		mad_set_field64(data, 0, pairs[i][1], mad_get_field(basic, 0, pairs[i][0]));
	mad_set_field64(data, 0, IB_PC_EXT_ERR_SYM_F, sum.symbol_errors);
	mad_set_field64(data, 0, IB_PC_EXT_LINK_DOWNED_F, sum.link_downed);
}

static void show_fec(struct tg_sim_node *node, struct tg_datagram *request, uint8_t *data)
{
	const unsigned int selected =
		mad_get_field(tg_data(request), 0, IB_PESC_RSFEC_PORT_SELECT_F);
	struct tg_sim_port *port = tg_node_port(node, selected);

	if (port && request->mad.header.method == UMAD_METHOD_SET &&
	    mad_get_field64(tg_data(request), 0, IB_PESC_RSFEC_COUNTER_SELECT_F))
		port->held.fec_errors = 0;
	memset(data, 0, IB_PC_DATA_SZ);
	mad_set_field(data, 0, IB_PESC_RSFEC_PORT_SELECT_F, selected);
	mad_set_field(data, 0, IB_PESC_PORT_FEC_UNCORR_BLOCK_CTR_F,
		      port ? port->held.fec_errors : 0);
}

/* CapabilityMask, and then the FEC mode that is active. */
static void show_fec_mode(const struct tg_sim_port *port, uint8_t *data)
{
	const uint8_t mode = port ? MAX(port->fec_mode, port->peer ? port->peer->fec_mode : 0) : 0;

	memset(data, 0, IB_SMP_DATA_SIZE);
	data[3] = 1;
	data[5] = mode;
}

void tg_counters_answer(struct tg_sim_port *arrival, struct tg_datagram *request,
			struct tg_datagram *answer)
{
	struct tg_sim_node *node = arrival->node;
	const uint16_t attribute = tg_attribute(request);
	const bool stood_in = tg_counters_stand_in(node, request);
	uint8_t *data = tg_data(answer);

	answer->mad.header.attr_id = request->mad.header.attr_id;
	if (tg_status(answer))
		return;
	if (is_smp(request)) {
		show_fec_mode(node->is_switch ? tg_node_port(node, tg_modifier(request)) : arrival,
			      data);
	} else if (attribute == IB_GSI_PORT_COUNTERS) {
		show_basic(node, data, request->mad.header.method == UMAD_METHOD_SET);
	} else if (attribute == CLASS_PORT_INFO && node->extended_counters) {
		add_bits(data, IB_CPI_CAPMASK_F, HAS_FEC_COUNTERS);
		add_bits(data, IB_CPI_CAPMASK2_F, HAS_WIDE_ERRORS);
	} else if (stood_in && attribute == IB_GSI_PORT_COUNTERS_EXT) {
		show_wide(node, data);
	} else if (stood_in) {
		show_fec(node, request, data);
	}
}
