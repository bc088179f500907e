// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/sense/link-traps.h"

#include <stdatomic.h>

#include "cable/switch-query.h"
#include "plugin/osm/handler.h"
#include "plugin/osm/repress.h"
#include "plugin/osm/shortcut.h"

/* How long before its trap an SMP may fail for a loss of link. */
#define FAILS_BEFORE (2 * TG_SEC)

struct tg_link_traps {
	struct tg_core *core;
	osm_opensm_t *osm;
	struct tg_handler others;
	_Atomic tg_time taken_at;
};

struct tg_link_traps *tg_link_traps_new(struct tg_core *core)
{
	struct tg_link_traps *traps = malloc(sizeof(*traps));

	if (traps)
		*traps = (struct tg_link_traps){ .core = core, .osm = tg_core_osm(core) };
	return traps;
}

void tg_link_traps_free(struct tg_link_traps *traps)
{
	free(traps);
}

static bool is_link_trap(const ib_smp_t *smp)
{
	const ib_mad_notice_attr_t *notice = (const ib_mad_notice_attr_t *)smp->data;

	return tg_is_trap(smp) && ib_notice_is_generic(notice) &&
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

static bool take(struct tg_link_traps *traps, const osm_madw_t *trap)
{
	enum tg_trap_128 fate = TG_128_PASS;
	osm_opensm_t *osm = traps->osm;
	struct tg_sender sender;

	cl_plock_acquire(&osm->lock);
	sender = tg_sender_of(&osm->subn, trap);
	if (sender.port && osm->subn.sm_state == IB_SMINFO_STATE_MASTER) {
		fate = tg_inspection_trap(tg_core_lock(traps->core), cl_ntoh64(sender.port->guid),
					  tg_now());
		tg_core_unlock(traps->core);
	}
	if (fate != TG_128_PASS) {
		traps->taken_at = tg_now();
		tg_repress(osm, trap, &sender);
	}
	if (fate == TG_128_REPORT)
		report(osm, trap, sender.port);
	cl_plock_release(&osm->lock);
	tg_core_wake(traps->core);
	return fate != TG_128_PASS;
}

static void receive_trap(void *context, void *data)
{
	struct tg_link_traps *traps = context;

	if (osm_exit_flag || !is_link_trap(osm_madw_get_smp_ptr(data)) || !take(traps, data))
		tg_handler_call(&traps->others, data);
}

void tg_link_traps_hook(struct tg_link_traps *traps)
{
	traps->others = tg_handler_replace(traps->osm->sm.trap_disp_h, receive_trap, traps);
}

void tg_link_traps_note(struct tg_link_traps *traps, osm_epi_event_id_t stage)
{
	if (stage == OSM_EVENT_ID_HEAVY_SWEEP_START)
		traps->taken_at = 0;
}

bool tg_link_traps_spoiled_sweep(struct tg_link_traps *traps)
{
	const tg_time failed_at = tg_shortcut_failed_at();
	tg_time taken_at = traps->taken_at;

	return taken_at && failed_at && tg_since(taken_at, failed_at) <= FAILS_BEFORE &&
	       atomic_compare_exchange_strong(&traps->taken_at, &taken_at, 0);
}
