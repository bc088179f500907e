// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/sense/discovery.h"

#include <stdatomic.h>

#include "cable/detect/flapping.h"
#include "cable/health.h"
#include "cable/detect/traps.h"
#include "cable/unexplained.h"
#include "plugin/osm/handler.h"
#include "plugin/osm/managers.h"
#include "plugin/osm/subnet.h"
#include "plugin/osm/vendor.h"
#include "plugin/sense/protect.h"
#include "trap/port-info.h"

struct tg_discovery {
	struct tg_core *core;
	osm_opensm_t *osm;
	struct tg_handler port_info;

	/* From the sweeper. */
	bool swept;
	atomic_bool changed;
	atomic_bool settled;
	atomic_bool was_standby;

	pthread_mutex_t lock; /* while the ledger follows; taken before the subnet lock */
	uint8_t state; /* the SM's, when it last did */
	bool policy; /* babbling_port_policy, likewise */
	bool established; /* it has ended a sweep as master since it last stood down */
	bool stood_by; /* since it was last master */
	atomic_bool lost_mastership;
	atomic_bool took_over;
};

struct tg_discovery *tg_discovery_new(struct tg_core *core)
{
	struct tg_discovery *discovery = calloc(1, sizeof(*discovery));

	if (!discovery)
		return NULL;
	discovery->core = core;
	discovery->osm = tg_core_osm(core);
	pthread_mutex_init(&discovery->lock, NULL);
	return discovery;
}

void tg_discovery_free(struct tg_discovery *discovery)
{
	free(discovery);
}

static bool shows_reset(const osm_madw_t *madw)
{
	const ib_smp_t *smp = osm_madw_get_smp_ptr(madw);

	return !madw->context.pi_context.set_method && !ib_smp_get_status(smp) &&
	       !(uint8_t)cl_ntoh32(smp->attr_mod) &&
	       tg_port_info_is_unconfigured((const struct tg_port_info *)smp->data);
}

/* OpenSM is about to give the switch its LID again, and then nothing would show the reset. */
static void receive_port_info(void *context, void *data)
{
	struct tg_discovery *discovery = context;
	const osm_madw_t *madw = data;

	if (shows_reset(madw)) {
		const uint64_t guid = cl_ntoh64(madw->context.pi_context.port_guid);
		struct tg_ledger *ledger = tg_core_lock(discovery->core);

		tg_cabling_switch_reset(ledger, guid);
		tg_flaps_reset(ledger, guid, tg_now());
		tg_core_unlock(discovery->core);
		tg_core_wake(discovery->core);
	}
	tg_handler_call(&discovery->port_info, data);
}

void tg_discovery_hook(struct tg_discovery *discovery)
{
	discovery->port_info =
		tg_handler_replace(discovery->osm->sm.pi_disp_h, receive_port_info, discovery);
}

/* The port still names the last master, even one that has died while we were away. */
static void note_predecessor(const struct tg_discovery *discovery)
{
	const umad_port_t *port = &tg_vendor_tail(discovery->osm->p_vendor)->umad_port;

	if (!port->sm_lid || port->sm_lid == port->base_lid)
		return;
	tg_cabling_disown(tg_core_lock(discovery->core), tg_now());
	tg_core_unlock(discovery->core);
}

void tg_discovery_note(struct tg_discovery *discovery, osm_epi_event_id_t stage)
{
	if (stage == OSM_EVENT_ID_HEAVY_SWEEP_START) {
		if (!discovery->swept)
			note_predecessor(discovery);
		discovery->swept = true;
		if (discovery->osm->subn.coming_out_of_standby)
			discovery->was_standby = true;
		return;
	}
	if (stage == OSM_EVENT_ID_SUBNET_UP)
		discovery->settled = true;
	discovery->changed = true;
}

static void learn(osm_subn_t *subnet, struct tg_ledger *ledger, struct tg_port_id id)
{
	struct tg_port_snapshot snapshot;

	if (!id.guid)
		return;
	tg_subnet_look(subnet, id, &snapshot);
	tg_cabling_learn(ledger, &snapshot, tg_now());
}

/* Other cables are brought up to date when they next trap or are looked at. False at the end. */
static bool learn_watched(struct tg_discovery *discovery, uint32_t slot)
{
	struct tg_ledger *ledger = tg_core_enter(discovery->core);
	const bool more = slot < ledger->admins.high;

	for (unsigned int side = 0; more && side < 2 && tg_admin_at(ledger, slot)->cable; side++)
		learn(&discovery->osm->subn, ledger,
		      tg_admin_at(ledger, slot)->cable->ends[side].id);
	tg_core_leave(discovery->core);
	return more;
}

/* The ports of switches that OpenSM has as disabled, and those that we list as found so. */
static GArray *list_disabled(const struct tg_discovery *discovery)
{
	GArray *ports = g_array_new(FALSE, FALSE, sizeof(struct tg_port_id));
	osm_subn_t *subnet = &discovery->osm->subn;
	const struct tg_ledger *ledger;

	cl_plock_acquire(&discovery->osm->lock);
	tg_subnet_list_disabled(subnet, ports, TG_MOST_ADMINS + TG_MOST_UNEXPLAINED);
	cl_plock_release(&discovery->osm->lock);
	ledger = tg_core_lock(discovery->core);
	for (uint32_t slot = 0; slot < ledger->admins.high; slot++)
		if (tg_admin_at(ledger, slot)->stored.unexplained)
			g_array_append_vals(ports, &tg_admin_target(tg_admin_at(ledger, slot))->id,
					    1);
	tg_core_unlock(discovery->core);
	return ports;
}

static void check_disabled(const struct tg_discovery *discovery)
{
	g_autoptr(GArray) ports = list_disabled(discovery);

	for (guint i = 0; i < ports->len; i++) {
		struct tg_ledger *ledger = tg_core_enter(discovery->core);
		struct tg_port_snapshot snapshot;

		tg_subnet_look(&discovery->osm->subn, g_array_index(ports, struct tg_port_id, i),
			       &snapshot);
		tg_unexplained_check(ledger, &snapshot, tg_now());
		tg_core_leave(discovery->core);
	}
}

static void copy_picture(struct tg_discovery *discovery)
{
	const bool settled = atomic_exchange(&discovery->settled, false);
	struct tg_ledger *ledger;
	struct tg_graph *graph;
	bool news = settled && !discovery->established;

	discovery->established |= settled;
	for (uint32_t slot = 0; learn_watched(discovery, slot);)
		slot++;
	cl_plock_acquire(&discovery->osm->lock);
	graph = tg_subnet_graph(&discovery->osm->subn);
	/* Sooner, a host that has just come back may have yet to say that it is an SM. */
	if (settled) {
		tg_managers_recall(&discovery->osm->subn, tg_core_lock(discovery->core)->other_sms);
		tg_core_unlock(discovery->core);
		news |= tg_directory_update(tg_core_directory(discovery->core),
					    &discovery->osm->subn);
	}
	cl_plock_release(&discovery->osm->lock);
	if (settled)
		tg_directory_find_shared_names(tg_core_directory(discovery->core));
	/* Without memory the last copy will do, as each link is read before it is relied on. */
	if (!graph)
		return;
	ledger = tg_core_lock(discovery->core);
	tg_cabling_set_graph(ledger, graph, settled, tg_now());
	if (settled)
		tg_flaps_swept(ledger, tg_now());
	if (discovery->policy != ledger->rules.babbling_port_policy)
		tg_health_review(ledger, tg_now());
	discovery->policy = ledger->rules.babbling_port_policy;
	tg_core_unlock(discovery->core);
	if (settled)
		check_disabled(discovery);
	if (news)
		tg_protect_review(discovery->core);
	tg_core_wake(discovery->core);
}

/* If we become master again, the fabric will have moved on. */
static void stand_down(struct tg_core *core)
{
	bool more = true;

	tg_cabling_stand_down(tg_core_lock(core), tg_now());
	tg_core_unlock(core);
	for (uint32_t slot = 0; more; slot++) {
		struct tg_ledger *ledger = tg_core_lock(core);

		more = slot < ledger->meters.high;
		if (more)
			tg_policy_stand_down(ledger, tg_meter_at(ledger, slot));
		tg_core_unlock(core);
	}
	tg_core_wake(core);
}

void tg_discovery_follow(struct tg_discovery *discovery)
{
	uint8_t state;
	bool lost, was_standby;

	pthread_mutex_lock(&discovery->lock);
	state = discovery->osm->subn.sm_state;
	/* A handover raises no event, so we may have been away and back while we slept. */
	lost = discovery->state == IB_SMINFO_STATE_MASTER && state != IB_SMINFO_STATE_MASTER;
	was_standby = atomic_exchange(&discovery->was_standby, false);
	lost |= was_standby && discovery->established;
	if (lost || (state == IB_SMINFO_STATE_STANDBY && discovery->state != state))
		stand_down(discovery->core);
	if (lost) {
		discovery->lost_mastership = true;
		discovery->established = false;
	}
	discovery->state = state;
	discovery->stood_by |= was_standby || state == IB_SMINFO_STATE_STANDBY;
	if (state == IB_SMINFO_STATE_MASTER && atomic_exchange(&discovery->changed, false))
		copy_picture(discovery);
	if (discovery->stood_by && discovery->established) {
		discovery->stood_by = false;
		discovery->took_over = true;
	}
	pthread_mutex_unlock(&discovery->lock);
}

bool tg_discovery_lost_mastership(struct tg_discovery *discovery)
{
	return atomic_exchange(&discovery->lost_mastership, false);
}

bool tg_discovery_took_over(struct tg_discovery *discovery)
{
	return atomic_exchange(&discovery->took_over, false);
}
