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
	tg_try_fn *try_take;
	void *context;
	osm_vend_mad_recv_callback_t pass_on;
	osm_vend_mad_send_err_callback_t pass_failure_on;
	struct tg_bell *bell;
	_Atomic tg_time failed_at;
	atomic_bool installed;
} shortcut;

static void receive(osm_madw_t *madw, void *context, osm_madw_t *request)
{
	if (request || !shortcut.try_take(shortcut.context, madw)) {
		shortcut.pass_on(madw, context, request);
		return;
	}
	cl_atomic_inc(&shortcut.osm->stats.qp0_mads_rcvd);
	osm_mad_pool_put(&shortcut.osm->mad_pool, madw);
}

/*
 * Only our own SMPs name that handler for their failure. A Set of a table that fails has OpenSM
 * give up the sweep that is under way. We try ours again ourselves, so they are passed off as Gets.
 */
static void fail(void *context, osm_madw_t *madw)
{
	ib_smp_t *smp = osm_madw_get_smp_ptr(madw);

	if (madw->fail_msg != OSM_MSG_MAD_PORT_INFO) {
		shortcut.failed_at = tg_now();
		tg_bell_ring(shortcut.bell);
	} else if (smp->attr_id != IB_MAD_ATTR_PORT_INFO) {
		smp->method = IB_MAD_METHOD_GET;
	}
	shortcut.pass_failure_on(context, madw);
}

bool tg_shortcut_is_installed(void)
{
	return shortcut.installed;
}

tg_time tg_shortcut_failed_at(void)
{
	return shortcut.failed_at;
}

void tg_shortcut_install(osm_opensm_t *osm, tg_try_fn *try_take, void *context,
			 struct tg_bell *bell)
{
	struct binding *binding = osm->sm.mad_ctrl.h_bind;

	if (shortcut.osm || !binding || binding->vendor != osm->p_vendor ||
	    binding->context != &osm->sm.mad_ctrl || binding->pool != &osm->mad_pool)
		return;
	pthread_mutex_lock(&tg_vendor_tail(osm->p_vendor)->cb_mutex);
	shortcut.osm = osm;
	shortcut.try_take = try_take;
	shortcut.context = context;
	shortcut.pass_on = binding->receive;
	shortcut.pass_failure_on = binding->fail;
	shortcut.bell = bell;
	binding->receive = receive;
	binding->fail = fail;
	shortcut.installed = true;
	pthread_mutex_unlock(&tg_vendor_tail(osm->p_vendor)->cb_mutex);
}
