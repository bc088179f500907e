/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Runs the in-band server and the standby's copier, on a thread and a port of their own. */
#ifndef PLUGIN_INBAND_H
#define PLUGIN_INBAND_H

#include "plugin/osm/osm.h"

#include <pthread.h>

#include "service/copies.h"
#include "service/backend.h"

/* Zeroed at first, but for the first two. */
struct tg_inband {
	osm_opensm_t *osm;
	const struct tg_backend *backend;

	pthread_t thread;
	int wake_fd;
	bool running;
	bool tried;
	_Atomic bool accompanied; /* by another SM */
	_Atomic bool stopping;
};

/* For the sweeper, around each discovery: the first shows that OpenSM has its port. Never waits. */
void tg_inband_follow(struct tg_inband *inband);

/* After the sweeper has stopped. */
void tg_inband_stop(struct tg_inband *inband);

#endif
