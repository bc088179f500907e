/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The server behind the command's socket: one thread, which waits for no client. */
#ifndef SERVICE_CONTROL_SERVER_H
#define SERVICE_CONTROL_SERVER_H

#include "service/output/history.h"
#include "service/store/store.h"

/* Publishes why it failed, and returns NULL. */
struct tg_control *tg_control_start(const struct tg_backend *backend,
				    const struct tg_options *options, struct tg_history *history,
				    struct tg_store *store);

/* Takes NULL too. */
void tg_control_stop(struct tg_control *control);

#endif
