/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The end of osm_vendor_t. It follows an array of UMAD_MAX_DEVICES names, which rdma-core 61 has
 * lengthened, so its place depends on the headers that OpenSM was built with, and not on ours.
 */
#ifndef PLUGIN_OSM_VENDOR_H
#define PLUGIN_OSM_VENDOR_H

#include <stdbool.h>

#include "plugin/osm/osm.h"

struct tg_vendor_tail {
	vendor_match_tbl_t mtbl;
	umad_port_t umad_port;
	pthread_mutex_t cb_mutex;
	pthread_mutex_t match_tbl_mutex;
};

/* Room for libibumad's header, whose size is known only at run time, and one MAD. */
union tg_umad_buffer {
	ib_user_mad_t umad;
	uint64_t words[(sizeof(ib_user_mad_t) + MAD_BLOCK_SIZE) / sizeof(uint64_t)];
};

/* By the size of its allocation, so that nothing outside that is read. NULL for any other size. */
struct tg_vendor_tail *tg_vendor_tail(osm_vendor_t *vendor);

/* Writes nothing to OpenSM's structures. If they are not as expected, it logs why. */
bool tg_layout_check(osm_opensm_t *osm);

#endif
