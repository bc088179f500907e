// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/reports.h"

#include <string.h>

#include "plugin/subnet.h"
#include "plugin/subscriptions.h"

#define SA_CLASS_VERSION 2
#define FAILURE_IDS 64 /* dispatcher ids to try; another plugin may have taken some */
#define SENDS_PER_TURN 64
#define PRUNE_GAP (100 * TG_MSEC)

static uint32_t tid_of(ib_net64_t transaction)
{
	return (uint32_t)cl_ntoh64(transaction);
}

static void receive_failure(void *context, void *data)
{
	struct tg_plugin *plugin = context;

	tg_lock(plugin);
	if (plugin->failure_count < TG_FLIGHT_RECORDS)
		plugin->failures[plugin->failure_count++] =
			tid_of(osm_madw_get_mad_ptr(data)->trans_id);
	tg_unlock_and_wake(plugin);
}

bool tg_reports_register(struct tg_plugin *plugin)
{
	for (cl_disp_msgid_t id = OSM_MSG_MAX; id < OSM_MSG_MAX + FAILURE_IDS; id++) {
		plugin->failure_id = id;
		if (cl_disp_register(&plugin->osm->disp, id, receive_failure, plugin))
			return true;
	}
	return false;
}

struct tg_outbox_limits tg_reports_limits(const struct tg_plugin *plugin)
{
	const struct tg_options *options = &plugin->options;
	/* OpenSM crashes when its table of pending MADs overflows, and a site can shrink it. */
	const uint32_t room = (plugin->osm->p_vendor->mtbl.max + 1) / 2;

	return (struct tg_outbox_limits){
		.timeout = options->report_timeout,
		.rate = options->report_rate,
		.window = options->report_window,
		.in_flight = options->max_in_flight < room ? options->max_in_flight : room,
	};
}

void tg_reports_post(struct tg_plugin *plugin, const struct tg_work *work)
{
	osm_opensm_t *osm = plugin->osm;

	for (uint8_t kind = 0; kind < TG_TRAP_KINDS; kind++) {
		const unsigned int copies = work->port.reports[kind];
		struct tg_notice notice;

		if (!copies)
			continue;
		notice = tg_subnet_notice(&osm->subn, &work->port.source, kind);
		tg_outbox_open(plugin->outbox, &work->port.source,
			       (struct tg_item){ work->slot, kind }, copies);
		tg_subscriptions_post(&osm->subn, plugin->outbox, &notice);

		for (unsigned int i = 0; i < copies; i++) {
			ib_mad_notice_attr_t wire;

			tg_notice_build((uint8_t *)&wire, &notice);
			osm_opensm_report_event(osm, OSM_EVENT_ID_TRAP, &wire);
		}
	}
}

static osm_madw_t *build(struct tg_plugin *plugin, const osm_infr_t *subscription,
			 const struct tg_notice *notice, uint32_t tid)
{
	osm_madw_t *madw = osm_mad_pool_get(&plugin->osm->mad_pool, subscription->h_bind,
					    MAD_BLOCK_SIZE, &subscription->report_addr);

	if (!madw)
		return NULL;
	madw->resp_expected = TRUE;
	madw->fail_msg = plugin->failure_id;
	/*
	 * The kernel resends once within our own time-out. We give up before it does, because
	 * OpenSM logs a whole MAD for each request that fails in its hands.
	 */
	madw->timeout = plugin->outbox->limits.timeout / 2 / TG_MSEC;
	ib_mad_init_new(osm_madw_get_mad_ptr(madw), IB_MCLASS_SUBN_ADM, SA_CLASS_VERSION,
			IB_MAD_METHOD_REPORT, cl_hton64(tid), IB_MAD_ATTR_NOTICE, 0);
	tg_notice_build(osm_madw_get_sa_mad_ptr(madw)->data, notice);
	return madw;
}

static void send_report(struct tg_plugin *plugin, const struct tg_report *report)
{
	osm_opensm_t *osm = plugin->osm;
	const osm_infr_t *subscription;
	struct tg_notice notice;
	osm_madw_t *madw = NULL;
	enum tg_access access;

	/* Checked now and not when it was queued: subscriptions and partitions change. */
	cl_plock_acquire(&osm->lock);
	notice = tg_subnet_notice(&osm->subn, &report->source, report->item.kind);
	access = tg_subscriptions_check(&osm->subn, report->to, &notice, &subscription);
	if (access == TG_ACCESS_GRANTED && !osm_exit_flag)
		madw = build(plugin, subscription, &notice, report->tid);
	cl_plock_release(&osm->lock);

	if (madw)
		osm_sa_send(&osm->sa, madw, TRUE);
	else
		tg_outbox_withdraw(plugin->outbox, report->tid);
	if (access == TG_ACCESS_FORFEIT)
		tg_subscriptions_forfeit(osm, report->to, &notice);
}

static void collect_failures(struct tg_plugin *plugin, tg_time now)
{
	uint32_t failures[TG_FLIGHT_RECORDS];
	unsigned int count;

	tg_lock(plugin);
	count = plugin->failure_count;
	memcpy(failures, plugin->failures, count * sizeof(*failures));
	plugin->failure_count = 0;
	tg_unlock(plugin);

	for (unsigned int i = 0; i < count; i++)
		tg_outbox_failed(plugin->outbox, failures[i], now);
}

/* A Report stays in OpenSM's table of pending MADs until it is answered. We take out the overdue.
 */
static void collect_answers(struct tg_plugin *plugin, tg_time now)
{
	osm_vendor_t *vendor = plugin->osm->p_vendor;
	osm_madw_t *overdue[TG_FLIGHT_RECORDS];
	uint32_t pending[TG_FLIGHT_RECORDS];
	size_t overdue_count = 0, pending_count = 0;

	pthread_mutex_lock(&vendor->match_tbl_mutex);
	for (int i = 0; i < vendor->mtbl.max && overdue_count + pending_count < TG_FLIGHT_RECORDS;
	     i++) {
		umad_match_t *entry = &vendor->mtbl.tbl[i];

		if (entry->mgmt_class != IB_MCLASS_SUBN_ADM || !tg_outbox_owns(tid_of(entry->tid)))
			continue;
		if (tg_outbox_is_overdue(plugin->outbox, tid_of(entry->tid), now)) {
			overdue[overdue_count++] = entry->v;
			entry->tid = 0;
			entry->mgmt_class = 0;
		} else {
			pending[pending_count++] = tid_of(entry->tid);
		}
	}
	pthread_mutex_unlock(&vendor->match_tbl_mutex);

	for (size_t i = 0; i < overdue_count; i++) {
		tg_outbox_failed(plugin->outbox, tid_of(osm_madw_get_mad_ptr(overdue[i])->trans_id),
				 now);
		osm_mad_pool_put(&plugin->osm->mad_pool, overdue[i]);
	}
	tg_outbox_settle(plugin->outbox, pending, pending_count, now);
}

static void prune(struct tg_plugin *plugin, tg_time now)
{
	if (!plugin->outbox->roster.count || tg_since(now, plugin->pruned_at) < PRUNE_GAP)
		return;
	plugin->pruned_at = now;
	cl_plock_acquire(&plugin->osm->lock);
	tg_subscriptions_enrol(&plugin->osm->subn, plugin->outbox);
	cl_plock_release(&plugin->osm->lock);
}

tg_time tg_reports_run(struct tg_plugin *plugin)
{
	struct tg_report report;

	prune(plugin, tg_now());
	collect_failures(plugin, tg_now());
	if (plugin->outbox->in_flight)
		collect_answers(plugin, tg_now());
	for (int i = 0; i < SENDS_PER_TURN && tg_outbox_next(plugin->outbox, tg_now(), &report);
	     i++)
		send_report(plugin, &report);
	return tg_outbox_deadline(plugin->outbox, tg_now());
}
