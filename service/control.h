/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The server behind the command's socket: one thread, which waits for no client. */
#ifndef SERVICE_CONTROL_H
#define SERVICE_CONTROL_H

#include "service/services.h"

/* Publishes why it failed, and returns NULL. The others all take NULL too. */
struct tg_control *tg_control_start(struct tg_services *services, const struct tg_options *options);

/* Says that the history has a new event. For any thread, until tg_control_free(). */
void tg_control_notify(struct tg_control *control);

void tg_control_stop(struct tg_control *control);
void tg_control_free(struct tg_control *control);

#endif
