/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Node names by port GUID: from the node name map, or else from the SA, without ever waiting. */
#ifndef TOOLS_LISTEN_NAMES_H
#define TOOLS_LISTEN_NAMES_H

#include "tools/mad/local.h"

/* Set the first two, and leave the rest zero. It must last until the port is closed. */
struct tg_names {
	struct tg_local *port;
	uint64_t sa_key;
	tg_time last_answer; /* of the SA to a look-up, on the monotonic clock */
	GHashTable *entries;
	unsigned int lookups;
};

/*
 * Starts a look-up if one is needed, and returns false while its answer is still to come. `*name`
 * is the best so far, or NULL, and lasts until the next call or wait.
 */
bool tg_names_get(struct tg_names *names, uint64_t guid, const char **name);

#endif
