/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Runs a discovery in a process of its own. libibnetdisc blocks, may exit, and gives up at any MAD
 * that is not its own.
 */
#ifndef STANDALONE_DISCOVERY_H
#define STANDALONE_DISCOVERY_H

#include <sys/types.h>

#include "standalone/discover.h"
#include "trap/time.h"

#define TG_DISCOVER_COMMAND "--discover-for-parent" /* the program's only argument */

/* Zeroed while none runs. */
struct tg_discovery_job {
	pid_t pid;
	FILE *result;
	tg_time begun;
};

/* Returns why it failed, or NULL. */
const char *tg_discovery_start(struct tg_discovery_job *job,
			       const struct tg_discover_request *request);

/* It does not wait. Once it is true, there is either a subnet, or else why the fabric is out of
 * reach. */
bool tg_discovery_has_ended(struct tg_discovery_job *job, struct tg_subnet **subnet,
			    const char **failure);

void tg_discovery_cancel(struct tg_discovery_job *job);

#endif
