/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Keeps a session's picture of the fabric up to date, by discoveries and by trap 128. */
#ifndef TOOLS_SCAN_WATCH_H
#define TOOLS_SCAN_WATCH_H

#include "tools/scan/session.h"

/* Until a stop is requested, or the port is gone. The session has a port, and is started. */
void tg_watch_run(struct tg_session *session);

#endif
