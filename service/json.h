/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The JSON forms that the socket, the journal and the command share. Keys are never removed. */
#ifndef SERVICE_JSON_H
#define SERVICE_JSON_H

#include <jansson.h>

#include "service/backend.h"

#define TG_JSON_VERSION 1

/* Any bytes; those that are not UTF-8 become U+FFFD. NULL becomes null. */
json_t *tg_json_text(const char *text);

/* 0x and 16 lowercase digits. */
json_t *tg_json_guid(uint64_t guid);

/* RFC 3339 in UTC, to the millisecond, from microseconds since 1970. */
json_t *tg_json_time(int64_t microseconds);

json_t *tg_json_options(const struct tg_options *options);
json_t *tg_json_status(const struct tg_status *status);
json_t *tg_json_row(const struct tg_row *row);
json_t *tg_json_subscriber(const struct tg_subscriber_row *row);
json_t *tg_json_event(const struct tg_event *event);

const char *tg_shown_name(enum tg_shown state);
const char *tg_fate_name(enum tg_fate fate);

#endif
