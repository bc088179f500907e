/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The answer to one request, made a piece at a time so that no client costs much memory. */
#ifndef SERVICE_CONTROL_REPLY_H
#define SERVICE_CONTROL_REPLY_H

#include "service/control/lines.h"

/* Whether tg_reply_continue() has anything to do. It may wait for an event, or an outcome. */
bool tg_reply_is_ready(struct tg_reply *reply);

/* Adds a piece of bounded size to the text. It may be empty. */
void tg_reply_continue(struct tg_reply *reply);

void tg_reply_clear(struct tg_reply *reply);

#endif
