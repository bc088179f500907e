/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The core in this process, with the local port by which it reaches the fabric. It has no thread:
 * it works while we wait.
 */
#ifndef TOOLS_SCAN_SESSION_H
#define TOOLS_SCAN_SESSION_H

#include "standalone/discovery.h"
#include "standalone/host.h"
#include "tools/mad/open.h"

/* Zeroed at first. */
struct tg_session {
	struct tg_local port;
	bool has_port;
	struct tg_keys keys;
	struct tg_standalone host;
	const struct tg_backend *backend;
	struct tg_discovery_job job;
	tg_time due; /* the worker's next turn */
};

/* Opens the port that -C and -P choose, and loads the keys. It exits if it cannot. */
void tg_session_open_port(struct tg_session *session);

/* Makes the core, with a port or without. */
void tg_session_start(struct tg_session *session, struct tg_host terms);
void tg_session_end(struct tg_session *session);

/* Does what is due. The second first waits for a MAD, for that long at most. */
void tg_session_work(struct tg_session *session);
void tg_session_wait(struct tg_session *session, tg_time span);

/* Whether the core has nothing to do now, and awaits no answer. */
bool tg_session_is_idle(struct tg_session *session);

/* Returns why it could not begin, or NULL. */
const char *tg_session_begin_discovery(struct tg_session *session);

/* As tg_discovery_has_ended(), with the names of the node name map. */
bool tg_session_has_discovered(struct tg_session *session, struct tg_subnet **subnet,
			       const char **failure);

#endif
