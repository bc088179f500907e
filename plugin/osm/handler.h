/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Puts a handler of ours before one of OpenSM's dispatcher. */
#ifndef PLUGIN_OSM_HANDLER_H
#define PLUGIN_OSM_HANDLER_H

#include "plugin/osm/osm.h"

struct tg_handler {
	cl_pfn_msgrcv_cb_t receive;
	void *context;
};

/*
 * Returns the one that was there. Only while the plugin is created: no MAD can arrive yet, as
 * OpenSM binds its port later. It is for good: OpenSM frees the registration before it deletes us.
 */
static inline struct tg_handler tg_handler_replace(cl_disp_reg_handle_t handle,
						   cl_pfn_msgrcv_cb_t receive, void *context)
{
	cl_disp_reg_info_t *registration = (cl_disp_reg_info_t *)handle;
	const struct tg_handler before = { registration->pfn_rcv_callback,
					   (void *)registration->context };

	registration->context = context;
	registration->pfn_rcv_callback = receive;
	return before;
}

static inline void tg_handler_call(const struct tg_handler *handler, void *data)
{
	handler->receive(handler->context, data);
}

#endif
