// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/osm/wire.h"

#include <glib.h>
#include <stdatomic.h>

/* OpenSM reports its answer or its failure, once. */
struct request {
	ib_net64_t tid; /* 0 unless it is queued or out */
	osm_madw_t *unsent;
	struct tg_wakeup *wakeup;
	bool shared;
	bool answered;
	struct tg_echo echo;
};

struct tg_wire {
	osm_opensm_t *osm;
	atomic_bool open;

	pthread_mutex_t lock;
	struct request requests[TG_SLOTS];
	unsigned int out;
	uint64_t multicast_sets;
	struct tg_wakeup *multicast_wakeup;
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

static void take_answer(struct tg_wire *wire, struct request *request, const ib_smp_t *answer)
{
	request->echo.good = answer;
	if (answer)
		memcpy(request->echo.data, answer->data, sizeof(request->echo.data));
	request->answered = true;
	request->tid = 0;
	wire->out--;
	tg_wakeup_signal(request->wakeup);
}

static void count_multicast_set(struct tg_wire *wire)
{
	wire->multicast_sets++;
	if (wire->multicast_wakeup)
		tg_wakeup_signal(wire->multicast_wakeup);
	wire->multicast_wakeup = NULL;
}

enum tg_sender_kind tg_wire_complete(struct tg_wire *wire, const ib_smp_t *request,
				     const ib_smp_t *answer)
{
	enum tg_sender_kind sender = TG_SENT_BY_OPENSM;
	struct request *ours;

	pthread_mutex_lock(&wire->lock);
	ours = find(wire, request);
	if (ours) {
		sender = ours->shared ? TG_SENT_FOR_BOTH : TG_SENT_BY_US;
		take_answer(wire, ours, answer);
	} else if (request->attr_id == IB_MAD_ATTR_MCAST_FWD_TBL) {
		count_multicast_set(wire);
	}
	pthread_mutex_unlock(&wire->lock);
	return sender;
}

void tg_wire_open(struct tg_wire *wire)
{
	wire->open = true;
}

/* NULL without memory. */
static osm_madw_t *build(osm_opensm_t *osm, const struct tg_packet *packet)
{
	static const uint8_t nothing[IB_SMP_DATA_SIZE];
	osm_dr_path_t path = { .hop_count = packet->hop_count };
	osm_madw_t *madw;

	memcpy(path.path + 1, packet->route, packet->hop_count);
	madw = osm_prepare_req_set(&osm->sm, &path, packet->data ?: nothing, IB_SMP_DATA_SIZE,
				   packet->attribute, cl_hton32(packet->modifier), FALSE,
				   cl_hton64(packet->m_key), 0, CL_DISP_MSGID_NONE,
				   packet->context);
	if (madw && !packet->data)
		osm_madw_get_smp_ptr(madw)->method = IB_MAD_METHOD_GET;
	return madw;
}

void tg_wire_queue(struct tg_wire *wire, unsigned int slot, const struct tg_packet *packet,
		   struct tg_wakeup *wakeup)
{
	osm_madw_t *madw = packet->route && wire->open ? build(wire->osm, packet) : NULL;

	pthread_mutex_lock(&wire->lock);
	wire->requests[slot] =
		(struct request){ .tid = madw ? osm_madw_get_smp_ptr(madw)->trans_id : 0,
				  .unsent = madw,
				  .wakeup = wakeup,
				  .shared = packet->context,
				  .answered = !madw };
	wire->out += !!madw;
	pthread_mutex_unlock(&wire->lock);
	if (!madw)
		tg_wakeup_signal(wakeup);
}

void tg_wire_flush(struct tg_wire *wire)
{
	osm_madw_t *unsent[TG_SLOTS];
	unsigned int count = 0;

	pthread_mutex_lock(&wire->lock);
	for (struct request *each = wire->requests; each < wire->requests + TG_SLOTS; each++)
		if (each->unsent)
			unsent[count++] = g_steal_pointer(&each->unsent);
	pthread_mutex_unlock(&wire->lock);
	for (unsigned int i = 0; i < count; i++) {
		cl_atomic_inc(&wire->osm->stats.qp0_mads_sent);
		osm_vendor_send(osm_madw_get_bind_handle(unsent[i]), unsent[i], TRUE);
	}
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

#ifdef HAVE_LIBPTHREAD /* without it, OpenSM's count has no lock */
	pthread_mutex_lock(&stats->mutex);
#endif
	ours = !stats->qp0_mads_outstanding;
#ifdef HAVE_LIBPTHREAD
	pthread_mutex_unlock(&stats->mutex);
#endif
	return ours;
}

uint64_t tg_wire_multicast_sets(struct tg_wire *wire, struct tg_wakeup *wakeup)
{
	uint64_t count;

	pthread_mutex_lock(&wire->lock);
	count = wire->multicast_sets;
	wire->multicast_wakeup = wakeup;
	pthread_mutex_unlock(&wire->lock);
	return count;
}
