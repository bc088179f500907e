// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/osm/shortcut.h"

/* How a bind handle of libosmvendor begins. It is in no header, so it is checked before use. */
struct binding {
	const osm_vendor_t *vendor;
	const void *context;
	const osm_mad_pool_t *pool;
	osm_vend_mad_recv_callback_t receive;
};

/* Static, because the callback's context is shared with another callback. */
static struct {
	osm_opensm_t *osm;
	tg_try_fn *try_take;
	void *context;
	osm_vend_mad_recv_callback_t pass_on;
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

void tg_shortcut_install(osm_opensm_t *osm, tg_try_fn *try_take, void *context)
{
	struct binding *binding = osm->sm.mad_ctrl.h_bind;

	if (shortcut.osm || !binding || binding->vendor != osm->p_vendor ||
	    binding->context != &osm->sm.mad_ctrl || binding->pool != &osm->mad_pool)
		return;
	pthread_mutex_lock(&osm->p_vendor->cb_mutex);
	shortcut.osm = osm;
	shortcut.try_take = try_take;
	shortcut.context = context;
	shortcut.pass_on = binding->receive;
	binding->receive = receive;
	pthread_mutex_unlock(&osm->p_vendor->cb_mutex);
}
