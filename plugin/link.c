// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/link.h"

#include <string.h>

#include "plugin/subnet.h"

osm_physp_t *tg_link_near_end(osm_physp_t *physp)
{
	osm_physp_t *peer = physp->p_remote_physp;

	return peer && peer->dr_path.hop_count < physp->dr_path.hop_count ? peer : physp;
}

bool tg_link_disable(osm_sm_t *sm, const osm_physp_t *physp)
{
	const osm_madw_context_t context = { .pi_context = {
						     .node_guid =
							     osm_node_get_node_guid(physp->p_node),
						     .port_guid = physp->port_guid,
						     .set_method = TRUE,
					     } };
	union {
		ib_port_info_t info;
		uint8_t bytes[IB_SMP_DATA_SIZE];
	} payload = { .bytes = { 0 } };

	payload.info = physp->port_info;
	ib_port_info_set_port_state(&payload.info, IB_LINK_DOWN);
	ib_port_info_set_port_phys_state(IB_PORT_PHYS_STATE_DISABLED, &payload.info);
	if (osm_node_get_type(physp->p_node) != IB_NODE_TYPE_SWITCH)
		payload.info.master_sm_base_lid = sm->p_subn->sm_base_lid;

	return osm_req_set(sm, &physp->dr_path, payload.bytes, sizeof(payload),
			   IB_MAD_ATTR_PORT_INFO, cl_hton32(physp->port_num), FALSE,
			   ib_port_info_get_m_key(&tg_physp_endport(physp)->port_info), 0,
			   CL_DISP_MSGID_NONE, &context) == IB_SUCCESS;
}

bool tg_link_is_disabled(const osm_physp_t *physp)
{
	return ib_port_info_get_port_phys_state(&physp->port_info) == IB_PORT_PHYS_STATE_DISABLED;
}
