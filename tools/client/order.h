/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What follows the plugin's answer to one order, about one link or switch. */
#ifndef TOOLS_CLIENT_ORDER_H
#define TOOLS_CLIENT_ORDER_H

#include "tools/client/call.h"

/* Waits until `awaited` is no longer pending, and prints the outcome. `last` is the last line. */
bool tg_order_follow(GArray *rows, const json_t *last, enum tg_pending awaited, GError **error);

#endif
