/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A reply under way, and the lines that any reply is made of. */
#ifndef SERVICE_CONTROL_LINES_H
#define SERVICE_CONTROL_LINES_H

#include <jansson.h>

#include "record/json.h"
#include "service/control/request.h"
#include "service/output/history.h"
#include "service/store/store.h"
#include "service/backend.h"

struct tg_reply {
	const struct tg_backend *backend;
	struct tg_history *history;
	struct tg_store *store;
	struct tg_reading **reading; /* shared by all replies; see tg_control_reload() */
	struct tg_request request;
	uint32_t uid;
	GString *text; /* the piece to be sent */
	bool begun;
	bool ended; /* its last line is in `text` */
	uint32_t cursor; /* among rows, or the ports of a list */
	uint64_t seen; /* the number of the last event dealt with */
	uint64_t until;
	struct tg_port port, peer; /* whose events are wanted */
	tg_time open_until; /* while the outcome of an order, or the history, is awaited */
	uint64_t asked; /* of the history */
	struct tg_listing listing; /* that is being told; zero for other requests */
	GQueue given; /* the orders whose outcomes are yet to be told */
	tg_time giving_until; /* the end of the present batch of orders */
};

/* Both steal the JSON. */
void tg_reply_put(struct tg_reply *reply, json_t *item);
void tg_reply_end(struct tg_reply *reply, json_t *line);

void tg_reply_succeed(struct tg_reply *reply);
void tg_reply_refuse(struct tg_reply *reply, const char *why);

/* Finds the one port that `spec` names, and returns NULL; or else a last line that refuses it. */
json_t *tg_resolve(const struct tg_backend *backend, const struct tg_port_spec *spec,
		   struct tg_record *row);

/* Finds the one port that the request names, or refuses the request. */
bool tg_reply_resolve(struct tg_reply *reply, struct tg_record *row);

void tg_reply_preview(struct tg_reply *reply);
void tg_reply_cabling(struct tg_reply *reply);
void tg_reply_tables(struct tg_reply *reply);

/* The next step of an order, or of a list of them. With `open_until` set, an outcome is awaited. */
void tg_reply_orders(struct tg_reply *reply);
bool tg_reply_has_outcome(struct tg_reply *reply);

/* For a member of `given`. */
void tg_given_free(void *given);

struct tg_reading;

/*
 * Publishes the outcome, and returns the last line of the reply. `*reading` starts as NULL, and
 * keeps from call to call a read that hangs. Such a read can be abandoned at exit.
 */
json_t *tg_control_reload(const struct tg_backend *backend, uint32_t uid,
			  struct tg_reading **reading);

#endif
