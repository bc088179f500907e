// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/act/smps.h"

#include "cable/probe.h"
#include "plugin/osm/handler.h"
#include "plugin/osm/subnet.h"

#define STEPS_PER_TURN 32
#define EXTENDED_SPEEDS (1u << 31) /* in PortInfo's modifier: the SM knows of them */

/* An SMP that is out. OpenSM reports its answer or its failure, once. */
struct request {
	ib_net64_t tid; /* 0 if there is none */
	bool is_set;
	bool answered;
	struct tg_answer answer;
};

struct tg_smps {
	struct tg_core *core;
	osm_opensm_t *osm;
	struct tg_handler port_info, node_info;
	struct tg_probes probes; /* the worker's */

	pthread_mutex_t lock;
	struct request requests[TG_PROBES];
};

struct tg_smps *tg_smps_new(struct tg_core *core)
{
	struct tg_smps *smps = calloc(1, sizeof(*smps));

	if (!smps)
		return NULL;
	smps->core = core;
	smps->osm = tg_core_osm(core);
	pthread_mutex_init(&smps->lock, NULL);
	return smps;
}

void tg_smps_free(struct tg_smps *smps)
{
	free(smps);
}

/* After a failure, `smp` is the request itself. */
static void read_answer(const ib_smp_t *smp, struct tg_answer *answer)
{
	answer->good = smp->method == IB_MAD_METHOD_GET_RESP && !ib_smp_get_status(smp);
	answer->port_guid = cl_ntoh64(((const ib_node_info_t *)smp->data)->port_guid);
	memcpy(&answer->info, smp->data, sizeof(answer->info));
}

/* Returns whether OpenSM is to see it: its own answers, and a port's new state after our Set. */
static bool receive(struct tg_smps *smps, const osm_madw_t *madw)
{
	const ib_smp_t *smp = osm_madw_get_smp_ptr(madw);
	const ib_net64_t tid = smp->trans_id & CL_HTON64(UINT32_MAX); /* the rest is the kernel's */
	bool pass_on = true;

	pthread_mutex_lock(&smps->lock);
	for (struct request *each = smps->requests; each < smps->requests + TG_PROBES; each++) {
		if (each->tid != tid)
			continue;
		read_answer(smp, &each->answer);
		each->answered = true;
		pass_on = each->is_set && each->answer.good;
		tg_core_wake(smps->core);
	}
	pthread_mutex_unlock(&smps->lock);
	return pass_on;
}

static void receive_port_info(void *context, void *data)
{
	struct tg_smps *smps = context;

	if (receive(smps, data))
		tg_handler_call(&smps->port_info, data);
}

static void receive_node_info(void *context, void *data)
{
	struct tg_smps *smps = context;

	if (receive(smps, data))
		tg_handler_call(&smps->node_info, data);
}

void tg_smps_hook(struct tg_smps *smps)
{
	smps->port_info = tg_handler_replace(smps->osm->sm.pi_disp_h, receive_port_info, smps);
	smps->node_info = tg_handler_replace(smps->osm->sm.ni_disp_h, receive_node_info, smps);
}

static ib_net64_t m_key_of(osm_subn_t *subnet, uint64_t guid)
{
	uint64_t key;

	return osm_db_guid2mkey_get(subnet->p_g2m, guid, &key) ? subnet->opt.m_key : cl_hton64(key);
}

/* Under the subnet lock. NULL without memory. */
static osm_madw_t *build(osm_opensm_t *osm, const struct tg_smp *smp)
{
	const osm_physp_t *port0 =
		tg_subnet_port(&osm->subn, (struct tg_port_id){ smp->port.guid, 0 });
	const bool node = smp->kind == TG_GET_NODE_INFO, set = smp->kind == TG_SET_PORT_INFO;
	const bool extended =
		port0 && port0->port_info.capability_mask & IB_PORT_CAP_HAS_EXT_SPEEDS;
	const osm_madw_context_t context = {
		.pi_context = { .node_guid = port0 ? osm_node_get_node_guid(port0->p_node) : 0,
				.port_guid = cl_hton64(smp->port.guid),
				.set_method = TRUE }
	};
	osm_dr_path_t path = { .hop_count = smp->hop_count };
	osm_madw_t *madw;

	memcpy(path.path + 1, smp->route, smp->hop_count);
	madw = osm_prepare_req_set(
		&osm->sm, &path, smp->info.bytes, set ? TG_PORT_INFO_SIZE : 0,
		node ? IB_MAD_ATTR_NODE_INFO : IB_MAD_ATTR_PORT_INFO,
		node ? 0 : cl_hton32(smp->port.number | (extended ? EXTENDED_SPEEDS : 0)), FALSE,
		m_key_of(&osm->subn, smp->port.guid), 0, OSM_MSG_MAD_PORT_INFO, &context);
	if (madw && !set)
		osm_madw_get_smp_ptr(madw)->method = IB_MAD_METHOD_GET;
	return madw;
}

static void send_smp(struct tg_smps *smps, const struct tg_smp *smp)
{
	osm_stats_t *stats = &smps->osm->stats;
	osm_madw_t *madw;

	cl_plock_acquire(&smps->osm->lock);
	madw = build(smps->osm, smp);
	cl_plock_release(&smps->osm->lock);

	pthread_mutex_lock(&smps->lock);
	smps->requests[smp->probe] =
		(struct request){ .tid = madw ? osm_madw_get_smp_ptr(madw)->trans_id : 0,
				  .is_set = smp->kind == TG_SET_PORT_INFO,
				  .answered = !madw };
	pthread_mutex_unlock(&smps->lock);
	if (!madw)
		return;
	/* As OpenSM's own sender counts them, for its receiver counts them down. */
	osm_stats_inc_qp0_outstanding(stats);
	cl_atomic_inc(&stats->qp0_mads_outstanding_on_wire);
	cl_atomic_inc(&stats->qp0_mads_sent);
	osm_vendor_send(osm_madw_get_bind_handle(madw), madw, TRUE);
}

static void collect_answers(struct tg_smps *smps)
{
	pthread_mutex_lock(&smps->lock);
	for (unsigned int probe = 0; probe < TG_PROBES; probe++) {
		if (smps->requests[probe].answered) {
			tg_probes_answer(&smps->probes, probe, &smps->requests[probe].answer);
			smps->requests[probe] = (struct request){ 0 };
		}
	}
	pthread_mutex_unlock(&smps->lock);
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
		send_smp(smps, &smp);
	return deadline;
}

tg_time tg_smps_run(struct tg_smps *smps)
{
	tg_time deadline = 0;

	collect_answers(smps);
	for (int i = 0; i < STEPS_PER_TURN && !osm_exit_flag && tg_is_due(deadline, tg_now()); i++)
		deadline = step(smps);
	return deadline;
}
