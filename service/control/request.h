/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What a client of the socket asks for: one line of JSON. No I/O. */
#ifndef SERVICE_CONTROL_REQUEST_H
#define SERVICE_CONTROL_REQUEST_H

#include <glib.h>

#include "cable/cable.h"
#include "config/port-spec.h"

#define TG_REQUEST_SIZE 65536 /* with its newline */
#define TG_MOST_LISTED_PORTS 2048 /* by their GUIDs, they fit in that size */
#define TG_MUTE_MOST_DAYS 365

enum tg_command {
	TG_COMMAND_STATUS,
	TG_COMMAND_PORTS,
	TG_COMMAND_PORT,
	TG_COMMAND_SUBSCRIBERS,
	TG_COMMAND_EVENTS,
	TG_COMMAND_DISABLE,
	TG_COMMAND_RELEASE,
	TG_COMMAND_MUTE,
	TG_COMMAND_RELOAD,
	TG_COMMAND_DRAIN,
	TG_COMMAND_PREVIEW, /* not a key of an order, which an older plugin would carry out */
	TG_COMMAND_HISTORY,
	TG_COMMAND_FIND,
	TG_COMMANDS,
};

struct tg_request {
	enum tg_command command;
	bool has_port;
	struct tg_port_spec port;
	GArray *ports; /* of struct tg_port_spec, if an order has a list in place of `port` */
	tg_time since; /* since 1970 */
	bool follow;
	tg_time duration;
	bool forget;
	bool force;
	enum tg_command previewed; /* disable or drain */
	char note[TG_NOTE_MOST + 1]; /* safe to print */
};

/* Takes any bytes. Returns NULL, or a constant text that says what is wrong. */
const char *tg_request_parse(struct tg_request *request, const char *text, size_t length);

/* Also after a mistake. */
void tg_request_clear(struct tg_request *request);

#endif
