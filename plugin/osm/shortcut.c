// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/osm/shortcut.h"

#include <stdatomic.h>

#include "plugin/osm/vendor.h"
#include "service/clock.h"

/* How a bind handle of libosmvendor begins. It is in no header, so it is checked before use. */
struct binding {
	const osm_vendor_t *vendor;
	const void *context;
	const osm_mad_pool_t *pool;
	osm_vend_mad_recv_callback_t receive;
	osm_vend_mad_send_err_callback_t fail;
};

/* Static, because the callback's context is shared with another callback. */
static struct {
	osm_opensm_t *osm;
	struct tg_shortcut to;
	osm_vend_mad_recv_callback_t pass_on;
	osm_vend_mad_send_err_callback_t pass_failure_on;
	_Atomic tg_time failed_at;
} shortcut;

/* OpenSM counts down whatever it is handed. An SMP that has ended keeps no sweep waiting. */
static void count_as_outstanding(void)
{
	osm_stats_inc_qp0_outstanding(&shortcut.osm->stats);
	cl_atomic_inc(&shortcut.osm->stats.qp0_mads_outstanding_on_wire);
}

/*
 * OpenSM logs the failure. It would give up its sweep for a Set, and we try ours again ourselves,
 * so it is passed off as a Get unless it `may_have_changed_port`.
 */
static void log_failure(void *context, osm_madw_t *request, bool may_have_changed_port)
{
	if (!may_have_changed_port)
		osm_madw_get_smp_ptr(request)->method = IB_MAD_METHOD_GET;
	count_as_outstanding();
	shortcut.pass_failure_on(context, request);
}

static void discard(osm_madw_t *madw)
{
	cl_atomic_inc(&shortcut.osm->stats.qp0_mads_rcvd);
	osm_mad_pool_put(&shortcut.osm->mad_pool, madw);
}

static void receive_answer(osm_madw_t *madw, void *context, osm_madw_t *request)
{
	const ib_smp_t *smp = osm_madw_get_smp_ptr(madw);
	const bool refused = ib_smp_get_status(smp);
	const enum tg_sender_kind sender = tg_wire_complete(
		shortcut.to.wire, osm_madw_get_smp_ptr(request), refused ? NULL : smp);

	if (sender == TG_SENT_BY_OPENSM) {
		shortcut.pass_on(madw, context, request);
	} else if (refused) {
		discard(madw);
		request->status = IB_REMOTE_ERROR;
		log_failure(context, request, false);
	} else if (sender == TG_SENT_FOR_BOTH) {
		count_as_outstanding();
		shortcut.pass_on(madw, context, request);
	} else {
		discard(madw);
		osm_mad_pool_put(&shortcut.osm->mad_pool, request);
	}
}

static void receive(osm_madw_t *madw, void *context, osm_madw_t *request)
{
	if (request)
		receive_answer(madw, context, request);
	else if (shortcut.to.try_take(shortcut.to.context, madw))
		discard(madw);
	else
		shortcut.pass_on(madw, context, request);
}

static void fail(void *context, osm_madw_t *madw)
{
	const enum tg_sender_kind sender =
		tg_wire_complete(shortcut.to.wire, osm_madw_get_smp_ptr(madw), NULL);

	if (sender != TG_SENT_BY_OPENSM) {
		log_failure(context, madw, sender == TG_SENT_FOR_BOTH);
		return;
	}
	shortcut.failed_at = tg_now();
	tg_wakeup_signal(shortcut.to.wakeup);
	shortcut.pass_failure_on(context, madw);
}

tg_time tg_shortcut_failed_at(void)
{
	return shortcut.failed_at;
}

bool tg_shortcut_install(osm_opensm_t *osm, const struct tg_shortcut *to)
{
	struct binding *binding = osm->sm.mad_ctrl.h_bind;

	if (!binding || binding->vendor != osm->p_vendor || binding->context != &osm->sm.mad_ctrl ||
	    binding->pool != &osm->mad_pool)
		return false;
	pthread_mutex_lock(&tg_vendor_tail(osm->p_vendor)->cb_mutex);
	shortcut.osm = osm;
	shortcut.to = *to;
	shortcut.pass_on = binding->receive;
	shortcut.pass_failure_on = binding->fail;
	binding->receive = receive;
	binding->fail = fail;
	pthread_mutex_unlock(&tg_vendor_tail(osm->p_vendor)->cb_mutex);
	tg_wire_open(to->wire);
	return true;
}
