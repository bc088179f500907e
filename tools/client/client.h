/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Asks the plugin, over its socket. docs/socket.md has the requests. */
#ifndef TOOLS_CLIENT_CLIENT_H
#define TOOLS_CLIENT_CLIENT_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* --socket and --node-name-map. */
extern const GOptionEntry tg_client_options[];

/* The value of --socket, which may also come before the command's name. */
extern char *tg_client_socket;

/* The item is borrowed. False stops the call, which then counts as a success. */
typedef bool tg_item_fn(void *data, json_t *item);

/* `port` is as it was typed, or NULL. */
json_t *tg_client_request(const char *command, const char *port);

/*
 * Steals `request`. Says on standard error why it failed, with any candidates, and returns NULL;
 * or returns the last line. `each` may be NULL.
 */
json_t *tg_client_call(json_t *request, tg_item_fn *each, void *data);

/* The same, but says nothing and always returns a last line, which has "error" after a failure. */
json_t *tg_client_try(json_t *request, tg_item_fn *each, void *data);

/* All the items as an array, or NULL. */
json_t *tg_client_fetch(json_t *request);

/* Puts the node name map's names in an item that came another way. False if it is unreadable. */
bool tg_client_rename(json_t *item);

/* An item's end, or its peer, as NAME/PORT (GUID/PORT), safe to print. g_free() it. */
char *tg_client_label(const json_t *end);

/* How long to wait for the plugin, in microseconds: TRAPGUARD_TIMEOUT, or the default. */
int64_t tg_client_patience(void);

#endif
