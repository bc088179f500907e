// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/osm/wire.h"

#include "plugin/osm/handler.h"

/* OpenSM reports its answer or its failure, once. */
struct request {
	ib_net64_t tid; /* 0 unless it is out */
	struct tg_bell *bell;
	bool shared;
	bool answered;
	struct tg_echo echo;
};

struct hook {
	struct tg_wire *wire;
	struct tg_handler before;
};

struct tg_wire {
	osm_opensm_t *osm;
	struct hook hooks[5];

	pthread_mutex_t lock;
	struct request requests[TG_SLOTS];
	int out;
	uint64_t multicast_sets;
	struct tg_bell *multicast_bell;
};

struct tg_wire *tg_wire_new(osm_opensm_t *osm)
{
	struct tg_wire *wire = calloc(1, sizeof(*wire));

	if (!wire)
		return NULL;
	wire->osm = osm;
	pthread_mutex_init(&wire->lock, NULL);
	return wire;
}

void tg_wire_free(struct tg_wire *wire)
{
	free(wire);
}

static struct request *find(struct tg_wire *wire, const ib_smp_t *smp)
{
	const ib_net64_t tid = smp->trans_id & CL_HTON64(UINT32_MAX); /* the rest is the kernel's */

	for (unsigned int slot = 0; wire->out && tid && slot < TG_SLOTS; slot++)
		if (wire->requests[slot].tid == tid)
			return &wire->requests[slot];
	return NULL;
}

/* After a failure, `smp` is the request itself. Returns whether OpenSM is to see it. */
static bool take_answer(struct tg_wire *wire, struct request *request, const ib_smp_t *smp)
{
	request->echo.good = smp->method == IB_MAD_METHOD_GET_RESP && !ib_smp_get_status(smp);
	memcpy(request->echo.data, smp->data, sizeof(request->echo.data));
	request->answered = true;
	request->tid = 0;
	wire->out--;
	tg_bell_ring(request->bell);
	return request->shared && request->echo.good;
}

static void receive(void *context, void *data)
{
	const struct hook *hook = context;
	const ib_smp_t *smp = osm_madw_get_smp_ptr(data);
	struct tg_wire *wire = hook->wire;
	struct request *request;
	bool pass_on;

	pthread_mutex_lock(&wire->lock);
	request = find(wire, smp);
	pass_on = !request || take_answer(wire, request, smp);
	if (!request && smp->attr_id == IB_MAD_ATTR_MCAST_FWD_TBL) {
		wire->multicast_sets++;
		if (wire->multicast_bell)
			tg_bell_ring(wire->multicast_bell);
		wire->multicast_bell = NULL;
	}
	pthread_mutex_unlock(&wire->lock);
	if (pass_on)
		tg_handler_call(&hook->before, data);
}

void tg_wire_hook(struct tg_wire *wire)
{
	const osm_sm_t *sm = &wire->osm->sm;
	const cl_disp_reg_handle_t handles[] = { sm->pi_disp_h, sm->ni_disp_h, sm->si_disp_h,
						 sm->lft_disp_h, sm->mft_disp_h };

	for (size_t i = 0; i < sizeof(wire->hooks) / sizeof(*wire->hooks); i++)
		wire->hooks[i] = (struct hook){ wire, tg_handler_replace(handles[i], receive,
									 &wire->hooks[i]) };
}

/* A failure of any attribute comes to the handler of PortInfo. NULL without memory. */
static osm_madw_t *build(osm_opensm_t *osm, const struct tg_packet *packet)
{
	static const uint8_t nothing[IB_SMP_DATA_SIZE];
	osm_dr_path_t path = { .hop_count = packet->hop_count };
	osm_madw_t *madw;

	memcpy(path.path + 1, packet->route, packet->hop_count);
	madw = osm_prepare_req_set(&osm->sm, &path, packet->data ?: nothing, IB_SMP_DATA_SIZE,
				   packet->attribute, cl_hton32(packet->modifier), FALSE,
				   cl_hton64(packet->m_key), 0, OSM_MSG_MAD_PORT_INFO,
				   packet->context);
	if (madw && !packet->data)
		osm_madw_get_smp_ptr(madw)->method = IB_MAD_METHOD_GET;
	return madw;
}

void tg_wire_send(struct tg_wire *wire, unsigned int slot, const struct tg_packet *packet,
		  struct tg_bell *bell)
{
	osm_stats_t *stats = &wire->osm->stats;
	osm_madw_t *madw = packet->route ? build(wire->osm, packet) : NULL;

	pthread_mutex_lock(&wire->lock);
	wire->requests[slot] =
		(struct request){ .tid = madw ? osm_madw_get_smp_ptr(madw)->trans_id : 0,
				  .bell = bell,
				  .shared = packet->context,
				  .answered = !madw };
	wire->out += !!madw;
	pthread_mutex_unlock(&wire->lock);
	if (!madw) {
		tg_bell_ring(bell);
		return;
	}
	/* As OpenSM's own sender counts them, for its receiver counts them down. */
	osm_stats_inc_qp0_outstanding(stats);
	cl_atomic_inc(&stats->qp0_mads_outstanding_on_wire);
	cl_atomic_inc(&stats->qp0_mads_sent);
	osm_vendor_send(osm_madw_get_bind_handle(madw), madw, TRUE);
}

bool tg_wire_take(struct tg_wire *wire, unsigned int slot, struct tg_echo *echo)
{
	bool answered;

	pthread_mutex_lock(&wire->lock);
	answered = wire->requests[slot].answered;
	wire->requests[slot].answered = false;
	if (answered)
		*echo = wire->requests[slot].echo;
	pthread_mutex_unlock(&wire->lock);
	return answered;
}

bool tg_wire_is_ours(struct tg_wire *wire)
{
	osm_stats_t *stats = &wire->osm->stats;
	bool ours;

	pthread_mutex_lock(&wire->lock);
#ifdef HAVE_LIBPTHREAD /* without it, OpenSM's count has no lock */
	pthread_mutex_lock(&stats->mutex);
#endif
	ours = stats->qp0_mads_outstanding <= wire->out;
#ifdef HAVE_LIBPTHREAD
	pthread_mutex_unlock(&stats->mutex);
#endif
	pthread_mutex_unlock(&wire->lock);
	return ours;
}

uint64_t tg_wire_multicast_sets(struct tg_wire *wire, struct tg_bell *bell)
{
	uint64_t count;

	pthread_mutex_lock(&wire->lock);
	count = wire->multicast_sets;
	wire->multicast_bell = bell;
	pthread_mutex_unlock(&wire->lock);
	return count;
}
