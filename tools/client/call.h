/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* An exchange as commands need it: a name from the map may be a port, and a refusal is an error. */
#ifndef TOOLS_CLIENT_CALL_H
#define TOOLS_CLIENT_CALL_H

#include "tools/cli/options.h"
#include "tools/client/exchange.h"

/* The codes of the error when no port matches, and when several do. */
#define TG_NO_SUCH_PORT_ERROR G_FILE_ERROR_NOENT
#define TG_MANY_PORTS_ERROR G_FILE_ERROR_EXIST

/* --socket and --node-name-map. */
extern const struct tg_option_group tg_client_options;

/* Steals the request. Returns the last line, or NULL. */
json_t *tg_call(json_t *request, tg_item_fn *each, void *data, GError **error);

/* False, with an error, if that last line is a refusal. */
bool tg_is_accepted(const json_t *last, GError **error);

/* Adds the ports that match to an array of struct tg_record, by the map or by OpenSM's names. */
bool tg_call_find(const char *port, GArray *rows, GError **error);

/* Says that `name` could be any of these struct tg_port, and returns false. */
bool tg_refuse_ambiguous(const GArray *nodes, const char *name, GError **error);

/* A tg_item_fn that adds to an array of struct tg_record, with the names of the map. */
bool tg_add_record(void *rows, const json_t *item, char why[TG_WHY_SIZE]);

/* A tg_item_fn that reads a struct tg_record, with the names of the map. */
bool tg_take_record(void *record, const json_t *item, char why[TG_WHY_SIZE]);

#endif
