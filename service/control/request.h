/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What a client of the socket asks for: one line of JSON. No I/O. */
#ifndef SERVICE_CONTROL_REQUEST_H
#define SERVICE_CONTROL_REQUEST_H

#include <glib.h>

#include "cable/record.h"
#include "config/port-spec.h"

#define TG_REQUEST_SIZE 65536 /* with its newline */
#define TG_MOST_LISTED_PORTS 2048 /* by their GUIDs, they fit in that size */
#define TG_MOST_BLOCKS 256 /* of a forwarding table, in one request */
#define TG_MUTE_MOST_DAYS 365
#define TG_CHECK_MOST_DAYS 7

/* Each has its name, whether it needs a port, and its step in service/control/reply.c. */
/* clang-format off */
#define TG_COMMAND_TABLE(ROW) \
	ROW(STATUS, "status", false, tell_status) \
	ROW(PORTS, "ports", false, tell_ports) \
	ROW(PORT, "port", true, tell_port) \
	ROW(FIND, "find", true, tell_matches) \
	ROW(CABLING, "cabling", false, tg_reply_cabling) \
	ROW(TABLES, "tables", false, tg_reply_tables) \
	ROW(SUBSCRIBERS, "subscribers", false, tell_subscribers) \
	ROW(EVENTS, "events", false, tell_events) \
	ROW(HISTORY, "history", false, tell_history) \
	ROW(RELOAD, "reload", false, reload) \
	ROW(PREVIEW, "preview", true, tg_reply_preview) \
	ROW(DISABLE, "disable", true, tg_reply_orders) /* this and the rest are orders */ \
	ROW(DRAIN, "drain", true, tg_reply_orders) \
	ROW(RELEASE, "release", true, tg_reply_orders) \
	ROW(MUTE, "mute", true, tg_reply_orders) \
	ROW(ACCEPT, "accept", true, tg_reply_orders)

#define TG_COMMAND_ID(id, ...) TG_COMMAND_##id,
enum tg_command { TG_COMMAND_TABLE(TG_COMMAND_ID) TG_COMMANDS };
/* clang-format on */

struct tg_request {
	enum tg_command command;
	bool has_port;
	struct tg_port_spec port;
	GArray *ports; /* of struct tg_port_spec, if it has a list in place of `port` */
	tg_time since; /* since 1970 */
	bool follow;
	bool inactive, unread;
	uint16_t blocks[TG_MOST_BLOCKS];
	unsigned int block_count;
	tg_time duration; /* of a mute, or of a release's check */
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
