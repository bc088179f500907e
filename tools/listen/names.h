/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Node names by port GUID: from the node name map, or else from the SA, without ever waiting. */
#ifndef TOOLS_LISTEN_NAMES_H
#define TOOLS_LISTEN_NAMES_H

#include "tools/mad/local.h"

struct tg_names;

/* With no `map_file`, that of infiniband-diags is read if it exists. Says why if it fails. */
struct tg_names *tg_names_new(struct tg_local *port, const char *map_file, uint64_t sa_key);

/* Only once the port is closed, since look-ups may be under way. */
void tg_names_free(struct tg_names *names);

/* Starts a look-up, unless the name is known or too many are under way. */
void tg_names_prefetch(struct tg_names *names, uint64_t guid);

/*
 * False while the answer is still to come. `*name` is the best so far, or NULL, and lasts until the
 * next call or wait.
 */
bool tg_names_get(struct tg_names *names, uint64_t guid, const char **name);

/* When the SA last answered a look-up, on the monotonic clock; 0 if it never has. */
tg_time tg_names_last_answer(const struct tg_names *names);

#endif
