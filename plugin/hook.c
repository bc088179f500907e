// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/hook.h"

#include "plugin/subnet.h"

_Static_assert((int)TG_FATE_REPORTED == TG_REPORTED && (int)TG_FATE_HELD_BACK == TG_HELD_BACK &&
		       (int)TG_FATE_UNTRACKED == TG_UNTRACKED,
	       "a verdict is a fate");

static bool is_ours(const ib_smp_t *smp, struct tg_notice *notice)
{
	return (smp->mgmt_class == IB_MCLASS_SUBN_LID || smp->mgmt_class == IB_MCLASS_SUBN_DIR) &&
	       smp->method == IB_MAD_METHOD_TRAP && smp->attr_id == IB_MAD_ATTR_NOTICE &&
	       !osm_exit_flag && tg_notice_parse(notice, smp->data, sizeof(smp->data));
}

/*
 * What osm_resp_send() would queue for OpenSM's sending thread. Waking that thread costs more than
 * all the rest of our work on a trap, and its queue has no bound.
 */
static void repress(osm_opensm_t *osm, const osm_madw_t *trap, ib_net16_t lid, ib_net64_t m_key)
{
	osm_madw_t *madw = osm_mad_pool_get(&osm->mad_pool, trap->h_bind, MAD_BLOCK_SIZE, NULL);
	ib_smp_t *smp;

	if (!madw)
		return;
	smp = osm_madw_get_smp_ptr(madw);
	*smp = *osm_madw_get_smp_ptr(trap);
	smp->method = IB_MAD_METHOD_TRAP_REPRESS;
	smp->status = smp->mgmt_class == IB_MCLASS_SUBN_DIR ? IB_SMP_DIRECTION : 0;
	smp->m_key = m_key;
	madw->mad_addr.dest_lid = lid;
	madw->mad_addr.addr_type.smi.source_lid = trap->mad_addr.dest_lid;
	madw->fail_msg = CL_DISP_MSGID_NONE;

	cl_atomic_inc(&osm->stats.qp0_unicasts_sent);
	cl_atomic_inc(&osm->stats.qp0_mads_sent);
	osm_vendor_send(trap->h_bind, madw, FALSE);
}

/* Finds the port that the Notice names; if the sender may not speak for it, says why. */
static enum tg_fate locate(osm_subn_t *subnet, const osm_port_t *sender,
			   const struct tg_notice *notice, struct tg_source *source)
{
	const osm_port_t *named = osm_get_port_by_lid_ho(subnet, notice->lid);
	const osm_physp_t *physp;

	if (!sender || !named)
		return TG_FATE_UNKNOWN_LID;
	if (named->p_node != sender->p_node)
		return TG_FATE_FOREIGN;
	physp = tg_node_port(named->p_node, notice->port);
	if (!physp)
		return TG_FATE_NO_SUCH_PORT;

	*source = (struct tg_source){
		.guid = cl_ntoh64(physp->port_guid),
		.lid = tg_physp_lid(physp),
		.port = notice->port,
		.type = notice->type,
		.producer = notice->producer,
	};
	return TG_FATE_REPORTED;
}

static bool note_reject(struct tg_plugin *plugin, struct tg_reject reject, tg_time now)
{
	if (plugin->reject_count == TG_REJECT_BURST || !tg_limiter_take(&plugin->reject_limit, now))
		return false;
	for (unsigned int fate = TG_FATE_UNTRACKED; fate < TG_FATES; fate++)
		reject.total += plugin->fates[fate];
	plugin->rejects[plugin->reject_count++] = reject;
	return true;
}

static void decide(struct tg_plugin *plugin, const struct tg_notice *notice, uint16_t sender,
		   const struct tg_source *source, enum tg_fate fate)
{
	const tg_time now = tg_now();
	bool wake;

	tg_lock(plugin);
	if (fate == TG_FATE_REPORTED) {
		const struct tg_rules rules = tg_rules_of(plugin);

		fate = (enum tg_fate)tg_policy_trap(plugin->ledger, &rules, source,
						    notice->trap - TG_TRAP_FIRST, now);
	}
	plugin->fates[fate]++;
	if (fate >= TG_FATE_UNTRACKED)
		wake = note_reject(plugin, (struct tg_reject){ *notice, sender, fate, 0 }, now);
	else
		wake = plugin->ledger->queue_length;

	if (wake)
		tg_unlock_and_wake(plugin);
	else
		tg_unlock(plugin);
}

/* Under the subnet lock, which it releases. */
static void take(struct tg_plugin *plugin, const osm_madw_t *trap, const struct tg_notice *notice)
{
	osm_opensm_t *osm = plugin->osm;
	/* A trap from the SM's own port has no source LID. */
	const ib_net16_t lid = trap->mad_addr.addr_type.smi.source_lid ?: osm->subn.sm_base_lid;
	const osm_port_t *sender = osm_get_port_by_lid(&osm->subn, lid);
	const ib_net64_t m_key = sender ? ib_port_info_get_m_key(&sender->p_physp->port_info) :
					  osm_madw_get_smp_ptr(trap)->m_key;
	struct tg_source source = { 0 };
	const enum tg_fate fate = locate(&osm->subn, sender, notice, &source);

	cl_plock_release(&osm->lock);
	/* Counted first, so that whoever sees the repress finds the trap in the ledger. */
	decide(plugin, notice, cl_ntoh16(lid), &source, fate);
	if (lid)
		repress(osm, trap, lid, m_key);
}

bool tg_hook_try(struct tg_plugin *plugin, const osm_madw_t *madw)
{
	struct tg_notice notice;

	if (!is_ours(osm_madw_get_smp_ptr(madw), &notice) ||
	    plugin->osm->subn.sm_state != IB_SMINFO_STATE_MASTER ||
	    pthread_rwlock_tryrdlock(&plugin->osm->lock.lock))
		return false;
	take(plugin, madw, &notice);
	return true;
}

static void receive_trap(void *context, void *data)
{
	struct tg_plugin *plugin = context;
	struct tg_notice notice;

	if (!is_ours(osm_madw_get_smp_ptr(data), &notice)) {
		osm_trap_rcv_process(&plugin->osm->sm, data);
		return;
	}
	cl_plock_acquire(&plugin->osm->lock);
	take(plugin, data, &notice);
}

void tg_hook_install(struct tg_plugin *plugin)
{
	/* No trap can arrive yet: OpenSM binds its port after it has loaded the plugins. */
	cl_disp_reg_info_t *handler = (cl_disp_reg_info_t *)plugin->osm->sm.trap_disp_h;

	handler->context = plugin;
	handler->pfn_rcv_callback = receive_trap;
}
