// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/inband/server.h"

#include <stdlib.h>
#include <string.h>

#include "service/inband/copy.h"
#include "service/inband/table.h"
#include "trap/limiter.h"

#define PAGE 16

struct transfer {
	bool busy;
	uint16_t lid;
	uint32_t qpn;
	uint64_t tid;
	tg_time copy_time; /* 0 for a table */
};

struct requester {
	uint16_t lid;
	bool trusted; /* it knows a key that is a secret */
	enum tg_inband_view view;
};

struct tg_inband_server {
	struct tg_inband_source source;
	struct ibrmpp_endpoint *endpoint;
	struct transfer transfers[TG_INBAND_TRANSFERS];
	struct tg_limiter tables;
	struct tg_limiter copies;
	struct tg_limiter segments;
	/* Two, so that those without the key cannot silence the answers to those with it. */
	struct tg_limiter refusals[2];
	bool paused; /* by `segments`, perhaps with packets waiting */
	struct tg_record page[PAGE];
	struct tg_pages inventory;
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
	server->copies = (struct tg_limiter){ TG_INBAND_COPY_INTERVAL, TG_INBAND_COPY_BURST, 0 };
	server->segments =
		(struct tg_limiter){ TG_INBAND_SEGMENT_INTERVAL, TG_INBAND_SEGMENT_BURST, 0 };
	server->refusals[0] = server->refusals[1] =
		(struct tg_limiter){ TG_INBAND_REFUSAL_INTERVAL, TG_INBAND_REFUSAL_BURST, 0 };
	return server;
}

void tg_inband_server_free(struct tg_inband_server *server)
{
	if (!server)
		return;
	ibrmpp_endpoint_free(server->endpoint);
	tg_pages_clear(&server->inventory);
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
		if (transfer && transfer->copy_time && event.type == IBRMPP_EVENT_SENT)
			server->source.copied(server->source.context, transfer->lid,
					      transfer->copy_time);
		free(event.message);
	}
}

/* False if the requester may not see the row at all. */
static bool filter_row(const struct tg_inband_source *source, const struct requester *requester,
		       struct tg_record *row)
{
	if (!requester->trusted)
		tg_remove_notes(row);
	if (requester->view == TG_VIEW_ALL)
		return true;
	/* These name third nodes. */
	row->expected = (struct tg_port){ 0 };
	*row->conditions[TG_CAUSE_MISWIRED].evidence = *row->conditions[TG_CAUSE_DOWN].evidence =
		'\0';
	if (row->admin.drained)
		*row->failure = *row->admin.reason = '\0';
	if (!source->shares_pkey(source->context, requester->lid, row->peer.port.id))
		row->peer = (struct tg_end_record){ 0 };
	return source->shares_pkey(source->context, requester->lid, row->end.port.id);
}

static size_t write_table(struct tg_inband_server *server, const struct requester *requester,
			  uint8_t *bytes, size_t room)
{
	const struct tg_inband_source *source = &server->source;
	struct tg_table_writer writer = tg_table_begin(bytes, room);
	uint32_t cursor = 0;
	size_t count;

	writer.filtered = requester->view != TG_VIEW_ALL;
	while ((count = source->ports(source->context, &cursor, server->page, PAGE)))
		for (size_t i = 0; i < count; i++)
			if (filter_row(source, requester, &server->page[i]))
				tg_table_add(&writer, &server->page[i]);
	return tg_table_end(&writer);
}

/* Returns 0 if the standby has it all. */
static size_t write_copy(struct tg_inband_server *server, struct transfer *transfer,
			 const struct tg_digests *theirs, uint8_t *bytes, size_t room)
{
	const struct tg_inband_source *source = &server->source;
	TG_SNAPSHOT(snapshot);
	const tg_time time = source->snapshot(source->context, &snapshot);
	const size_t length = tg_copy_write(bytes, room, &snapshot, time, theirs);

	transfer->copy_time = time;
	if (!length)
		source->copied(source->context, transfer->lid, time);
	return length;
}

static struct requester identify(const struct tg_inband_source *source, uint16_t lid, uint64_t key)
{
	const bool trusted = tg_is_secret_key(key);

	return (struct requester){ lid, trusted,
				   trusted ? TG_VIEW_ALL : source->view(source->context, lid) };
}

static enum tg_inband_status answer(struct tg_inband_server *server,
				    const struct ibrmpp_address *to,
				    const struct tg_inband_request *request, tg_time now)
{
	const bool copy = request->attribute != TG_INBAND_PORTS;
	const size_t room = TG_INBAND_MESSAGE_SIZE - TG_INBAND_HEADERS;
	struct transfer *transfer = find_free(server);
	const struct ibrmpp_send_options options = { .user = transfer };
	g_autofree uint8_t *message = NULL;
	struct requester requester = { .view = TG_VIEW_ALL };
	size_t length;

	/* Before the limiter, so that others cannot use up the standbys' share. */
	if (copy && !server->source.is_sm(server->source.context, to->lid))
		return TG_INBAND_UNKNOWN_SM;
	if (!transfer || !tg_limiter_take(copy ? &server->copies : &server->tables, now))
		return TG_INBAND_BUSY;
	if (!copy)
		requester = identify(&server->source, to->lid, request->key);
	if (requester.view == TG_VIEW_UNKNOWN || !(message = g_try_malloc(TG_INBAND_MESSAGE_SIZE)))
		return TG_INBAND_BUSY;
	*transfer = (struct transfer){ .lid = to->lid, .qpn = to->qpn, .tid = request->tid };
	tg_inband_make_answer(message, request, TG_INBAND_OK);
	if (request->attribute == TG_INBAND_INVENTORY)
		length = tg_pages_write(&server->inventory, request->page, server->source.inventory,
					server->source.context, message + TG_INBAND_HEADERS);
	else if (copy)
		length = write_copy(server, transfer, &request->digests,
				    message + TG_INBAND_HEADERS, room);
	else
		length = write_table(server, &requester, message + TG_INBAND_HEADERS, room);
	if (!length)
		return TG_INBAND_UNCHANGED;
	transfer->busy = !ibrmpp_send(server->endpoint, to, message, TG_INBAND_HEADERS + length,
				      &options, now / TG_MSEC);
	return transfer->busy ? TG_INBAND_OK : TG_INBAND_BUSY;
}

static enum tg_inband_status check_request(const struct tg_inband_request *request,
					   const struct tg_inband_terms *terms)
{
	const bool copy =
		request->attribute == TG_INBAND_COPY || request->attribute == TG_INBAND_INVENTORY;

	if (!copy && request->attribute != TG_INBAND_PORTS)
		return TG_INBAND_OFF;
	if (request->version != TG_INBAND_VERSION)
		return TG_INBAND_BAD_VERSION;
	if (!tg_inband_same_key(request->key, terms->key))
		return TG_INBAND_WRONG_KEY;
	return terms->master || (copy && terms->handed_over) ? TG_INBAND_OK : TG_INBAND_NOT_MASTER;
}

static bool serve(struct tg_inband_server *server, const struct ibrmpp_address *from,
		  const struct tg_inband_request *request, uint8_t *reply, tg_time now)
{
	const struct tg_inband_terms terms = server->source.terms(server->source.context);
	enum tg_inband_status status = check_request(request, &terms);
	const bool has_key = status == TG_INBAND_OK || status == TG_INBAND_NOT_MASTER;

	if (status == TG_INBAND_OK)
		status = answer(server, from, request, now);
	if (status == TG_INBAND_OK)
		return false;
	memset(reply, 0, IBRMPP_MAD_SIZE);
	tg_inband_make_answer(reply, request, status);
	return status == TG_INBAND_UNCHANGED || tg_limiter_take(&server->refusals[has_key], now);
}

bool tg_inband_server_feed(struct tg_inband_server *server, const struct ibrmpp_address *from,
			   const uint8_t *mad, size_t length, uint8_t reply[IBRMPP_MAD_SIZE],
			   tg_time now)
{
	struct tg_inband_request request;
	const enum tg_inband_kind kind = tg_inband_parse_request(&request, mad, length);

	if (kind == TG_INBAND_JUNK)
		return false;
	if (!is_under_way(server, from, request.tid))
		return kind == TG_INBAND_REQUEST && serve(server, from, &request, reply, now);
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
