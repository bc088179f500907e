/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The plugin's replies as typed records. A request is stolen. Each fails with false or NULL. */
#ifndef TOOLS_CLIENT_ASK_H
#define TOOLS_CLIENT_ASK_H

#include "fabric/listing.h"
#include "tools/client/call.h"

bool tg_ask_status(struct tg_status *status, GError **error);

/* For a request about one port. */
bool tg_ask_record(json_t *request, struct tg_record *record, GError **error);

/* Up to `most` of struct tg_record, the worst first. */
GArray *tg_ask_worst(size_t most, bool muted_too, GError **error);

/* Likewise, the expected cables that are not Active. */
GArray *tg_ask_inactive(GError **error);

/* Likewise, the ports whose counters or speed could not be read. */
GArray *tg_ask_unread(GError **error);

/* The cables that there are or should be, as tg_listing_subnet() has them, with the map's names. */
struct tg_subnet *tg_ask_subnet(GError **error);

/* Of struct tg_subscriber_record. */
GArray *tg_ask_subscribers(GError **error);

typedef void tg_event_fn(void *data, const struct tg_event *event);
bool tg_ask_events(json_t *request, tg_event_fn *each, void *data, GError **error);

#endif
