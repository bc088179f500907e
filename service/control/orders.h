/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The replies to orders, and to their previews. */
#ifndef SERVICE_CONTROL_ORDERS_H
#define SERVICE_CONTROL_ORDERS_H

#include "service/control/lines.h"

void tg_reply_preview(struct tg_reply *reply);

/* Refuses it, or sets `open_until`. The outcome is then to be told once there is one. */
void tg_reply_give_order(struct tg_reply *reply);
bool tg_reply_has_outcome(struct tg_reply *reply);
void tg_reply_tell_outcome(struct tg_reply *reply);

#endif
