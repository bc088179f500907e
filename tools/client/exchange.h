/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* One request to the plugin, and the lines of its reply. docs/protocols.md has both. */
#ifndef TOOLS_CLIENT_EXCHANGE_H
#define TOOLS_CLIENT_EXCHANGE_H

#include "tools/cli/message.h"

/* The item is borrowed. False, with the key that is to blame in `why`, ends the exchange. */
typedef bool tg_item_fn(void *data, const json_t *item, char why[TG_WHY_SIZE]);

/* `port` is as it was typed, or NULL. */
json_t *tg_request_new(const char *command, const char *port);

/* Returns the last line, which may be a refusal; or NULL if there is none. `each` may be NULL. */
json_t *tg_exchange(const json_t *request, tg_item_fn *each, void *data, GError **error);

/* Says that the reply is malformed, as that of an older plugin may be, and returns false. */
bool tg_bad_reply(GError **error, const char *why);

#endif
