/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The JSON forms that the socket, the state file, the journal and the command share. Keys are never
 * removed. A reader takes what release 1.0.0 wrote too, and names a missing or wrong key in `why`.
 */
#ifndef RECORD_JSON_H
#define RECORD_JSON_H

#include "cable/preview.h"
#include "record/fields.h"
#include "cable/record.h"
#include "record/status.h"

#define TG_JSON_VERSION 1

extern const struct tg_field tg_port_fields[];
extern const struct tg_field tg_record_fields[];

json_t *tg_record_json(const struct tg_record *record);
bool tg_record_read(const json_t *json, struct tg_record *record, char why[TG_WHY_SIZE]);

json_t *tg_event_json(const struct tg_event *event);
bool tg_event_read(const json_t *json, struct tg_event *event, char why[TG_WHY_SIZE]);

json_t *tg_subscriber_json(const struct tg_subscriber_record *subscriber);
bool tg_subscriber_read(const json_t *json, struct tg_subscriber_record *subscriber,
			char why[TG_WHY_SIZE]);

json_t *tg_status_json(const struct tg_status *status);
bool tg_status_read(const json_t *json, struct tg_status *status, char why[TG_WHY_SIZE]);

json_t *tg_preview_json(const struct tg_preview *preview);
bool tg_preview_read(const json_t *json, struct tg_preview *preview, char why[TG_WHY_SIZE]);

json_t *tg_options_json(const struct tg_options *options);

#endif
