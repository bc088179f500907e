// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Our SMPs go through OpenSM's port, but not through its queue or its count of outstanding SMPs,
 * for which each phase of a sweep waits. So we stand before the port's two callbacks. Our answers
 * end there, and so do our traps whenever the subnet lock is free. That spares each a trip through
 * OpenSM's dispatcher, which costs more than the rest together and is where SA requests wait.
 */
#include "plugin/hooks/hooks.h"
#include "plugin/hooks/binding.h"
#include "plugin/vendor-class.h"

/* Static, because the callback's context is shared with another callback. */
static struct {
	struct tg_plugin *plugin;
	osm_opensm_t *osm;
	struct tg_callbacks opensm;
} hook;

/* OpenSM counts down whatever it is handed. An SMP that has ended keeps no sweep waiting. */
static void count_as_outstanding(void)
{
	osm_stats_inc_qp0_outstanding(&hook.osm->stats);
	cl_atomic_inc(&hook.osm->stats.qp0_mads_outstanding_on_wire);
}

/*
 * OpenSM logs the failure. It would give up its sweep for a Set, and we try ours again ourselves,
 * so it is passed off as a Get unless it `may_have_changed_port`.
 */
static void log_failure(void *context, osm_madw_t *request, bool may_have_changed_port)
{
	if (!may_have_changed_port)
		osm_madw_get_smp_ptr(request)->method = IB_MAD_METHOD_GET;
	count_as_outstanding();
	hook.opensm.fail(context, request);
}

static void discard(osm_madw_t *madw)
{
	cl_atomic_inc(&hook.osm->stats.qp0_mads_rcvd);
	osm_mad_pool_put(&hook.osm->mad_pool, madw);
}

/* The upper half of the TID is the kernel's. */
static enum tg_sender tell_core(const osm_madw_t *request, const ib_smp_t *response)
{
	const ib_smp_t *smp = osm_madw_get_smp_ptr(request);

	return tg_core_answer(hook.plugin->core, (uint32_t)cl_ntoh64(smp->trans_id),
			      cl_ntoh16(smp->attr_id), (const uint8_t *)response);
}

static void receive_answer(osm_madw_t *madw, void *context, osm_madw_t *request)
{
	const ib_smp_t *smp = osm_madw_get_smp_ptr(madw);
	const enum tg_sender sender = tell_core(request, smp);

	if (sender == TG_SENT_BY_SM) {
		hook.opensm.receive(madw, context, request);
	} else if (ib_smp_get_status(smp)) {
		discard(madw);
		request->status = IB_REMOTE_ERROR;
		log_failure(context, request, false);
	} else if (sender == TG_SENT_FOR_BOTH) {
		count_as_outstanding();
		hook.opensm.receive(madw, context, request);
	} else {
		discard(madw);
		osm_mad_pool_put(&hook.osm->mad_pool, request);
	}
}

static void receive(osm_madw_t *madw, void *context, osm_madw_t *request)
{
	if (request)
		receive_answer(madw, context, request);
	else if (tg_traps_try_take(hook.plugin, madw))
		discard(madw);
	else
		hook.opensm.receive(madw, context, request);
}

static void fail(void *context, osm_madw_t *madw)
{
	const enum tg_sender sender = tell_core(madw, NULL);

	if (sender == TG_SENT_BY_SM)
		hook.opensm.fail(context, madw);
	else
		log_failure(context, madw, sender == TG_SENT_FOR_BOTH);
}

bool tg_port_hook(struct tg_plugin *plugin)
{
	osm_opensm_t *osm = plugin->osm;

	hook.plugin = plugin;
	hook.osm = osm;
	plugin->port_hooked = tg_binding_hook(osm, osm->sm.mad_ctrl.h_bind, &osm->sm.mad_ctrl,
					      (struct tg_callbacks){ receive, fail }, &hook.opensm);
	return plugin->port_hooked;
}

/* From OpenSM's own count, in which 0 is no TID. */
uint32_t tg_port_next_tid(void *plugin)
{
	atomic32_t *last = &tg_osm_subnet(plugin)->p_osm->sm.sm_trans_id;

	return cl_atomic_inc(last) ?: cl_atomic_inc(last);
}

bool tg_port_send(void *context, const struct tg_mad *mad, uint32_t tid)
{
	const osm_mad_addr_t permissive = { IB_LID_PERMISSIVE,
					    .addr_type.smi.source_lid = IB_LID_PERMISSIVE };
	struct tg_plugin *plugin = context;
	osm_opensm_t *osm = plugin->osm;
	osm_madw_t *madw;

	if (mad->mad_class == TG_PERFORMANCE_MAD)
		return !osm_exit_flag && tg_perfmgr_send(plugin, mad, tid);
	if (mad->mad_class == TG_VENDOR_MAD)
		return !osm_exit_flag && tg_vendor_class_send(plugin, mad, tid);
	if (!plugin->port_hooked || osm_exit_flag || mad->mad_class != TG_SMP_DIRECTED)
		return false;
	madw = osm_mad_pool_get(&osm->mad_pool, osm->sm.mad_ctrl.h_bind, MAD_BLOCK_SIZE,
				&permissive);
	if (!madw)
		return false;
	madw->resp_expected = TRUE;
	madw->fail_msg = CL_DISP_MSGID_NONE;
	madw->context.pi_context = (osm_pi_context_t){ .node_guid = cl_hton64(mad->node_guid),
						       .port_guid = cl_hton64(mad->guid),
						       .set_method = TRUE };
	tg_mad_encode(mad, tid, (uint8_t *)osm_madw_get_smp_ptr(madw));
	cl_atomic_inc(&osm->stats.qp0_mads_sent);
	osm_vendor_send(osm_madw_get_bind_handle(madw), madw, TRUE);
	return true;
}
