// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/osm/switch-info.h"

#include "plugin/osm/subnet.h"

static uint16_t multicast_top(const osm_subn_t *subnet, const osm_switch_t *sw)
{
	const osm_physp_t *port0 = tg_node_port(sw->p_node, 0);
	const uint16_t top = cl_ntoh16(sw->switch_info.mcast_top);
	const int blocks = sw->mcast_tbl.max_block_in_use + 1;

	if (!subnet->opt.use_mfttop || !blocks || !port0 ||
	    !(port0->port_info.capability_mask & IB_PORT_CAP_HAS_MCAST_FDB_TOP))
		return top;
	return MAX(top, IB_LID_MCAST_START_HO + blocks * IB_MCAST_BLOCK_SIZE - 1);
}

ib_switch_info_t tg_switch_info_wanted(const osm_subn_t *subnet, const osm_switch_t *sw)
{
	ib_switch_info_t info = sw->switch_info;

	if (sw->max_lid_ho)
		info.lin_top = cl_hton16(sw->max_lid_ho);
	info.mcast_top = cl_hton16(multicast_top(subnet, sw));
	ib_switch_info_set_life_time(&info, subnet->opt.packet_life_time);
	info.life_state &= ~IB_SWITCH_PSC; /* to set it is to clear it */
	return info;
}

bool tg_switch_info_agrees(const osm_subn_t *subnet, const osm_switch_t *sw,
			   const ib_switch_info_t *answer)
{
	const ib_switch_info_t wanted = tg_switch_info_wanted(subnet, sw);

	return answer->lin_top == wanted.lin_top && answer->mcast_top == wanted.mcast_top;
}
