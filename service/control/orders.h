/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The replies to orders, and to their previews. */
#ifndef SERVICE_CONTROL_ORDERS_H
#define SERVICE_CONTROL_ORDERS_H

#include "service/control/lines.h"

void tg_reply_preview(struct tg_reply *reply);

/* The next step of an order, or of a list of them. With `open_until` set, an outcome is awaited. */
void tg_reply_orders(struct tg_reply *reply);
bool tg_reply_has_outcome(struct tg_reply *reply);

/* For a member of `given`. */
void tg_given_free(void *given);

#endif
