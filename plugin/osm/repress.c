// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/osm/repress.h"

struct tg_sender tg_sender_of(osm_subn_t *subnet, const osm_madw_t *trap)
{
	/* A trap from the SM's own port has no source LID. */
	const ib_net16_t lid = trap->mad_addr.addr_type.smi.source_lid ?: subnet->sm_base_lid;
	const osm_port_t *port = osm_get_port_by_lid(subnet, lid);

	return (struct tg_sender){ port, lid,
				   port ? ib_port_info_get_m_key(&port->p_physp->port_info) :
					  osm_madw_get_smp_ptr(trap)->m_key };
}

/*
 * What osm_resp_send() would queue for OpenSM's sending thread. Waking that thread costs more than
 * all the rest of our work on a trap, and its queue has no bound.
 */
void tg_repress(osm_opensm_t *osm, const osm_madw_t *trap, const struct tg_sender *sender)
{
	osm_madw_t *madw =
		sender->lid ? osm_mad_pool_get(&osm->mad_pool, trap->h_bind, MAD_BLOCK_SIZE, NULL) :
			      NULL;
	ib_smp_t *smp;

	if (!madw)
		return;
	smp = osm_madw_get_smp_ptr(madw);
	*smp = *osm_madw_get_smp_ptr(trap);
	smp->method = IB_MAD_METHOD_TRAP_REPRESS;
	smp->status = smp->mgmt_class == IB_MCLASS_SUBN_DIR ? IB_SMP_DIRECTION : 0;
	smp->m_key = sender->m_key;
	madw->mad_addr.dest_lid = sender->lid;
	madw->mad_addr.addr_type.smi.source_lid = trap->mad_addr.dest_lid;
	madw->fail_msg = CL_DISP_MSGID_NONE;

	cl_atomic_inc(&osm->stats.qp0_unicasts_sent);
	cl_atomic_inc(&osm->stats.qp0_mads_sent);
	osm_vendor_send(trap->h_bind, madw, FALSE);
}
