// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/link.h"

#include "plugin/subnet.h"

osm_physp_t *tg_link_near_end(osm_physp_t *physp)
{
	osm_physp_t *peer = physp->p_remote_physp;

	return peer && peer->dr_path.hop_count < physp->dr_path.hop_count ? peer : physp;
}

bool tg_link_send(osm_sm_t *sm, const osm_physp_t *physp, enum tg_link_request request)
{
	const ib_net64_t key = ib_port_info_get_m_key(&tg_physp_endport(physp)->port_info);
	const ib_net32_t number = cl_hton32(physp->port_num);
	const bool off = request == TG_LINK_DISABLE;
	osm_madw_context_t context = { 0 };
	ib_port_info_t info = physp->port_info;

	context.pi_context.node_guid = osm_node_get_node_guid(physp->p_node);
	context.pi_context.port_guid = physp->port_guid;
	/* For a Get too: OpenSM then records the answer, and starts no discovery from it. */
	context.pi_context.set_method = TRUE;
	if (request == TG_LINK_READ)
		return osm_req_get(sm, &physp->dr_path, IB_MAD_ATTR_PORT_INFO, number, FALSE, key,
				   0, CL_DISP_MSGID_NONE, &context) == IB_SUCCESS;

	ib_port_info_set_port_state(&info, off ? IB_LINK_DOWN : IB_LINK_NO_CHANGE);
	ib_port_info_set_port_phys_state(
		off ? IB_PORT_PHYS_STATE_DISABLED : IB_PORT_PHYS_STATE_POLLING, &info);
	if (osm_node_get_type(physp->p_node) != IB_NODE_TYPE_SWITCH)
		info.master_sm_base_lid = sm->p_subn->sm_base_lid;
	return osm_req_set(sm, &physp->dr_path, (const uint8_t *)&info, sizeof(info),
			   IB_MAD_ATTR_PORT_INFO, number, FALSE, key, 0, CL_DISP_MSGID_NONE,
			   &context) == IB_SUCCESS;
}

bool tg_link_is_disabled(const osm_physp_t *physp)
{
	return ib_port_info_get_port_phys_state(&physp->port_info) == IB_PORT_PHYS_STATE_DISABLED;
}
