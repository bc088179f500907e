/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Shows what one order has done to a link or a switch, or what it would do. */
#ifndef TOOLS_ORDER_ORDER_H
#define TOOLS_ORDER_ORDER_H

#include "tools/client/call.h"

/* Waits until `awaited` is no longer pending, and prints the outcome. `last` is the last line. */
bool tg_order_follow(GArray *rows, const json_t *last, enum tg_pending awaited, GError **error);

/* Steals the order, and prints its preview. Fails if it would be refused. */
bool tg_preview_send(json_t *request, GError **error);

#endif
