/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the plugin holds. It is the context of the core's operations, and of our hooks. */
#ifndef PLUGIN_STATE_H
#define PLUGIN_STATE_H

#include <stdatomic.h>

#include "core/host.h"
#include "plugin/osm/handler.h"

struct tg_plugin {
	osm_opensm_t *osm;
	struct tg_core *core;
	struct tg_reports *reports;
	/* OpenSM's own handlers, which ours stand before. */
	struct tg_handler traps;
	struct tg_handler port_info;
	atomic_bool port_hooked; /* until then, no SMP of ours is sent */
	atomic_bool perfmgr_hooked; /* likewise, no query of counters */
	_Atomic uint16_t pkey_index; /* of the default partition, at the SM's port */
	const struct osm_routing_engine *engine; /* that is routing now, or NULL */
	struct {
		bool tried;
		osm_bind_handle_t handle; /* or NULL */
	} vendor_class;
};

extern const struct tg_sm_ops tg_opensm_ops;

static inline osm_subn_t *tg_osm_subnet(void *plugin)
{
	return &((struct tg_plugin *)plugin)->osm->subn;
}

/* Of a MAD that is no SMP. */
static inline osm_mad_addr_t tg_plugin_address(const struct tg_plugin *plugin,
					       const struct tg_mad *mad)
{
	return (osm_mad_addr_t){ cl_hton16(mad->lid),
				 .addr_type.gsi = { .remote_qp = CL_HTON32(1),
						    .remote_qkey = IB_QP1_WELL_KNOWN_Q_KEY,
						    .pkey_ix = plugin->pkey_index,
						    .service_level = mad->sl } };
}

#endif
