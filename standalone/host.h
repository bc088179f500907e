/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The core's host in a process of our own, beside any SM. It has no forwarding table to write. One
 * thread calls all of these, and takes the worker's turns.
 */
#ifndef STANDALONE_HOST_H
#define STANDALONE_HOST_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#include "core/host.h"
#include "fabric/subnet.h"
#include "standalone/keys.h"

/* A local port. `send` is NULL if there is none. */
struct tg_transport {
	void *context;
	bool (*send)(void *context, const uint8_t mad[TG_MAD_SIZE], uint16_t lid);
	uint32_t (*next_tid)(void *context);
	bool simulated;
};

/* Set the first four, and leave the rest zero. */
struct tg_standalone {
	struct tg_transport transport;
	const struct tg_keys *keys;
	bool may_set; /* otherwise no Set leaves, whoever asks */
	FILE *log; /* or NULL */

	struct tg_core *core;
	pthread_rwlock_t lock; /* of the subnet, which the services read too */
	struct tg_subnet *subnet;
	atomic_bool cut_off;
	tg_time discovery_begun;
	bool discovery_wanted; /* by the core */
};

/* `terms` lacks only the operations and their time-outs. False without memory. */
bool tg_standalone_open(struct tg_standalone *host, struct tg_host terms);
void tg_standalone_close(struct tg_standalone *host);

/* Each discovery begins with the first, and ends with one of the others. */
void tg_standalone_begin_discovery(struct tg_standalone *host);
void tg_standalone_fail_discovery(struct tg_standalone *host, const char *why);

/* It takes the subnet over. Returns whether any link is in another state than before. */
bool tg_standalone_end_discovery(struct tg_standalone *host, struct tg_subnet *subnet);

/* The port that has that LID, or NULL. */
const struct tg_subnet_port *tg_standalone_find_lid(const struct tg_standalone *host, uint16_t lid);

#define TG_MAD_TIMEOUT (300 * TG_MSEC) /* of each try */

#endif
