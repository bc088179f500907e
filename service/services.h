/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The operator's services, which run beside the plugin on threads of their own. One that cannot
 * start, or fails later, publishes why and costs nothing else.
 */
#ifndef SERVICE_SERVICES_H
#define SERVICE_SERVICES_H

#include "service/backend.h"

/* Returns with the state file loaded, unless its disk hangs. The backend must outlast them. */
struct tg_services *tg_services_start(const struct tg_backend *backend);

/* Has the history say that the cables were watched until now. A standby must not call this. */
void tg_services_mark_stop(struct tg_services *services);

/* Writes what is left, but gives up on a disk that hangs. Nobody calls the backend afterwards. */
void tg_services_stop(struct tg_services *services);

bool tg_services_have_socket(const struct tg_services *services);

#endif
