// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/mad/registers.h"

#include <infiniband/mad.h>

#include "mad/mad.h"
#include "trap/register-query.h"

#define TIMEOUT (500 * TG_MSEC)
#define IS_SM (1 << 1)

/* A refusal counts as an answer. */
static bool ask(struct tg_local *local, uint16_t lid, struct tg_mad *mad)
{
	const uint8_t *answer;
	union tg_packet bytes;

	tg_mad_encode(mad, 0, (uint8_t *)&bytes);
	if (!tg_local_call_at(local, lid, &bytes, TIMEOUT))
		return false;
	answer = tg_mad_answer_in((const uint8_t *)&bytes);
	mad->result = answer ? TG_MAD_ANSWERED : TG_MAD_REFUSED;
	if (answer)
		memcpy(mad->answer, answer, sizeof(mad->answer));
	return true;
}

static bool ask_smp(struct tg_local *local, uint16_t lid, struct tg_mad *mad, uint16_t attribute,
		    uint32_t modifier)
{
	mad->attribute = attribute;
	mad->modifier = modifier;
	return ask(local, lid, mad) && tg_mad_is_answered(mad);
}

/* Returns whether the node may be asked, and the lanes of the port's link if it is up. */
static bool examine(struct tg_local *local, const struct tg_keys *keys, const struct tg_port *port,
		    uint8_t *lanes)
{
	struct tg_mad mad = { .mad_class = TG_SMP_LID_ROUTED,
			      .m_key = tg_keys_find(keys, TG_M_KEY, port->id.guid) };
	const struct tg_port_info *info = (const struct tg_port_info *)mad.answer;

	if (!port->lid || !ask_smp(local, port->lid, &mad, TG_NODE_INFO, 0) ||
	    tg_node_info_port(mad.answer).guid != port->id.guid ||
	    mad_get_field(mad.answer, 0, IB_NODE_VENDORID_F) != TG_NVIDIA)
		return false;
	/* See tg_is_simulator(). */
	if (local->simulated && (!ask_smp(local, port->lid, &mad, TG_PORT_INFO, 0) ||
				 mad_get_field(mad.answer, 0, IB_PORT_CAPMASK_F) & IS_SM))
		return false;
	if (ask_smp(local, port->lid, &mad, TG_PORT_INFO, port->id.number) &&
	    tg_port_info_is_up(info))
		*lanes = tg_width_lanes(tg_training_decode(info, false).width);
	return true;
}

void tg_read_figures(struct tg_local *local, const struct tg_keys *keys, const struct tg_port *port,
		     struct tg_figures *figures)
{
	uint8_t port_map[TG_LOCAL_PORTS] = { 0 };
	struct tg_device device = { .port_map = port->type == TG_NODE_SWITCH ? port_map : NULL };
	struct tg_register_query query = { TG_WANT_BIT_ERRORS | TG_WANT_MODULE,
					   .port = port->id.number };
	struct tg_mad mad = { .m_key = tg_keys_find(keys, TG_VS_KEY, port->id.guid) };
	struct tg_register_request request;

	if (!port->id.number || !examine(local, keys, port, &query.lanes))
		query.wanted = 0;
	while (tg_register_query_next(&query, &device, &request)) {
		tg_mad_ask_register(&mad, &request);
		if (!ask(local, port->lid, &mad))
			break;
		tg_register_query_answer(&query, &device,
					 tg_mad_is_answered(&mad) ? mad.answer : NULL);
	}
	*figures = query.figures;
}
