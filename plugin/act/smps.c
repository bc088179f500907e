// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/act/smps.h"

#include "plugin/osm/subnet.h"
#include "plugin/osm/switch-info.h"

#define STEPS_PER_TURN 32

struct tg_smps {
	struct tg_core *core;
	struct tg_wire *wire;
	struct tg_probes probes;
	struct tg_inspections inspections;
	uint64_t clearing[TG_AUDIT_SLOT]; /* by slot: the switch whose SwitchInfo it sets, or 0 */
};

struct tg_smps *tg_smps_new(struct tg_core *core, struct tg_wire *wire)
{
	struct tg_smps *smps = calloc(1, sizeof(*smps));

	if (!smps)
		return NULL;
	smps->core = core;
	smps->wire = wire;
	return smps;
}

void tg_smps_free(struct tg_smps *smps)
{
	free(smps);
}

static const osm_switch_t *switch_of(osm_subn_t *subnet, uint64_t guid)
{
	const osm_physp_t *port0 = tg_subnet_port(subnet, (struct tg_port_id){ guid, 0 });

	return port0 ? port0->p_node->sw : NULL;
}

/* Under the subnet lock. OpenSM is to see a port's new state after our Set. */
static void build(osm_subn_t *subnet, const struct tg_smp *smp, struct tg_packet *packet,
		  osm_madw_context_t *context)
{
	const osm_physp_t *port0 = tg_subnet_port(subnet, (struct tg_port_id){ smp->port.guid, 0 });
	const bool port = smp->kind == TG_GET_PORT_INFO || smp->kind == TG_SET_PORT_INFO;
	const ib_net16_t other =
		smp->kind == TG_GET_NODE_INFO ? IB_MAD_ATTR_NODE_INFO : IB_MAD_ATTR_SWITCH_INFO;
	const uint32_t extended = tg_physp_has_extended_speeds(port0) ? TG_EXTENDED_SPEEDS : 0;

	*context = (osm_madw_context_t){
		.pi_context = { .node_guid = port0 ? osm_node_get_node_guid(port0->p_node) : 0,
				.port_guid = cl_hton64(smp->port.guid),
				.set_method = TRUE }
	};
	*packet = (struct tg_packet){
		.route = smp->route,
		.hop_count = smp->hop_count,
		.attribute = port ? IB_MAD_ATTR_PORT_INFO : other,
		.modifier = port ? smp->port.number | extended : 0,
		.m_key = tg_subnet_m_key(subnet, smp->port.guid),
		.data = smp->kind == TG_SET_PORT_INFO ? smp->info.bytes : NULL,
		.context = smp->kind == TG_SET_PORT_INFO ? context : NULL,
	};
}

/* Under the subnet lock. It fails unsent if the switch has left the subnet. */
static void clear_state_change(osm_subn_t *subnet, uint64_t guid, struct tg_packet *packet,
			       ib_switch_info_t *info)
{
	const osm_switch_t *sw = switch_of(subnet, guid);

	if (!sw) {
		packet->route = NULL;
		return;
	}
	*info = tg_switch_info_wanted(subnet, sw);
	ib_switch_info_state_change_set(info);
	packet->data = info;
}

static void send_smp(struct tg_smps *smps, unsigned int first_slot, const struct tg_smp *smp)
{
	osm_opensm_t *osm = tg_core_osm(smps->core);
	const unsigned int slot = first_slot + smp->probe;
	union {
		uint8_t bytes[IB_SMP_DATA_SIZE];
		ib_switch_info_t info;
	} data = { 0 };
	osm_madw_context_t context;
	struct tg_packet packet;

	smps->clearing[slot] = smp->kind == TG_CLEAR_STATE_CHANGE ? smp->port.guid : 0;
	cl_plock_acquire(&osm->lock);
	build(&osm->subn, smp, &packet, &context);
	if (smps->clearing[slot])
		clear_state_change(&osm->subn, smp->port.guid, &packet, &data.info);
	cl_plock_release(&osm->lock);
	tg_wire_queue(smps->wire, slot, &packet, tg_core_wakeup(smps->core, TG_WORKER));
	tg_wire_flush(smps->wire);
}

static bool has_wanted_tops(osm_opensm_t *osm, uint64_t guid, const struct tg_echo *echo)
{
	const osm_switch_t *sw;
	bool agrees;

	cl_plock_acquire(&osm->lock);
	sw = switch_of(&osm->subn, guid);
	agrees = sw && tg_switch_info_agrees(&osm->subn, sw, (const ib_switch_info_t *)echo->data);
	cl_plock_release(&osm->lock);
	return agrees;
}

static bool take_answer(struct tg_smps *smps, unsigned int slot, struct tg_answer *answer)
{
	struct tg_echo echo;

	if (!tg_wire_take(smps->wire, slot, &echo))
		return false;
	answer->good = echo.good &&
		       (!smps->clearing[slot] ||
			has_wanted_tops(tg_core_osm(smps->core), smps->clearing[slot], &echo));
	answer->local_port = ib_node_info_get_local_port_num((const ib_node_info_t *)echo.data);
	answer->port_guid = cl_ntoh64(((const ib_node_info_t *)echo.data)->port_guid);
	memcpy(&answer->info, echo.data, sizeof(answer->info));
	return true;
}

static void collect_answers(struct tg_smps *smps)
{
	struct tg_answer answer;

	for (unsigned int i = 0; i < TG_PROBES; i++)
		if (take_answer(smps, TG_FIRST_PROBE_SLOT + i, &answer))
			tg_probes_answer(&smps->probes, i, &answer);
	for (unsigned int i = 0; i < TG_INSPECTIONS; i++)
		if (take_answer(smps, TG_FIRST_INSPECTION_SLOT + i, &answer))
			tg_inspections_answer(&smps->inspections, i, &answer);
}

static tg_time inspections_deadline(struct tg_smps *smps)
{
	const tg_time deadline =
		tg_inspections_deadline(&smps->inspections, tg_core_lock(smps->core));

	tg_core_unlock(smps->core);
	return deadline;
}

static void inspect(struct tg_smps *smps)
{
	struct tg_ledger *ledger = tg_core_enter(smps->core);
	struct tg_smp smp = { 0 };

	tg_inspections_step(&smps->inspections, ledger, tg_subnet_look,
			    &tg_core_osm(smps->core)->subn, tg_now(), &smp);
	tg_core_leave(smps->core);
	if (smp.kind)
		send_smp(smps, TG_FIRST_INSPECTION_SLOT, &smp);
}

/* Returns when there is another step to take. */
static tg_time step(struct tg_smps *smps)
{
	struct tg_ledger *ledger = tg_core_lock(smps->core);
	struct tg_smp smp = { 0 };
	tg_time deadline;

	tg_probes_step(&smps->probes, ledger, tg_now(), &smp);
	deadline = tg_probes_deadline(&smps->probes, ledger);
	tg_core_unlock(smps->core);
	tg_core_tell(smps->core);
	if (smp.kind)
		send_smp(smps, TG_FIRST_PROBE_SLOT, &smp);
	return deadline;
}

tg_time tg_smps_run(struct tg_smps *smps)
{
	tg_time deadline = 0;

	collect_answers(smps);
	for (int i = 0; i < STEPS_PER_TURN && !osm_exit_flag &&
			tg_is_due(inspections_deadline(smps), tg_now());
	     i++)
		inspect(smps);
	for (int i = 0; i < STEPS_PER_TURN && !osm_exit_flag && tg_is_due(deadline, tg_now()); i++)
		deadline = step(smps);
	return tg_earlier(deadline, inspections_deadline(smps));
}
