/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Serves the table of ports, and copies to standbys. It has no I/O, clock or threads: feed it what
 * arrives, take its packets until there are none, and wait for a MAD or for its deadline.
 */
#ifndef SERVICE_INBAND_SERVER_H
#define SERVICE_INBAND_SERVER_H

#include "service/inband/request.h"
#include "cable/record.h"
#include "service/inband/pages.h"

/* The limits. docs/protocols.md states them too. */
#define TG_INBAND_TRANSFERS 4
#define TG_INBAND_MESSAGE_SIZE (4u << 20)
#define TG_INBAND_TABLE_INTERVAL (500 * TG_MSEC)
#define TG_INBAND_TABLE_BURST 8
#define TG_INBAND_COPY_INTERVAL (100 * TG_MSEC)
#define TG_INBAND_COPY_BURST 16
#define TG_INBAND_REFUSAL_INTERVAL (50 * TG_MSEC)
#define TG_INBAND_REFUSAL_BURST 20
/* The SA shares QP1's send queue, of 128 entries on Linux. */
#define TG_INBAND_SEGMENT_INTERVAL (100 * TG_USEC)
#define TG_INBAND_SEGMENT_BURST 16
#define TG_INBAND_ACK_TIME (40 * TG_MSEC) /* each loss costs one */
#define TG_INBAND_SILENCE (2 * TG_SEC)
#define TG_INBAND_TOTAL_TIME TG_MINUTE

/* As things stand at the time of a request. */
struct tg_inband_terms {
	bool master;
	bool handed_over; /* it was master a moment ago, and its successor may want a last copy */
	uint64_t key;
};

/* How much of the subnet a requester may see. */
enum tg_inband_view {
	TG_VIEW_UNKNOWN, /* the SM has yet to read its port */
	TG_VIEW_SHARED, /* the ports with which it shares a P_Key */
	TG_VIEW_ALL,
};

struct tg_inband_source {
	void *context;
	struct tg_inband_terms (*terms)(void *context);
	/* As in struct tg_backend. */
	size_t (*ports)(void *context, uint32_t *cursor, struct tg_record *rows, size_t room);
	/* Fills an empty snapshot, and returns the present by its clock. */
	tg_time (*snapshot)(void *context, struct tg_snapshot *snapshot);
	/* The SM at that LID has got the snapshot of that time. */
	void (*copied)(void *context, uint16_t lid, tg_time time);

	/* Of the requester at that LID. A port that has left the subnet shares nothing. */
	bool (*is_sm)(void *context, uint16_t lid);
	enum tg_inband_view (*view)(void *context, uint16_t lid);
	bool (*shares_pkey)(void *context, uint16_t lid, struct tg_port_id port);
	tg_text_source_fn *inventory;
};

struct tg_inband_server;

struct tg_inband_server *tg_inband_server_new(const struct tg_inband_source *source);
void tg_inband_server_free(struct tg_inband_server *server);

/* Takes any bytes. True if `reply` is to be sent back at once. */
bool tg_inband_server_feed(struct tg_inband_server *server, const struct ibrmpp_address *from,
			   const uint8_t *mad, size_t length, uint8_t reply[IBRMPP_MAD_SIZE],
			   tg_time now);

/* Also ends what has timed out. False if there is no packet, or if it is too soon for one. */
bool tg_inband_server_take(struct tg_inband_server *server, struct ibrmpp_packet *packet,
			   tg_time now);

/* When to take packets again, or TG_NEVER. */
tg_time tg_inband_server_deadline(const struct tg_inband_server *server);

#endif
