/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The JSON that the socket, the state file, the journal and the command share. Keys never go. */
#ifndef RECORD_JSON_H
#define RECORD_JSON_H

#include <jansson.h>

#include "cable/order.h"
#include "record/fields.h"
#include "record/status.h"

#define TG_JSON_VERSION 1
#define TG_WHY_SIZE 96

extern const struct tg_field tg_port_fields[], tg_record_fields[], tg_event_fields[];
extern const struct tg_field tg_row_fields[]; /* a record with its panels, which are not stored */
extern const struct tg_field tg_totals_fields[]; /* of uint64_t[TG_TOTALS] */
extern const struct tg_field tg_preview_fields[], tg_subscriber_fields[];
extern const struct tg_field tg_node_fields[], tg_listed_cable_fields[];
extern const struct tg_field tg_table_fields[]; /* of struct tg_port_id */

/* Adds the keys to `object`, and returns it. */
json_t *tg_fields_write(json_t *object, const struct tg_field *fields, const void *data);

/*
 * Fills a zeroed struct. Unknown keys and unknown names in a set are skipped, and texts are made
 * safe to print. False if a key is missing or wrong, which `why` then names.
 */
bool tg_fields_read(const json_t *object, const struct tg_field *fields, void *data,
		    char why[TG_WHY_SIZE]);

/* These add keys to those of their tables. The readers zero the struct themselves. */
json_t *tg_record_json(const struct tg_record *record);
bool tg_record_read(const json_t *json, struct tg_record *record, char why[TG_WHY_SIZE]);

json_t *tg_event_json(const struct tg_event *event);
bool tg_event_read(const json_t *json, struct tg_event *event, char why[TG_WHY_SIZE]);

json_t *tg_status_json(const struct tg_status *status);
bool tg_status_read(const json_t *json, struct tg_status *status, char why[TG_WHY_SIZE]);

json_t *tg_options_json(const struct tg_options *options);

/* Appends it with a newline, and steals it. False without memory. */
bool tg_json_append_line(GString *text, json_t *json);

/* Any bytes; those that are not UTF-8 become U+FFFD. NULL becomes null. */
json_t *tg_json_text(const char *text);

/* One that is too large for a JSON integer becomes the largest. */
json_t *tg_json_count(uint64_t count);

/* 0x and 16 lowercase digits. */
json_t *tg_json_guid(uint64_t guid);

/* RFC 3339 in UTC, to the millisecond, from microseconds since 1970. */
json_t *tg_json_time(int64_t microseconds);
bool tg_json_read_time(const json_t *json, uint64_t *nanoseconds);

#endif
