// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/reports.h"

#include <errno.h>
#include <fcntl.h>

#include "config/value.h"
#include "plugin/osm/subnet.h"
#include "plugin/osm/subscriptions.h"
#include "plugin/osm/vendor.h"
#include "service/clock.h"
#include "service/thread.h"

#define SA_CLASS_VERSION 2
#define FAILURE_IDS 64 /* dispatcher ids to try; another plugin may have taken some */
#define SENDS_PER_TURN 64
#define PRUNE_GAP (100 * TG_MSEC)

struct tg_reports {
	struct tg_core *core;
	osm_opensm_t *osm;
	cl_disp_msgid_t failure_id;

	pthread_mutex_t lock; /* taken before the subnet lock, and never by OpenSM's threads */
	struct tg_outbox *outbox;
	tg_time pruned_at;

	/*
	 * Reports leave by a port of our own, since Linux returns an unanswered one to its sender,
	 * and OpenSM logs each that it gets back. Each also has an entry in OpenSM's table of
	 * pending MADs until it is answered, since umad2sim hands all SA MADs to OpenSM's port.
	 */
	enum {
		PORT_UNTRIED,
		PORT_REFUSED,
		PORT_OPEN
	} port_state;
	int port, agent;

	struct {
		pthread_mutex_t lock;
		uint32_t tids[TG_FLIGHT_RECORDS];
		unsigned int count;
	} failures; /* from OpenSM's dispatcher */
};

static struct tg_outbox_limits limits_of(const osm_opensm_t *osm, const struct tg_options *options)
{
	/* OpenSM crashes when its table of pending MADs overflows, and a site can shrink it. */
	const uint32_t room = (tg_vendor_tail(osm->p_vendor)->mtbl.max + 1) / 2;

	return (struct tg_outbox_limits){ .timeout = options->report_timeout,
					  .silence = options->observe ? 0 :
									options->subscriber_timeout,
					  .rate = options->report_rate,
					  .window = options->report_window,
					  .in_flight = MIN(options->max_in_flight, room) };
}

struct tg_reports *tg_reports_new(struct tg_core *core, osm_opensm_t *osm)
{
	struct tg_reports *reports = calloc(1, sizeof(*reports));
	struct tg_outbox_limits limits;
	struct tg_options options;

	if (!reports)
		return NULL;
	reports->core = core;
	reports->osm = osm;
	tg_core_options(core, &options);
	limits = limits_of(osm, &options);
	pthread_mutex_init(&reports->lock, NULL);
	pthread_mutex_init(&reports->failures.lock, NULL);
	/* TIDs that began as last time would look like retransmissions to a subscriber. */
	reports->outbox = tg_outbox_new(options.max_ports, options.max_subscribers, &limits,
					(uint32_t)(tg_now() / TG_USEC));
	if (reports->outbox)
		return reports;
	free(reports);
	return NULL;
}

void tg_reports_free(struct tg_reports *reports)
{
	if (!reports)
		return;
	if (reports->port_state == PORT_OPEN)
		umad_close_port(reports->port);
	tg_outbox_free(reports->outbox);
	free(reports);
}

void tg_reports_configure(void *plugin, const struct tg_options *options)
{
	struct tg_reports *reports = ((struct tg_plugin *)plugin)->reports;
	const struct tg_outbox_limits limits = limits_of(reports->osm, options);
	TG_LOCK_SCOPE(&reports->lock);

	tg_outbox_set_limits(reports->outbox, &limits);
}

static uint32_t tid_of(ib_net64_t transaction)
{
	return (uint32_t)cl_ntoh64(transaction);
}

static void receive_failure(void *context, void *data)
{
	struct tg_reports *reports = context;

	pthread_mutex_lock(&reports->failures.lock);
	if (reports->failures.count < TG_FLIGHT_RECORDS)
		reports->failures.tids[reports->failures.count++] =
			tid_of(osm_madw_get_mad_ptr(data)->trans_id);
	pthread_mutex_unlock(&reports->failures.lock);
	tg_core_wake(reports->core);
}

bool tg_reports_register(struct tg_reports *reports)
{
	for (cl_disp_msgid_t id = OSM_MSG_MAX; id < OSM_MSG_MAX + FAILURE_IDS; id++) {
		reports->failure_id = id;
		if (cl_disp_register(&reports->osm->disp, id, receive_failure, reports))
			return true;
	}
	return false;
}

const struct tg_outbox *tg_reports_lock(struct tg_reports *reports, bool enrol)
{
	pthread_mutex_lock(&reports->lock);
	cl_plock_acquire(&reports->osm->lock);
	if (enrol)
		tg_subscriptions_enrol(&reports->osm->subn, reports->outbox);
	return reports->outbox;
}

void tg_reports_unlock(struct tg_reports *reports)
{
	cl_plock_release(&reports->osm->lock);
	pthread_mutex_unlock(&reports->lock);
}

/* With none of our locks held, and with the subnet lock, as OpenSM does it. */
static void tell_plugins(osm_opensm_t *osm, const struct tg_notice *notice, unsigned int copies)
{
	cl_plock_acquire(&osm->lock);
	while (copies--) {
		ib_mad_notice_attr_t wire;

		tg_notice_build((uint8_t *)&wire, notice);
		osm_opensm_report_event(osm, OSM_EVENT_ID_TRAP, &wire);
	}
	cl_plock_release(&osm->lock);
}

void tg_reports_post(void *plugin, const struct tg_work *work)
{
	struct tg_reports *reports = ((struct tg_plugin *)plugin)->reports;

	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++) {
		struct tg_notice notice;

		if (!work->reports[signal])
			continue;
		tg_reports_lock(reports, false);
		notice = tg_osm_notice(&reports->osm->subn, &work->source, signal);
		tg_outbox_open(reports->outbox, &work->source,
			       (struct tg_item){ work->slot, signal }, work->reports[signal]);
		tg_subscriptions_post(&reports->osm->subn, reports->outbox, &notice);
		tg_reports_unlock(reports);
		tell_plugins(reports->osm, &notice, work->reports[signal]);
	}
}

void tg_reports_drop_all(void *plugin)
{
	struct tg_reports *reports = ((struct tg_plugin *)plugin)->reports;
	TG_LOCK_SCOPE(&reports->lock);

	tg_outbox_prune(reports->outbox);
}

/* Returns 0 or an errno value. An agent of no class gets only the answers to what it sends. */
static int open_port(struct tg_reports *reports)
{
	osm_vendor_t *vendor = reports->osm->p_vendor;
	const umad_port_t *own = &tg_vendor_tail(vendor)->umad_port;
	int error;

	reports->port = umad_open_port(own->ca_name, own->portnum);
	if (reports->port < 0)
		return -reports->port;
	fcntl(umad_get_fd(reports->port), F_SETFD, FD_CLOEXEC);
	reports->agent = umad_register(reports->port, 0, 0, 0, NULL);
	if (reports->agent < 0) {
		error = errno;
		umad_close_port(reports->port);
		return error;
	}
	/* OpenSM must know the number under which umad2sim hands it our answers. */
	if (reports->agent < OSM_UMAD_MAX_AGENTS && !vendor->agents[reports->agent])
		vendor->agents[reports->agent] = reports->osm->sa.mad_ctrl.h_bind;
	return 0;
}

/* Tries for each Report, and tells of the first failure. */
static bool has_port(struct tg_reports *reports)
{
	const int error = reports->port_state == PORT_OPEN ? 0 : open_port(reports);

	if (error && reports->port_state == PORT_UNTRIED)
		tg_core_say(reports->core, TG_EVENT_ERROR,
			    "no Reports can be sent, because the umad port cannot be opened: %s",
			    g_strerror(error));
	reports->port_state = error ? PORT_REFUSED : PORT_OPEN;
	return !error;
}

/* As osm_vendor_send() does, but it evicts nothing. False if the table is full. */
static bool add_pending(osm_vendor_t *vendor, osm_madw_t *madw)
{
	struct tg_vendor_tail *tail = tg_vendor_tail(vendor);
	umad_match_t *entry, *end = tail->mtbl.tbl + tail->mtbl.max;

	pthread_mutex_lock(&tail->match_tbl_mutex);
	for (entry = tail->mtbl.tbl; entry < end && (entry->tid || entry->mgmt_class); entry++)
		continue;
	if (entry < end)
		*entry = (umad_match_t){ .tid = osm_madw_get_mad_ptr(madw)->trans_id,
					 .v = madw,
					 .version = cl_atomic_inc(
						 (atomic32_t *)&tail->mtbl.last_version),
					 .mgmt_class = IB_MCLASS_SUBN_ADM };
	pthread_mutex_unlock(&tail->match_tbl_mutex);
	return entry < end;
}

static void set_address(void *umad, const osm_mad_addr_t *to)
{
	const ib_grh_t *grh = &to->addr_type.gsi.grh_info;

	umad_set_addr_net(umad, to->dest_lid, to->addr_type.gsi.remote_qp,
			  to->addr_type.gsi.service_level, IB_QP1_WELL_KNOWN_Q_KEY);
	umad_set_pkey(umad, to->addr_type.gsi.pkey_ix);
	if (to->addr_type.gsi.global_route) {
		ib_mad_addr_t route = { .hop_limit = grh->hop_limit };

		ib_grh_get_ver_class_flow(grh->ver_class_flow, NULL, &route.traffic_class,
					  &route.flow_label);
		memcpy(route.gid, &grh->dest_gid, sizeof(route.gid));
		umad_set_grh(umad, &route);
	}
}

/* The kernel's last resend goes before we give up, so that it never overlaps the next Report. */
static void transmit(struct tg_reports *reports, osm_madw_t *madw, const struct tg_report *report)
{
	osm_opensm_t *osm = reports->osm;
	const uint64_t retries = osm->subn.opt.transaction_retries ?: OSM_DEFAULT_RETRY_COUNT;
	const int each_try = MAX(report->timeout / (retries + 1) / TG_MSEC, 1);
	union tg_umad_buffer umad[1] = { { .words = { 0 } } };

	set_address(umad, &madw->mad_addr);
	memcpy(umad_get_mad(umad), osm_madw_get_mad_ptr(madw), MAD_BLOCK_SIZE);
	if (!add_pending(osm->p_vendor, madw)) {
		osm_mad_pool_put(&osm->mad_pool, madw);
		tg_outbox_failed(reports->outbox, report->tid, tg_now());
	} else if (has_port(reports)) {
		/* One that does not leave becomes overdue. */
		cl_atomic_inc(&osm->stats.sa_mads_sent);
		umad_send(reports->port, reports->agent, umad, MAD_BLOCK_SIZE, each_try, retries);
	}
}

static osm_madw_t *build(struct tg_reports *reports, const osm_infr_t *subscription,
			 const struct tg_notice *notice, const struct tg_report *report)
{
	osm_madw_t *madw = osm_mad_pool_get(&reports->osm->mad_pool, subscription->h_bind,
					    MAD_BLOCK_SIZE, &subscription->report_addr);

	if (!madw)
		return NULL;
	madw->resp_expected = TRUE;
	madw->fail_msg = reports->failure_id;
	ib_mad_init_new(osm_madw_get_mad_ptr(madw), IB_MCLASS_SUBN_ADM, SA_CLASS_VERSION,
			IB_MAD_METHOD_REPORT, cl_hton64(report->tid), IB_MAD_ATTR_NOTICE, 0);
	tg_notice_build(osm_madw_get_sa_mad_ptr(madw)->data, notice);
	return madw;
}

/* With the subnet lock. */
static struct tg_port port_at(osm_subn_t *subnet, uint16_t lid)
{
	const osm_port_t *found = osm_get_port_by_lid_ho(subnet, lid);
	struct tg_port port = { 0 };

	if (found)
		tg_physp_describe(found->p_physp, &port);
	return port;
}

/* Told once for each subscriber. */
static void note_no_pkey(struct tg_reports *reports, const struct tg_report *report,
			 const struct tg_notice *notice, bool forfeit)
{
	struct tg_subscriber *subscriber = tg_roster_find(&reports->outbox->roster, report->to);
	struct tg_port to, from;

	if (!subscriber || (subscriber->no_pkey++ && !forfeit))
		return;
	cl_plock_acquire(&reports->osm->lock);
	to = port_at(&reports->osm->subn, report->to.lid);
	from = port_at(&reports->osm->subn, notice->issuer_lid);
	cl_plock_release(&reports->osm->lock);
	tg_core_say(reports->core, TG_EVENT_SUBSCRIBER,
		    "no P_Key is shared by \"%s\" (LID %u) and \"%s\" (LID %u), so the first %s",
		    to.name, report->to.lid, from.name, notice->issuer_lid,
		    forfeit ? "loses its subscription to those LIDs" :
			      "gets no Reports about the second; check the partitions");
}

static void send_report(struct tg_reports *reports, const struct tg_report *report)
{
	osm_opensm_t *osm = reports->osm;
	const osm_infr_t *subscription;
	struct tg_notice notice;
	osm_madw_t *madw = NULL;
	enum tg_access access;

	/* Checked now and not when it was queued: subscriptions and partitions change. */
	cl_plock_acquire(&osm->lock);
	notice = tg_osm_notice(&osm->subn, &report->source, report->item.kind);
	access = tg_subscriptions_check(&osm->subn, report->to, &notice, &subscription);
	if (access == TG_ACCESS_GRANTED && !osm_exit_flag)
		madw = build(reports, subscription, &notice, report);
	cl_plock_release(&osm->lock);

	if (madw) {
		tg_core_report_sent(reports->core, report);
		transmit(reports, madw, report);
	} else {
		tg_outbox_withdraw(reports->outbox, report->tid);
	}
	if (access == TG_ACCESS_FORFEIT && tg_core_is_observing(reports->core))
		access = TG_ACCESS_NO_PKEY;
	if (access == TG_ACCESS_NO_PKEY || access == TG_ACCESS_FORFEIT)
		note_no_pkey(reports, report, &notice, access == TG_ACCESS_FORFEIT);
	if (access == TG_ACCESS_FORFEIT)
		tg_subscriptions_forfeit(osm, report->to, &notice);
}

static void collect_failures(struct tg_reports *reports, tg_time now)
{
	TG_LOCK_SCOPE(&reports->failures.lock);

	for (unsigned int i = 0; i < reports->failures.count; i++)
		tg_outbox_failed(reports->outbox, reports->failures.tids[i], now);
	reports->failures.count = 0;
}

/* Marks what our port has an answer for, by its TID. Time-outs are judged by the outbox. */
static void read_answers(const struct tg_reports *reports, uint32_t answered[TG_FLIGHT_RECORDS])
{
	union tg_umad_buffer umad[1];
	int length = MAD_BLOCK_SIZE;

	while (reports->port_state == PORT_OPEN &&
	       umad_recv(reports->port, umad, &length, 0) >= 0) {
		const uint32_t tid = tid_of(((const ib_mad_t *)umad_get_mad(umad))->trans_id);

		if (!umad_status(umad))
			answered[tid % TG_FLIGHT_RECORDS] = tid;
		length = MAD_BLOCK_SIZE;
	}
}

/* Takes the answered and the overdue out of OpenSM's table, and tells the outbox what is left. */
static void collect_answers(struct tg_reports *reports, tg_time now)
{
	struct tg_vendor_tail *vendor = tg_vendor_tail(reports->osm->p_vendor);
	uint32_t answered[TG_FLIGHT_RECORDS] = { 0 }, pending[TG_FLIGHT_RECORDS];
	osm_madw_t *ended[TG_FLIGHT_RECORDS];
	size_t ended_count = 0, pending_count = 0;

	read_answers(reports, answered);
	pthread_mutex_lock(&vendor->match_tbl_mutex);
	for (int i = 0; i < vendor->mtbl.max && ended_count + pending_count < TG_FLIGHT_RECORDS;
	     i++) {
		umad_match_t *entry = &vendor->mtbl.tbl[i];
		const uint32_t tid = tid_of(entry->tid);

		if (entry->mgmt_class != IB_MCLASS_SUBN_ADM || !tg_outbox_owns(tid))
			continue;
		if (answered[tid % TG_FLIGHT_RECORDS] == tid ||
		    tg_outbox_is_overdue(reports->outbox, tid, now)) {
			ended[ended_count++] = entry->v;
			entry->tid = 0;
			entry->mgmt_class = 0;
		} else {
			pending[pending_count++] = tid;
		}
	}
	pthread_mutex_unlock(&vendor->match_tbl_mutex);

	for (size_t i = 0; i < ended_count; i++) {
		const uint32_t tid = tid_of(osm_madw_get_mad_ptr(ended[i])->trans_id);

		if (answered[tid % TG_FLIGHT_RECORDS] != tid)
			tg_outbox_failed(reports->outbox, tid, now);
		osm_mad_pool_put(&reports->osm->mad_pool, ended[i]);
	}
	tg_outbox_settle(reports->outbox, pending, pending_count, now);
}

static void drop_the_lost(struct tg_reports *reports)
{
	struct tg_address address;

	while (tg_outbox_take_lost(reports->outbox, &address)) {
		char time[TG_DURATION_SIZE];
		struct tg_port port;

		cl_plock_excl_acquire(&reports->osm->lock);
		port = port_at(&reports->osm->subn, address.lid);
		tg_subscriptions_remove(&reports->osm->subn, address);
		tg_subscriptions_enrol(&reports->osm->subn, reports->outbox);
		cl_plock_release(&reports->osm->lock);
		tg_core_say(
			reports->core, TG_EVENT_SUBSCRIBER,
			"\"%s\" (LID %u, QP %u) has answered no Report for %s, and is unsubscribed",
			port.name, address.lid, address.qpn,
			tg_format_duration(reports->outbox->limits.silence, time));
	}
}

static void prune(struct tg_reports *reports, tg_time now)
{
	if (!reports->outbox->roster.count || tg_since(now, reports->pruned_at) < PRUNE_GAP)
		return;
	reports->pruned_at = now;
	cl_plock_acquire(&reports->osm->lock);
	tg_subscriptions_enrol(&reports->osm->subn, reports->outbox);
	cl_plock_release(&reports->osm->lock);
}

tg_time tg_reports_run(void *plugin)
{
	struct tg_reports *reports = ((struct tg_plugin *)plugin)->reports;
	struct tg_outbox *outbox = reports->outbox;
	struct tg_report report;
	tg_time deadline;
	TG_LOCK_SCOPE(&reports->lock);

	prune(reports, tg_now());
	collect_failures(reports, tg_now());
	if (outbox->in_flight)
		collect_answers(reports, tg_now());
	drop_the_lost(reports);
	for (int i = 0; i < SENDS_PER_TURN && tg_outbox_next(outbox, tg_now(), &report); i++)
		send_report(reports, &report);
	deadline = tg_outbox_deadline(outbox, tg_now());
	return deadline;
}
