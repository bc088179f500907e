// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The floor of the benchmark: a plugin that represses these traps as OpenSM does, and no more. */
#include "plugin/osm/osm.h"
#include "trap/notice.h"

static void receive_trap(void *context, void *data)
{
	osm_sm_t *sm = context;
	const osm_madw_t *trap = data;
	ib_smp_t *smp = osm_madw_get_smp_ptr(trap);
	const ib_mad_notice_attr_t *notice = ib_smp_get_payload_ptr(smp);
	const osm_port_t *sender;

	if (!tg_is_link_trap(cl_ntoh16(notice->g_or_v.generic.trap_num))) {
		osm_trap_rcv_process(context, data);
		return;
	}
	cl_plock_acquire(sm->p_lock);
	sender = osm_get_port_by_lid(sm->p_subn, trap->mad_addr.addr_type.smi.source_lid);
	if (sender)
		smp->m_key = ib_port_info_get_m_key(&sender->p_physp->port_info);
	osm_resp_send(sm, trap, 0, smp->data);
	cl_plock_release(sm->p_lock);
}

static void *create(osm_opensm_t *osm)
{
	((cl_disp_reg_info_t *)osm->sm.trap_disp_h)->pfn_rcv_callback = receive_trap;
	return osm;
}

osm_event_plugin_t osm_event_plugin = { .osm_version = OSM_VERSION, .create = create };
