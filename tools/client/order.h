/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* One order about one link or switch. */
#ifndef TOOLS_CLIENT_ORDER_H
#define TOOLS_CLIENT_ORDER_H

#include "tools/client/call.h"

/* Steals the request, waits until `awaited` is no longer pending, and prints the outcome. */
bool tg_order_send(json_t *request, enum tg_pending awaited, GError **error);

#endif
