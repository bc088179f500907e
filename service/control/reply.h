/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The answer to one request, made a piece at a time so that no client costs much memory. */
#ifndef SERVICE_CONTROL_REPLY_H
#define SERVICE_CONTROL_REPLY_H

#include <glib.h>

#include "service/control/request.h"
#include "service/backend.h"

struct tg_reply {
	const struct tg_backend *backend;
	struct tg_reading **reading; /* shared by all replies; see tg_control_reload() */
	struct tg_request request;
	uint32_t uid;
	GString *text; /* the piece to be sent */
	bool begun;
	bool ended; /* its last line is in `text` */
	uint32_t cursor; /* among rows */
	uint64_t seen; /* the number of the last event dealt with */
	uint64_t until;
	struct tg_port port, peer; /* whose events are wanted, or what an order is about */
	tg_time open_until; /* of an order that has been given, and whose outcome is awaited */
	char outcome[TG_DETAIL_SIZE];
};

/* Whether tg_reply_continue() has anything to do. It may wait for an event, or an outcome. */
bool tg_reply_is_ready(struct tg_reply *reply);

/* Adds a piece of bounded size to the text. It may be empty. */
void tg_reply_continue(struct tg_reply *reply);

void tg_reply_refuse(struct tg_reply *reply, const char *why);

#endif
