// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/inband.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "plugin/osm/subnet.h"
#include "plugin/umad.h"
#include "rmpp/umad/simulator.h"
#include "service/clock.h"
#include "service/inband/copier.h"
#include "service/inband/server.h"
#include "service/thread.h"
#include "trap/limiter.h"

#define READS_AT_ONCE 256 /* so that a flood does not put transfers off */
#define ROLE_CHECK TG_SEC /* of a master that has a standby, as a handover raises no event */
/* A flood of requests must not contend for the subnet lock. */
#define SMS_INTERVAL (50 * TG_MSEC)
#define SMS_BURST 16
#define SMS_STALE TG_MINUTE

struct known_sms {
	struct tg_limiter readings;
	tg_time time; /* when they were read */
	unsigned int count;
	uint16_t lids[TG_MOST_SMS + 1];
};

struct session {
	struct tg_inband *inband;
	struct tg_umad port;
	struct tg_inband_server *server;
	struct tg_copier *copier;
	tg_time master_at; /* when this SM was last seen to be master */
	struct known_sms sms;
};

/* Without the subnet lock, as the SA reads them: a flood of requests must not contend for it. */
static struct tg_inband_terms read_terms(void *context)
{
	struct session *session = context;
	const osm_subn_t *subnet = &session->inband->osm->subn;
	const bool master = subnet->sm_state == IB_SMINFO_STATE_MASTER;
	const tg_time now = tg_now();

	session->master_at = master ? now : session->master_at;
	return (struct tg_inband_terms){
		.master = master,
		.handed_over = tg_since(now, session->master_at) < TG_COPY_HANDOVER_TIME,
		.key = cl_ntoh64(subnet->opt.sa_key),
	};
}

static const struct tg_backend *backend_of(void *context)
{
	return ((const struct session *)context)->inband->backend;
}

/* A table that stopping cuts short is never transmitted. */
static size_t read_ports(void *context, uint32_t *cursor, struct tg_record *rows, size_t room)
{
	const struct tg_backend *backend = backend_of(context);

	return ((const struct session *)context)->inband->stopping ?
		       0 :
		       backend->ports(backend->context, cursor, rows, room);
}

static tg_time take_snapshot(void *context, struct tg_snapshot *snapshot)
{
	const struct tg_backend *backend = backend_of(context);
	const struct tg_moment moment = tg_moment_now();

	backend->snapshot(backend->context, snapshot);
	return tg_to_wall(moment.now, moment);
}

static uint32_t format_inventory(void *context, GString *text)
{
	const struct tg_backend *backend = backend_of(context);
	uint32_t version;

	backend->inventory_version(backend->context, &version);
	backend->inventory(backend->context, text);
	return version;
}

static void expect(void *context, const struct tg_inventory_list *list)
{
	backend_of(context)->expect(backend_of(context)->context, list);
}

static void note_served(void *context, uint16_t lid, tg_time time)
{
	tg_copies_note_served(backend_of(context)->copies, lid, time);
}

/* OpenSM's table has those with its sm_key. With ignore_other_sm it asks none, and keeps none. */
static bool has_known_sm(const osm_subn_t *subnet, const osm_port_t *port)
{
	return port->p_physp->port_info.capability_mask & IB_PORT_CAP_IS_SM &&
	       (subnet->opt.ignore_other_sm ||
		cl_qmap_get(&subnet->sm_guid_tbl, port->guid) != cl_qmap_end(&subnet->sm_guid_tbl));
}

/* Never waits for the subnet lock: a standby needs its copy during a long routing too. */
static void read_sms(osm_opensm_t *osm, struct known_sms *sms)
{
	const cl_qmap_t *ports = &osm->subn.port_guid_tbl;

	if (pthread_rwlock_tryrdlock(&osm->lock.lock))
		return;
	sms->time = tg_now();
	sms->count = 0;
	for (const cl_map_item_t *item = cl_qmap_head(ports);
	     item != cl_qmap_end(ports) && sms->count < G_N_ELEMENTS(sms->lids);
	     item = cl_qmap_next(item))
		if (has_known_sm(&osm->subn, (const osm_port_t *)item))
			sms->lids[sms->count++] =
				cl_ntoh16(osm_port_get_base_lid((const osm_port_t *)item));
	cl_plock_release(&osm->lock);
}

static bool is_sm(void *context, uint16_t lid)
{
	struct session *session = context;
	struct known_sms *sms = &session->sms;

	if (tg_limiter_take(&sms->readings, tg_now()))
		read_sms(session->inband->osm, sms);
	for (unsigned int i = 0; i < sms->count; i++)
		if (sms->lids[i] == lid)
			return tg_since(tg_now(), sms->time) < SMS_STALE;
	return false;
}

/* NULL until OpenSM has read its P_Keys, as until then it would share one with every port. */
static const osm_physp_t *end_port_of(const osm_port_t *port)
{
	return port && !cl_is_map_empty(&port->p_physp->pkeys.keys) ? port->p_physp : NULL;
}

/* Every port is in the default partition, so its full members see even those that have left. */
static enum tg_inband_view read_view(void *context, uint16_t lid)
{
	osm_opensm_t *osm = ((const struct session *)context)->inband->osm;
	enum tg_inband_view view = TG_VIEW_UNKNOWN;
	const osm_physp_t *requester;

	cl_plock_acquire(&osm->lock);
	requester = end_port_of(osm_get_port_by_lid_ho(&osm->subn, lid));
	if (requester)
		view = osm_physp_share_this_pkey(requester, requester, IB_DEFAULT_PKEY,
						 osm->subn.opt.allow_both_pkeys) ?
			       TG_VIEW_ALL :
			       TG_VIEW_SHARED;
	cl_plock_release(&osm->lock);
	return view;
}

/* The SA judges a switch by port 0, and each other port by its own table, which is its host's. */
static bool shares_pkey(void *context, uint16_t lid, struct tg_port_id id)
{
	osm_opensm_t *osm = ((const struct session *)context)->inband->osm;
	const osm_physp_t *requester, *end_port, *port;
	bool shared;

	cl_plock_acquire(&osm->lock);
	requester = end_port_of(osm_get_port_by_lid_ho(&osm->subn, lid));
	end_port = end_port_of(osm_get_port_by_guid(&osm->subn, cl_hton64(id.guid)));
	port = tg_osm_port(&osm->subn, id);
	shared = requester && end_port && port &&
		 osm_physp_share_pkey(&osm->log, requester, end_port,
				      osm->subn.opt.allow_both_pkeys) &&
		 osm_physp_share_pkey(&osm->log, requester, port, osm->subn.opt.allow_both_pkeys);
	cl_plock_release(&osm->lock);
	return shared;
}

static void merge_copy(void *context, struct tg_merge *merge)
{
	const struct tg_backend *backend = backend_of(context);

	backend->merge(backend->context, merge);
}

static void warn_of_master(struct tg_warnings *warnings, uint16_t lid)
{
	tg_warnings_raise(
		warnings, TG_WARNING_MASTER_PLUGIN, 0,
		"run trapguard doctor on the master's host; it needs this release, with trapguard.inband=yes",
		"the master at LID %u runs without the plugin, without trapguard.inband=yes, or with release 1.0.0",
		lid);
}

static void note_outcome(void *context, uint16_t lid, enum tg_copy_outcome outcome,
			 const char *failure, tg_time asked_at)
{
	const struct tg_inband *inband = ((const struct session *)context)->inband;

	if (outcome == TG_COPY_UNSERVED)
		warn_of_master(inband->backend->warnings, lid);
	else
		tg_warnings_clear(inband->backend->warnings, TG_WARNING_MASTER_PLUGIN);
	if (tg_copies_note_own(inband->backend->copies, lid, outcome, failure,
			       tg_to_wall(asked_at, tg_moment_now())))
		tg_backend_say(inband->backend, TG_EVENT_ERROR,
			       "no copy of the records of the SM at LID %u: %s", lid, failure);
}

static int receive(struct session *session)
{
	struct tg_arrival arrival;
	const int error = tg_umad_receive(&session->port, &arrival);
	struct ibrmpp_packet reply = { .response_time = 0 };

	if (arrival.kind == TG_ARRIVED_MASTER)
		tg_copier_locate(session->copier, &arrival.from);
	if (arrival.kind != TG_ARRIVED_MAD)
		return error;
	tg_copier_feed(session->copier, &arrival.from, arrival.mad, arrival.length, tg_now());
	reply.to = arrival.from;
	if (tg_inband_server_feed(session->server, &arrival.from, arrival.mad, arrival.length,
				  reply.mad, tg_now()))
		tg_umad_transmit(&session->port, &reply);
	return 0;
}

static void transmit(struct session *session)
{
	struct ibrmpp_packet packet;

	while (tg_copier_take(session->copier, &packet, tg_now()))
		tg_umad_transmit(&session->port, &packet);
	while (!session->inband->stopping &&
	       tg_inband_server_take(session->server, &packet, tg_now()))
		tg_umad_transmit(&session->port, &packet);
}

/* Returns when it is to be called again. */
static tg_time take_turn(struct session *session)
{
	const struct tg_inband_terms terms = read_terms(session);

	if (terms.master)
		tg_warnings_clear(backend_of(session)->warnings, TG_WARNING_MASTER_PLUGIN);
	/* The last ACK of a copy goes before the next request. */
	transmit(session);
	if (tg_copier_run(session->copier, terms.master, terms.key, tg_now()))
		tg_umad_ask_for_master(&session->port);
	transmit(session);
	return tg_earlier(tg_earlier(tg_inband_server_deadline(session->server),
				     tg_copier_deadline(session->copier)),
			  session->inband->accompanied ? tg_now() + ROLE_CHECK : TG_NEVER);
}

/* Returns 0 once it is told to stop, or an errno value. */
static int serve(struct session *session)
{
	const struct tg_inband *inband = session->inband;

	osm_log(&inband->osm->log, OSM_LOG_INFO, "trapguard: in-band: serving on class 0x%02x\n",
		TG_INBAND_CLASS);
	while (!inband->stopping) {
		eventfd_t wakes;
		int error = 0;

		tg_umad_wait(&session->port, inband->wake_fd, take_turn(session));
		if (!eventfd_read(inband->wake_fd, &wakes))
			tg_copier_note_sweep(session->copier);
		for (int i = 0; i < READS_AT_ONCE && !error; i++)
			error = receive(session);
		if (error && error != EAGAIN && error != EINTR)
			return error;
	}
	return 0;
}

static int hold_session(struct tg_inband *inband)
{
	struct session session = { .inband = inband,
				   .sms.readings = { SMS_INTERVAL, SMS_BURST, 0 } };
	const struct tg_inband_source source = {
		.context = &session,
		.terms = read_terms,
		.ports = read_ports,
		.snapshot = take_snapshot,
		.copied = note_served,
		.is_sm = is_sm,
		.view = read_view,
		.shares_pkey = shares_pkey,
		.inventory = format_inventory,
	};
	const struct tg_copier_sink sink = { &session, merge_copy, note_outcome, expect };
	int error = tg_umad_open(&session.port, inband->osm);

	if (error)
		return error;
	session.server = tg_inband_server_new(&source);
	session.copier = tg_copier_new(&sink, g_random_int());
	error = session.server && session.copier ? serve(&session) : ENOMEM;
	tg_copier_free(session.copier);
	tg_inband_server_free(session.server);
	tg_umad_close(&session.port);
	return error;
}

static void give_up(struct tg_inband *inband, const char *cause)
{
	tg_backend_say(inband->backend, TG_EVENT_ERROR,
		       "no in-band service until OpenSM restarts: %s", cause);
}

static void *run(void *context)
{
	struct tg_inband *inband = context;
	int error;

	/* There a second port would share OpenSM's descriptor, and take its MADs. */
	if (tg_is_plain_simulator()) {
		give_up(inband, "on ibsim, OpenSM must run under ibsim-rmpp");
		return NULL;
	}
	error = hold_session(inband);
	if (error == EADDRINUSE)
		give_up(inband, "cannot register class 0x30; does another program serve it here?");
	else if (error)
		give_up(inband, strerror(error));
	return NULL;
}

static void start(struct tg_inband *inband)
{
	struct tg_options options;
	int error;

	inband->tried = true;
	inband->backend->options(inband->backend->context, &options);
	if (!options.inband)
		return;
	inband->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (inband->wake_fd < 0) {
		give_up(inband, strerror(errno));
		return;
	}
	error = tg_thread_start(&inband->thread, "tg-inband", run, inband);
	inband->running = !error;
	if (error) {
		close(inband->wake_fd);
		give_up(inband, strerror(error));
	}
}

void tg_inband_follow(struct tg_inband *inband)
{
	inband->accompanied = cl_qmap_count(&inband->osm->subn.sm_guid_tbl);
	if (!inband->tried)
		start(inband);
	else if (inband->running)
		eventfd_write(inband->wake_fd, 1);
}

void tg_inband_stop(struct tg_inband *inband)
{
	if (!inband->running)
		return;
	inband->stopping = true;
	eventfd_write(inband->wake_fd, 1);
	pthread_join(inband->thread, NULL);
	close(inband->wake_fd);
}
