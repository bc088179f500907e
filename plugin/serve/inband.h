/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Runs the in-band server on a thread, and on a libibumad port, of its own: OpenSM's threads, MAD
 * pool and table of pending MADs never see its traffic.
 */
#ifndef PLUGIN_SERVE_INBAND_H
#define PLUGIN_SERVE_INBAND_H

#include "plugin/osm/osm.h"

#include <pthread.h>

#include "service/backend.h"

/* Zeroed at first, but for these two. */
struct tg_inband {
	osm_opensm_t *osm;
	const struct tg_backend *backend;

	pthread_t thread;
	int stop_fd;
	bool running;
	bool tried;
	_Atomic bool stopping;
};

/* For the sweeper, at each sweep: the first shows that OpenSM has its port. Does not block. */
void tg_inband_follow(struct tg_inband *inband);

/* After the sweeper has stopped. */
void tg_inband_stop(struct tg_inband *inband);

#endif
