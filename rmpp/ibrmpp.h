/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * libibrmpp: InfiniBand's reliable multi-packet protocol, with no I/O, clock or threads.
 *
 * A message is laid out as libibumad has it: the MAD, RMPP and class headers once, then all the
 * data. Functions that can fail return a negative errno value. Times are milliseconds on any
 * clock that does not go back. An endpoint is for one thread at a time.
 */
#ifndef IBRMPP_H
#define IBRMPP_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define IBRMPP_MAD_SIZE 256
#define IBRMPP_NEVER UINT64_MAX

/* The status of a STOP or an ABORT. */
enum ibrmpp_status {
	IBRMPP_STATUS_NONE = 0,
	IBRMPP_STATUS_RESOURCES = 1,
	IBRMPP_STATUS_TOTAL_TIME = 118,
	IBRMPP_STATUS_BAD_LENGTH = 119,
	IBRMPP_STATUS_BAD_SEGMENT = 120,
	IBRMPP_STATUS_BAD_TYPE = 121,
	IBRMPP_STATUS_WINDOW_TOO_SMALL = 122,
	IBRMPP_STATUS_SEGMENT_TOO_BIG = 123,
	IBRMPP_STATUS_BAD_STATUS = 124,
	IBRMPP_STATUS_BAD_VERSION = 125,
	IBRMPP_STATUS_RETRIES = 126,
	IBRMPP_STATUS_OTHER = 127,
};

const char *ibrmpp_status_text(int status);

/* The segmenter, which needs no endpoint and allocates nothing. */

/* The bytes that every segment repeats: 56, 64 or 40. -EPROTONOSUPPORT if the class has no RMPP. */
int ibrmpp_header_size(uint8_t mgmt_class);

/* At least 1. -EINVAL if the message is shorter than its header, -EMSGSIZE from about 4 GB. */
int ibrmpp_segment_count(const void *message, size_t length);

/*
 * Writes all 256 bytes of segment `number`, counted from 1, and reads nothing past `length`. The
 * message's own RMPP header is ignored. Returns the segment's bytes of data, or -ERANGE.
 */
int ibrmpp_segment(void *mad, const void *message, size_t length, uint32_t number);

/* Whether a MAD or message is of a class with RMPP and has the Active flag. */
int ibrmpp_is_active(const void *mad, size_t length);

/*
 * An endpoint runs any number of transfers. After ibrmpp_send(), ibrmpp_feed() or ibrmpp_expire(),
 * take its packets and events until there are none, and wait for a MAD or for its deadline.
 */
struct ibrmpp_endpoint;

struct ibrmpp_address {
	uint32_t qpn;
	uint16_t lid;
	uint16_t reserved;
	uint8_t route[56]; /* the transport's own; copied to replies, and never compared */
};

enum ibrmpp_limit {
	IBRMPP_LIMIT_MESSAGE_SIZE, /* bytes, with the header; 64 MiB */
	IBRMPP_LIMIT_TRANSFERS, /* under way, or with an event not yet taken; 1,024 */
	IBRMPP_LIMIT_MEMORY, /* bytes of all their messages; 256 MiB */
	IBRMPP_LIMIT_WINDOW, /* segments that a sender is granted, up to 64; 64 */
	IBRMPP_LIMIT_RETRIES, /* resends without progress; 7 */
	IBRMPP_LIMIT_ACK_TIME, /* 2,000 ms */
	IBRMPP_LIMIT_TOTAL_TIME, /* for one message; 40,000 ms */
	IBRMPP_LIMIT_LINGER_TIME, /* to acknowledge a finished message again; 10,000 ms */
};

int ibrmpp_endpoint_new(struct ibrmpp_endpoint **endpoint);
void ibrmpp_endpoint_free(struct ibrmpp_endpoint *endpoint);

/* -EINVAL for an unknown limit, -ERANGE for a value that it cannot have. */
int ibrmpp_set_limit(struct ibrmpp_endpoint *endpoint, enum ibrmpp_limit limit, uint64_t value);
uint64_t ibrmpp_get_limit(const struct ibrmpp_endpoint *endpoint, enum ibrmpp_limit limit);

struct ibrmpp_send_options {
	void *user; /* comes back in the event */
	uint32_t response_time; /* for a request, how long to await each try's response; 0: none */
	uint32_t retries; /* further tries */
};

/*
 * Copies and sends a message: by RMPP if ibrmpp_is_active(), or else as one MAD of any class. An
 * active request that awaits a response is a double-sided transfer. `options` may be NULL.
 * Responses and ACKs are matched to a request by the lower half of its TID, since the kernel
 * rewrites the upper. Exactly one event follows: SENT, RESPONSE or FAILED.
 *
 * -EMSGSIZE or -ENOBUFS beyond a limit; -EEXIST if this TID is already being sent to this peer.
 */
int ibrmpp_send(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *to,
		const void *message, size_t length, const struct ibrmpp_send_options *options,
		uint64_t now);

/*
 * Ends the unfinished send with this message's class, method and TID, with a FAILED event of
 * -ECANCELED. Only the first 24 bytes are read. -ENOENT if there is none.
 */
int ibrmpp_cancel(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *to,
		  const void *message);

/*
 * Takes any MAD that arrived. -EINVAL unless `length` is IBRMPP_MAD_SIZE, -EPROTO if it broke the
 * protocol, -EMSGSIZE or -ENOBUFS beyond a limit. None of these harms the endpoint.
 */
int ibrmpp_feed(struct ibrmpp_endpoint *endpoint, const struct ibrmpp_address *from,
		const void *mad, size_t length, uint64_t now);

struct ibrmpp_packet {
	uint8_t mad[IBRMPP_MAD_SIZE];
	struct ibrmpp_address to;
	uint32_t response_time; /* not 0 for the last packet of a request that awaits a response */
	uint32_t reserved;
};

/* 1 with the next packet to transmit, or 0. Transfers take turns. */
int ibrmpp_take_packet(struct ibrmpp_endpoint *endpoint, struct ibrmpp_packet *packet,
		       uint64_t now);

/* When to call ibrmpp_expire(), or IBRMPP_NEVER. It may be early, and is never late. */
uint64_t ibrmpp_deadline(const struct ibrmpp_endpoint *endpoint);
void ibrmpp_expire(struct ibrmpp_endpoint *endpoint, uint64_t now);

enum ibrmpp_event_type {
	IBRMPP_EVENT_RECEIVED, /* a message that answers no request of ours */
	IBRMPP_EVENT_RESPONSE,
	IBRMPP_EVENT_SENT,
	IBRMPP_EVENT_FAILED, /* a send, or its response */
	IBRMPP_EVENT_RECEIVE_FAILED,
};

struct ibrmpp_event {
	enum ibrmpp_event_type type;
	/* -ETIMEDOUT, -ECONNABORTED (by the peer), -EPROTO, -EMSGSIZE, -ENOBUFS or -ECANCELED */
	int error;
	enum ibrmpp_status status; /* of the STOP or ABORT, whoever sent it */
	struct ibrmpp_address peer;
	void *user;
	/*
	 * Yours, to free(). What arrived, with the first segment's headers; for SENT and FAILED,
	 * what you sent; NULL for RECEIVE_FAILED.
	 */
	void *message;
	size_t length;
};

/* 1 with the oldest event, or 0. */
int ibrmpp_take_event(struct ibrmpp_endpoint *endpoint, struct ibrmpp_event *event);

#ifdef __cplusplus
}
#endif

#endif
