// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/osm/repress.h"

#include "plugin/osm/vendor.h"

struct tg_trap_sender tg_sender_of(osm_subn_t *subnet, const osm_madw_t *trap)
{
	/* A trap from the SM's own port has no source LID. */
	const ib_net16_t lid = trap->mad_addr.addr_type.smi.source_lid ?: subnet->sm_base_lid;
	const osm_port_t *port = osm_get_port_by_lid(subnet, lid);

	return (struct tg_trap_sender){ port, lid,
					port ? ib_port_info_get_m_key(&port->p_physp->port_info) :
					       osm_madw_get_smp_ptr(trap)->m_key };
}

static int port_of(osm_vendor_t *vendor)
{
	return PARENT_STRUCT(tg_vendor_tail(vendor), osm_vendor_t, mtbl)->umad_port_id;
}

static int agent_of(const osm_vendor_t *vendor, osm_bind_handle_t bind)
{
	for (int agent = 0; agent < OSM_UMAD_MAX_AGENTS; agent++)
		if (vendor->agents[agent] == bind)
			return agent;
	return -1;
}

/*
 * What osm_resp_send() would queue for OpenSM's sending thread. Waking that thread costs more than
 * all the rest of our work on a trap, and its queue has no bound.
 *
 * A port keeps the TID when it resends, and Linux refuses a repress while an equal one is leaving.
 * osm_vendor_send() would log each refusal. Nothing is lost by one: an unrepressed trap comes
 * again.
 */
void tg_repress(osm_opensm_t *osm, const osm_madw_t *trap, const struct tg_trap_sender *sender)
{
	union tg_umad_buffer umad[1] = { { .words = { 0 } } };
	ib_smp_t *smp = umad_get_mad(umad);
	bool directed;

	if (!sender->lid)
		return;
	*smp = *osm_madw_get_smp_ptr(trap);
	directed = smp->mgmt_class == IB_MCLASS_SUBN_DIR;
	smp->method = IB_MAD_METHOD_TRAP_REPRESS;
	smp->status = directed ? IB_SMP_DIRECTION : 0;
	smp->m_key = sender->m_key;
	umad_set_addr_net(umad, directed ? IB_LID_PERMISSIVE : sender->lid, 0, 0, 0);

	cl_atomic_inc(&osm->stats.qp0_unicasts_sent);
	cl_atomic_inc(&osm->stats.qp0_mads_sent);
	umad_send(port_of(osm->p_vendor), agent_of(osm->p_vendor, trap->h_bind), umad,
		  MAD_BLOCK_SIZE, 0, 0);
}
