/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A bind handle of libosmvendor, with the two callbacks by which its MADs come back. */
#ifndef PLUGIN_HOOKS_BINDING_H
#define PLUGIN_HOOKS_BINDING_H

#include <stdbool.h>

#include "plugin/osm/osm.h"

/* How one begins. It is in no header, so it is checked before use. */
struct tg_binding {
	const osm_vendor_t *vendor;
	const void *context;
	const osm_mad_pool_t *pool;
	struct tg_callbacks {
		osm_vend_mad_recv_callback_t receive;
		osm_vend_mad_send_err_callback_t fail;
	} callbacks;
};

/* Puts ours in place of its callbacks, and keeps those in `theirs`. False if it looks different. */
bool tg_binding_hook(osm_opensm_t *osm, osm_bind_handle_t handle, const void *context,
		     struct tg_callbacks ours, struct tg_callbacks *theirs);

#endif
