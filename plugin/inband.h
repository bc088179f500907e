/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Runs the in-band server on a thread, and on a libibumad port, of its own: OpenSM's threads, MAD
 * pool and table of pending MADs never see its traffic.
 */
#ifndef PLUGIN_INBAND_H
#define PLUGIN_INBAND_H

#include <pthread.h>
#include <stdbool.h>

struct tg_plugin;

struct tg_inband {
	pthread_t thread;
	int stop_fd;
	bool running;
	bool tried;
	_Atomic bool stopping;
};

/* For the sweeper, at each sweep: the first shows that OpenSM has its port. Does not block. */
void tg_inband_follow(struct tg_plugin *plugin);

/* After the sweeper and the services have stopped. */
void tg_inband_stop(struct tg_plugin *plugin);

#endif
