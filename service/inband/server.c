// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/inband/server.h"

#include <stdlib.h>
#include <string.h>

#include "service/inband/table.h"
#include "trap/limiter.h"

#define PAGE 16

struct transfer {
	bool busy;
	uint16_t lid;
	uint32_t qpn;
	uint64_t tid;
};

struct tg_inband_server {
	struct tg_inband_source source;
	struct ibrmpp_endpoint *endpoint;
	struct transfer transfers[TG_INBAND_TRANSFERS];
	struct tg_limiter tables;
	struct tg_limiter segments;
	/* Two, so that those without the key cannot silence the answers to those with it. */
	struct tg_limiter refusals[2];
	bool paused; /* by `segments`, perhaps with packets waiting */
	struct tg_record page[PAGE];
};

static void set_limits(struct ibrmpp_endpoint *endpoint)
{
	ibrmpp_set_limit(endpoint, IBRMPP_LIMIT_MESSAGE_SIZE, TG_INBAND_MESSAGE_SIZE);
	ibrmpp_set_limit(endpoint, IBRMPP_LIMIT_TRANSFERS, TG_INBAND_TRANSFERS);
	ibrmpp_set_limit(endpoint, IBRMPP_LIMIT_MEMORY,
			 (uint64_t)TG_INBAND_TRANSFERS * TG_INBAND_MESSAGE_SIZE);
	ibrmpp_set_limit(endpoint, IBRMPP_LIMIT_ACK_TIME, TG_INBAND_ACK_TIME / TG_MSEC);
	ibrmpp_set_limit(endpoint, IBRMPP_LIMIT_RETRIES,
			 TG_INBAND_SILENCE / TG_INBAND_ACK_TIME - 1);
	ibrmpp_set_limit(endpoint, IBRMPP_LIMIT_TOTAL_TIME, TG_INBAND_TOTAL_TIME / TG_MSEC);
}

struct tg_inband_server *tg_inband_server_new(const struct tg_inband_source *source)
{
	struct tg_inband_server *server = calloc(1, sizeof(*server));

	if (!server || ibrmpp_endpoint_new(&server->endpoint)) {
		free(server);
		return NULL;
	}
	set_limits(server->endpoint);
	server->source = *source;
	server->tables = (struct tg_limiter){ TG_INBAND_TABLE_INTERVAL, TG_INBAND_TABLE_BURST, 0 };
	server->segments =
		(struct tg_limiter){ TG_INBAND_SEGMENT_INTERVAL, TG_INBAND_SEGMENT_BURST, 0 };
	server->refusals[0] = server->refusals[1] =
		(struct tg_limiter){ TG_INBAND_REFUSAL_INTERVAL, TG_INBAND_REFUSAL_BURST, 0 };
	return server;
}

void tg_inband_server_free(struct tg_inband_server *server)
{
	if (server)
		ibrmpp_endpoint_free(server->endpoint);
	free(server);
}

static bool is_under_way(const struct tg_inband_server *server, const struct ibrmpp_address *peer,
			 uint64_t tid)
{
	for (unsigned int i = 0; i < TG_INBAND_TRANSFERS; i++) {
		const struct transfer *transfer = &server->transfers[i];

		if (transfer->busy && transfer->tid == tid && transfer->lid == peer->lid &&
		    transfer->qpn == peer->qpn)
			return true;
	}
	return false;
}

static struct transfer *find_free(struct tg_inband_server *server)
{
	for (unsigned int i = 0; i < TG_INBAND_TRANSFERS; i++)
		if (!server->transfers[i].busy)
			return &server->transfers[i];
	return NULL;
}

static void reap(struct tg_inband_server *server)
{
	struct ibrmpp_event event;

	while (ibrmpp_take_event(server->endpoint, &event) > 0) {
		struct transfer *transfer = event.user;

		if (transfer)
			transfer->busy = false;
		free(event.message);
	}
}

static size_t write_table(struct tg_inband_server *server, uint8_t *bytes, size_t room)
{
	const struct tg_inband_source *source = &server->source;
	struct tg_table_writer writer = tg_table_begin(bytes, room);
	uint32_t cursor = 0;
	size_t count;

	while ((count = source->ports(source->context, &cursor, server->page, PAGE)))
		for (size_t i = 0; i < count; i++)
			tg_table_add(&writer, &server->page[i]);
	return tg_table_end(&writer);
}

static bool send_table(struct tg_inband_server *server, const struct ibrmpp_address *to,
		       const struct tg_inband_request *request, tg_time now)
{
	struct transfer *transfer = find_free(server);
	const struct ibrmpp_send_options options = { .user = transfer };
	uint8_t *message;
	size_t length;
	int error;

	if (!transfer || !tg_limiter_take(&server->tables, now))
		return false;
	message = malloc(TG_INBAND_MESSAGE_SIZE);
	if (!message)
		return false;
	tg_inband_make_answer(message, request, TG_INBAND_OK);
	length = TG_INBAND_HEADERS + write_table(server, message + TG_INBAND_HEADERS,
						 TG_INBAND_MESSAGE_SIZE - TG_INBAND_HEADERS);
	error = ibrmpp_send(server->endpoint, to, message, length, &options, now / TG_MSEC);
	free(message);
	*transfer = (struct transfer){ !error, to->lid, to->qpn, request->tid };
	return !error;
}

static enum tg_inband_status judge(const struct tg_inband_request *request,
				   const struct tg_inband_terms *terms)
{
	if (request->attribute != TG_INBAND_PORTS)
		return TG_INBAND_OFF;
	if (request->version != TG_INBAND_VERSION)
		return TG_INBAND_BAD_VERSION;
	if (!tg_inband_same_key(request->key, terms->key))
		return TG_INBAND_WRONG_KEY;
	return terms->master ? TG_INBAND_OK : TG_INBAND_NOT_MASTER;
}

static bool serve(struct tg_inband_server *server, const struct ibrmpp_address *from,
		  const struct tg_inband_request *request, uint8_t *refusal, tg_time now)
{
	const struct tg_inband_terms terms = server->source.terms(server->source.context);
	enum tg_inband_status status = judge(request, &terms);
	const bool has_key = status == TG_INBAND_OK || status == TG_INBAND_NOT_MASTER;

	if (status == TG_INBAND_OK) {
		if (send_table(server, from, request, now))
			return false;
		status = TG_INBAND_BUSY;
	}
	memset(refusal, 0, IBRMPP_MAD_SIZE);
	tg_inband_make_answer(refusal, request, status);
	return tg_limiter_take(&server->refusals[has_key], now);
}

bool tg_inband_server_feed(struct tg_inband_server *server, const struct ibrmpp_address *from,
			   const uint8_t *mad, size_t length, uint8_t refusal[IBRMPP_MAD_SIZE],
			   tg_time now)
{
	struct tg_inband_request request;
	const enum tg_inband_kind kind = tg_inband_parse_request(&request, mad, length);

	if (kind == TG_INBAND_JUNK)
		return false;
	if (!is_under_way(server, from, request.tid))
		return kind == TG_INBAND_REQUEST && serve(server, from, &request, refusal, now);
	/* A repeated request needs nothing: the first segment is repeated anyway. */
	if (kind == TG_INBAND_CONTROL) {
		ibrmpp_feed(server->endpoint, from, mad, length, now / TG_MSEC);
		reap(server);
	}
	return false;
}

bool tg_inband_server_take(struct tg_inband_server *server, struct ibrmpp_packet *packet,
			   tg_time now)
{
	ibrmpp_expire(server->endpoint, now / TG_MSEC);
	reap(server);
	server->paused = tg_limiter_ready(&server->segments) > now;
	return !server->paused && ibrmpp_take_packet(server->endpoint, packet, now / TG_MSEC) > 0 &&
	       tg_limiter_take(&server->segments, now);
}

tg_time tg_inband_server_deadline(const struct tg_inband_server *server)
{
	const uint64_t deadline = ibrmpp_deadline(server->endpoint);

	/* One wake-up for a whole burst, not one for each segment. */
	if (server->paused)
		return server->segments.full_at;
	return deadline == IBRMPP_NEVER ? TG_NEVER : deadline * TG_MSEC;
}
