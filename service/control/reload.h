/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Rereads our options from opensm.conf: all of them, or after a mistake none. */
#ifndef SERVICE_CONTROL_RELOAD_H
#define SERVICE_CONTROL_RELOAD_H

#include <jansson.h>

#include "service/backend.h"

struct tg_reading;

/*
 * Publishes the outcome, and returns the last line of the reply. `*reading` starts as NULL, and
 * keeps from call to call a read that hangs. Such a read can be abandoned at exit.
 */
json_t *tg_control_reload(const struct tg_backend *backend, uint32_t uid,
			  struct tg_reading **reading);

#endif
