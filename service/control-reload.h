/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Rereads our options from opensm.conf: all of them, or after a mistake none. */
#ifndef SERVICE_CONTROL_RELOAD_H
#define SERVICE_CONTROL_RELOAD_H

#include <jansson.h>

#include "service/backend.h"

/* Publishes the outcome, and returns the last line of the reply. */
json_t *tg_control_reload(const struct tg_backend *backend, uint32_t uid);

#endif
