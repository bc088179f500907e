/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The inside of an endpoint.
 *
 * A transfer is a message going out, one coming in, or a request and then its response. It can be
 * found by TID until it is OVER, and it is freed when it is OVER and its event has been taken.
 */
#ifndef RMPP_TRANSFER_H
#define RMPP_TRANSFER_H

#include "rmpp/list.h"
#include "rmpp/wire.h"

#define LIMITS (IBRMPP_LIMIT_LINGER_TIME + 1)
#define BUCKETS 1024
#define CONTROL_QUEUE 256 /* beyond it an ACK is lost, as the network might lose it */
#define MAX_WINDOW 64 /* the bits of `early` */

enum phase {
	SENDING = 1 << 0,
	AWAITING = 1 << 1, /* the response */
	RECEIVING = 1 << 2,
	LINGERING = 1 << 3, /* whole, but our last ACK may have been lost */
	OVER = 1 << 4,
};

struct buffer {
	uint8_t *bytes;
	size_t length;
	size_t capacity;
};

struct outgoing {
	struct buffer buffer;
	struct ibrmpp_send_options options;
	uint32_t count; /* of segments; 0 for a plain MAD */
	uint32_t next;
	uint32_t acknowledged;
	uint32_t window;
	uint32_t resends;
};

struct incoming {
	struct buffer buffer; /* its length is known once `last` is */
	uint32_t have; /* all segments up to this one */
	uint32_t window;
	uint32_t last;
	uint32_t routine_until; /* segments in order before this one need only be copied */
	uint64_t early; /* bit N: segment have + 1 + N */
	uint32_t reply_window; /* granted by the ACK that turns a double-sided transfer round */
};

struct transfer {
	uint8_t header[DEVICE_HEADER_SIZE]; /* of the message that is moving now */
	struct ibrmpp_address peer;
	enum phase phase;
	struct outgoing out;
	struct incoming in;
	uint64_t deadline;
	uint64_t give_up;

	enum ibrmpp_event_type event;
	enum ibrmpp_status status;
	int error;

	struct link in_bucket;
	struct link in_phase; /* `moving` or `lingering` */
	struct link in_turns;
	struct link in_events;
};

#define TRANSFER_OF(link, member) \
	((struct transfer *)(void *)((char *)(link)-offsetof(struct transfer, member)))

struct control {
	uint8_t header[DEVICE_HEADER_SIZE];
	struct ibrmpp_address to;
};

struct ibrmpp_endpoint {
	struct transfer *recent; /* RECEIVING, and likely to get the next segment too */
	uint64_t limits[LIMITS];
	uint64_t deadline;
	uint64_t memory;
	uint64_t transfers;

	struct link moving;
	struct link lingering; /* oldest first */
	struct link turns; /* those with a packet to send */
	struct link events;

	unsigned int control_head;
	unsigned int control_count;
	struct control controls[CONTROL_QUEUE];
	struct link buckets[BUCKETS];
};

static inline uint64_t after(uint64_t now, uint64_t span)
{
	return now > IBRMPP_NEVER - span ? IBRMPP_NEVER : now + span;
}

static inline uint64_t least(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

/* transfer.c */

/* NULL beyond the limit. */
struct transfer *rmpp_open(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *peer,
			   const uint8_t *mad, enum phase phase);

/* The transfer in one of `phases` whose message is like this MAD, but has this method. */
struct transfer *rmpp_find(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *peer,
			   const uint8_t *mad, uint8_t method, unsigned int phases);
struct transfer *rmpp_find_request(struct ibrmpp_endpoint *endpoint,
				   const struct ibrmpp_address *peer, const uint8_t *response);

/* Our request whose response is arriving. That may have any method: GetResp answers Set. */
struct transfer *rmpp_find_answered(struct ibrmpp_endpoint *endpoint,
				    const struct ibrmpp_address *peer, const uint8_t *request);

void rmpp_set_deadline(struct ibrmpp_endpoint *endpoint, struct transfer *transfer,
		       uint64_t deadline);
void rmpp_begin_message(struct ibrmpp_endpoint *endpoint, struct transfer *transfer, uint64_t now);

bool rmpp_resize(struct ibrmpp_endpoint *endpoint, struct buffer *buffer, size_t capacity);
void rmpp_release(struct ibrmpp_endpoint *endpoint, struct buffer *buffer);

void rmpp_announce(struct ibrmpp_endpoint *endpoint, struct transfer *transfer,
		   enum ibrmpp_event_type event);
void rmpp_linger(struct ibrmpp_endpoint *endpoint, struct transfer *transfer, uint64_t now);

/* The transfer may be gone afterwards. rmpp_fail() returns `error`. */
void rmpp_close(struct ibrmpp_endpoint *endpoint, struct transfer *transfer);
int rmpp_fail(struct ibrmpp_endpoint *endpoint, struct transfer *transfer, int error,
	      enum ibrmpp_status status);

/* control.c. A reply goes against the MAD that it is about, so it has the R bit flipped. */

void rmpp_ack(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *to, const uint8_t *mad,
	      uint32_t segment, uint32_t window);
void rmpp_refuse(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *to,
		 const uint8_t *mad, enum ibrmpp_status status);
void rmpp_abandon(struct ibrmpp_endpoint *endpoint, const struct transfer *transfer,
		  enum ibrmpp_status status);
bool rmpp_take_control(struct ibrmpp_endpoint *endpoint, struct ibrmpp_packet *packet);

/* Refuses a MAD that breaks the protocol, and fails its transfer, which may be NULL. */
int rmpp_reject(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *from,
		const uint8_t *mad, struct transfer *transfer, enum ibrmpp_status status);

/* sender.c */

int rmpp_feed_ack(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *from,
		  const uint8_t *mad, uint64_t now);
void rmpp_expire_send(struct ibrmpp_endpoint *endpoint, struct transfer *transfer, uint64_t now);

/* receiver.c */

int rmpp_feed_data(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *from,
		   const uint8_t *mad, uint64_t now);
int rmpp_feed_plain(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *from,
		    const uint8_t *mad);

#endif
