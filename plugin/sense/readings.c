// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/sense/readings.h"

#include <stdatomic.h>

#include "plugin/osm/handler.h"
#include "plugin/osm/subnet.h"
#include "plugin/sense/inbox.h"

#define MOST_WAITING 16384
#define READINGS_PER_TURN 64

struct tg_readings {
	struct tg_core *core;
	osm_opensm_t *osm;
	struct tg_audits *audits;
	struct tg_handler port_info;
	struct tg_inbox waiting;
	atomic_bool established; /* a sweep has ended since this SM became master */
};

struct tg_readings *tg_readings_new(struct tg_core *core, struct tg_audits *audits)
{
	struct tg_readings *readings = calloc(1, sizeof(*readings));

	if (!readings ||
	    !tg_inbox_init(&readings->waiting, sizeof(struct tg_port_reading), MOST_WAITING)) {
		free(readings);
		return NULL;
	}
	readings->core = core;
	readings->osm = tg_core_osm(core);
	readings->audits = audits;
	return readings;
}

void tg_readings_free(struct tg_readings *readings)
{
	if (readings)
		tg_inbox_destroy(&readings->waiting);
	free(readings);
}

/* False unless it shows a port of a switch in another phase than OpenSM has it in. */
static bool read_change(osm_opensm_t *osm, const osm_madw_t *madw, struct tg_port_reading *reading)
{
	const osm_pi_context_t *context = &madw->context.pi_context;
	const ib_smp_t *smp = osm_madw_get_smp_ptr(madw);
	const struct tg_port_info *info = (const struct tg_port_info *)smp->data;
	const osm_physp_t *physp;
	bool of_switch;

	*reading = (struct tg_port_reading){ .at = { cl_ntoh64(context->port_guid),
						     (uint8_t)cl_ntoh32(smp->attr_mod) },
					     .when = tg_now(),
					     .port_state = tg_port_info_state(info),
					     .disabled = tg_port_info_is_disabled(info),
					     .set = context->set_method };
	if (ib_smp_get_status(smp) || context->light_sweep || !reading->at.number ||
	    reading->port_state == TG_PORT_ARMED)
		return false;
	cl_plock_acquire(&osm->lock);
	physp = tg_subnet_port(&osm->subn, reading->at);
	of_switch = physp && physp->p_node->sw;
	reading->sm_state = tg_physp_phase(physp);
	cl_plock_release(&osm->lock);
	return of_switch && reading->port_state != reading->sm_state;
}

static void receive_port_info(void *context, void *data)
{
	struct tg_readings *readings = context;
	struct tg_port_reading reading;
	const bool changed = readings->established && read_change(readings->osm, data, &reading);
	const uint64_t node_guid =
		cl_ntoh64(((const osm_madw_t *)data)->context.pi_context.node_guid);

	tg_handler_call(&readings->port_info, data);
	if (!changed)
		return;
	tg_inbox_put(&readings->waiting, &reading);
	if (reading.port_state == TG_PORT_ACTIVE &&
	    !tg_audits_add(readings->audits,
			   &(struct tg_audit){ node_guid, .number = reading.at.number }))
		tg_audits_add_all(readings->audits);
	tg_core_wake(readings->core);
}

void tg_readings_hook(struct tg_readings *readings)
{
	readings->port_info =
		tg_handler_replace(readings->osm->sm.pi_disp_h, receive_port_info, readings);
}

void tg_readings_note(struct tg_readings *readings, osm_epi_event_id_t stage)
{
	const osm_subn_t *subnet = &readings->osm->subn;

	if (subnet->coming_out_of_standby || subnet->sm_state != IB_SMINFO_STATE_MASTER)
		readings->established = false;
	else if (stage == OSM_EVENT_ID_SUBNET_UP && !atomic_exchange(&readings->established, true))
		tg_audits_add_all(readings->audits);
}

tg_time tg_readings_run(struct tg_readings *readings)
{
	for (int i = 0; i < READINGS_PER_TURN; i++) {
		struct tg_port_reading reading;
		struct tg_port_snapshot snapshot;
		struct tg_ledger *ledger;

		if (!tg_inbox_take(&readings->waiting, &reading))
			return TG_NEVER;
		ledger = tg_core_enter(readings->core);
		tg_subnet_look(&readings->osm->subn, reading.at, &snapshot);
		if (ledger->graph)
			tg_flaps_observe(ledger, &reading, &snapshot, tg_now());
		tg_core_leave(readings->core);
	}
	return 0;
}
