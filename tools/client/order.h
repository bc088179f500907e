/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What disable, drain, release and mute share. */
#ifndef TOOLS_CLIENT_ORDER_H
#define TOOLS_CLIENT_ORDER_H

#include "tools/client/call.h"

/* --note and --json. */
extern const struct tg_option_group tg_order_options;

/* A request about the port, with the note. Does not return after a mistake in either. */
json_t *tg_order_new(const char *command, const char *port);

/* Steals the request, waits until `awaited` is no longer pending, and returns the exit code. */
int tg_order_send(json_t *request, enum tg_pending awaited);

#endif
