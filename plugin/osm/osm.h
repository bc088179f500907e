/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* OpenSM's headers, in the one order that is safe. */
#ifndef PLUGIN_OSM_OSM_H
#define PLUGIN_OSM_OSM_H

/* With this set, the headers look for the config.h of their own source tree. */
#undef HAVE_CONFIG_H

/* Without this first, osm_opensm_t silently has another layout than in the binary. */
#include <opensm/osm_config.h>

#include <complib/cl_nodenamemap.h>
#include <opensm/osm_db_pack.h>
#include <opensm/osm_event_plugin.h>
#include <opensm/osm_inform.h>
#include <opensm/osm_mcast_mgr.h>
#include <opensm/osm_msgdef.h>
#include <opensm/osm_multicast.h>
#include <opensm/osm_node.h>
#include <opensm/osm_opensm.h>
#include <opensm/osm_port.h>
#include <opensm/osm_ucast_cache.h>
#include <opensm/osm_version.h>
#include <vendor/osm_vendor_api.h>

/* OpenSM exports its handler of traps, and declares it in no header. */
void osm_trap_rcv_process(void *context, void *data);

#endif
