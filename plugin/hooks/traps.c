// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Hands traps 128 to 131 to the core. OpenSM sees 129, 130 and 131 only if we merely observe. */
#include "plugin/hooks/hooks.h"

#include "plugin/osm/repress.h"
#include "plugin/osm/subnet.h"

static bool is_ours(const ib_smp_t *smp, struct tg_notice *notice)
{
	return tg_is_trap(smp) && !osm_exit_flag &&
	       tg_notice_parse(notice, smp->data, sizeof(smp->data));
}

/* Finds the port that the Notice names; if the sender may not speak for it, says why. */
static enum tg_trap_outcome locate(osm_subn_t *subnet, const osm_port_t *sender,
				   const struct tg_notice *notice, struct tg_port_id *id)
{
	const osm_port_t *named = osm_get_port_by_lid_ho(subnet, notice->lid);
	const osm_physp_t *physp;

	if (!sender || !named)
		return TG_UNKNOWN_LID;
	if (named->p_node != sender->p_node)
		return TG_FOREIGN;
	physp = tg_node_port(named->p_node, notice->port);
	if (!physp)
		return TG_NO_SUCH_PORT;
	*id = tg_physp_id(physp);
	return TG_REPORTED;
}

/* Under the subnet lock, which it releases. Returns who is to get the repress. */
static struct tg_trap_sender count(struct tg_plugin *plugin, const osm_madw_t *trap,
				   const struct tg_notice *notice)
{
	osm_opensm_t *osm = plugin->osm;
	const struct tg_trap_sender sender = tg_sender_of(&osm->subn, trap);
	struct tg_port_id at = { 0 };
	const enum tg_trap_outcome located = locate(&osm->subn, sender.port, notice, &at);

	cl_plock_release(&osm->lock);
	tg_core_trap(plugin->core, notice, cl_ntoh16(sender.lid), at, located);
	return sender;
}

/* It is counted first, so that whoever sees the repress finds the trap in the ledger. */
static void take(struct tg_plugin *plugin, const osm_madw_t *trap, const struct tg_notice *notice)
{
	const struct tg_trap_sender sender = count(plugin, trap, notice);

	tg_repress(plugin->osm, trap, &sender);
}

bool tg_traps_try_take(struct tg_plugin *plugin, const osm_madw_t *madw)
{
	struct tg_notice notice;

	if (!is_ours(osm_madw_get_smp_ptr(madw), &notice) || tg_core_is_observing(plugin->core) ||
	    plugin->osm->subn.sm_state != IB_SMINFO_STATE_MASTER ||
	    pthread_rwlock_tryrdlock(&plugin->osm->lock.lock))
		return false;
	take(plugin, madw, &notice);
	return true;
}

static bool is_trap_128(const ib_smp_t *smp)
{
	const ib_mad_notice_attr_t *notice = (const ib_mad_notice_attr_t *)smp->data;

	return tg_is_trap(smp) && !osm_exit_flag && ib_notice_is_generic(notice) &&
	       notice->g_or_v.generic.trap_num == CL_HTON16(SM_LINK_STATE_CHANGED_TRAP);
}

/* To subscribers and other plugins. */
static void report(osm_opensm_t *osm, const osm_madw_t *trap, const osm_port_t *sender)
{
	ib_mad_notice_attr_t notice = { 0 };

	memcpy(&notice, osm_madw_get_smp_ptr(trap)->data, IB_SMP_DATA_SIZE);
	notice.issuer_gid.unicast.prefix = osm->subn.opt.subnet_prefix;
	notice.issuer_gid.unicast.interface_id = sender->guid;
	osm_report_notice(&osm->log, &osm->subn, &notice);
}

/* Returns whether OpenSM is not to see it. */
static bool take_128(struct tg_plugin *plugin, const osm_madw_t *trap)
{
	enum tg_trap_128 outcome = TG_128_PASS;
	osm_opensm_t *osm = plugin->osm;
	struct tg_trap_sender sender;

	cl_plock_acquire(&osm->lock);
	sender = tg_sender_of(&osm->subn, trap);
	if (sender.port && osm->subn.sm_state == IB_SMINFO_STATE_MASTER)
		outcome = tg_core_trap_128(plugin->core, cl_ntoh64(sender.port->guid));
	if (outcome != TG_128_PASS)
		tg_repress(osm, trap, &sender);
	if (outcome == TG_128_REPORT)
		report(osm, trap, sender.port);
	cl_plock_release(&osm->lock);
	return outcome != TG_128_PASS;
}

/* Likewise. */
static bool take_link_error(struct tg_plugin *plugin, const osm_madw_t *trap,
			    const struct tg_notice *notice)
{
	const bool observing = tg_core_is_observing(plugin->core);

	cl_plock_acquire(&plugin->osm->lock);
	if (observing)
		count(plugin, trap, notice);
	else
		take(plugin, trap, notice);
	return !observing;
}

static void receive_trap(void *context, void *data)
{
	const ib_smp_t *smp = osm_madw_get_smp_ptr(data);
	struct tg_plugin *plugin = context;
	struct tg_notice notice;

	if (!(is_ours(smp, &notice) ? take_link_error(plugin, data, &notice) :
				      is_trap_128(smp) && take_128(plugin, data)))
		tg_handler_call(&plugin->traps, data);
}

void tg_traps_hook(struct tg_plugin *plugin)
{
	plugin->traps = tg_handler_replace(plugin->osm->sm.trap_disp_h, receive_trap, plugin);
}
