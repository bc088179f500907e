// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/hooks/binding.h"

#include "plugin/osm/vendor.h"

bool tg_binding_hook(osm_opensm_t *osm, osm_bind_handle_t handle, const void *context,
		     struct tg_callbacks ours, struct tg_callbacks *theirs)
{
	struct tg_binding *binding = handle;

	if (!binding || binding->vendor != osm->p_vendor || binding->context != context ||
	    binding->pool != &osm->mad_pool)
		return false;
	pthread_mutex_lock(&tg_vendor_tail(osm->p_vendor)->cb_mutex);
	*theirs = binding->callbacks;
	binding->callbacks = ours;
	pthread_mutex_unlock(&tg_vendor_tail(osm->p_vendor)->cb_mutex);
	return true;
}
