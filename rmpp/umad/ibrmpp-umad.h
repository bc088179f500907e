/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * libibrmpp-umad: a libibrmpp endpoint on a libibumad port, for one management class.
 *
 * Functions that can fail return a negative errno value. Time-outs are milliseconds, and a
 * negative one never ends. A transport is for one thread at a time, and works only during calls.
 */
#ifndef IBRMPP_UMAD_H
#define IBRMPP_UMAD_H

#include <ibrmpp.h>

#ifdef __cplusplus
extern "C" {
#endif

struct ibrmpp_umad;

enum ibrmpp_umad_flag {
	/* Run on umad2sim without libibsim-rmpp.so. The last 32 bytes of each MAD then read as 0.
	 */
	IBRMPP_UMAD_ALLOW_TRUNCATION = 1,
};

struct ibrmpp_umad_options {
	const char *ca; /* NULL: libibumad's choice */
	int port; /* 0: libibumad's choice */
	uint8_t mgmt_class;
	uint8_t class_version; /* 0: 2 for the SA, or else 1 */
	uint32_t oui; /* for classes 0x30 to 0x4f */
	uint32_t flags;
	uint64_t methods[2]; /* bit N: take requests of method N; none for a client */
};

/*
 * Opens a port and registers the class for raw segments. -EPROTONOSUPPORT if the class has no
 * RMPP, -ENODEV if there is no such port, -ENOTSUP on a simulator that would truncate MADs.
 */
int ibrmpp_umad_open(struct ibrmpp_umad **transport, const struct ibrmpp_umad_options *options);

/* As above, on an agent that the caller registered with RMPP version 0, and later closes. */
int ibrmpp_umad_attach(struct ibrmpp_umad **transport, const struct ibrmpp_umad_options *options,
		       int port_id, int agent_id);

/* Drops unfinished transfers; see ibrmpp_umad_flush(). Takes NULL. */
void ibrmpp_umad_close(struct ibrmpp_umad *transport);

/* For limits, ibrmpp_cancel() and ibrmpp_deadline(). Its times are those of ibrmpp_umad_now(). */
struct ibrmpp_endpoint *ibrmpp_umad_endpoint(struct ibrmpp_umad *transport);
uint64_t ibrmpp_umad_now(void);

/* An address in full, in host byte order. */
struct ibrmpp_umad_path {
	uint32_t qpn;
	uint32_t qkey; /* 0: that of QP1 */
	uint16_t lid;
	uint16_t pkey_index;
	uint8_t sl;
	uint8_t path_bits;
	uint8_t has_grh; /* the rest counts only if this is not 0 */
	uint8_t gid_index;
	uint8_t hop_limit;
	uint8_t traffic_class;
	uint16_t reserved;
	uint32_t flow_label;
	uint8_t gid[16];
};

void ibrmpp_umad_make_address(struct ibrmpp_address *address, const struct ibrmpp_umad_path *path);
void ibrmpp_umad_read_address(struct ibrmpp_umad_path *path, const struct ibrmpp_address *address);

/* Where the SA is now. -ENETDOWN if the port knows of no SM. */
int ibrmpp_umad_sa_address(struct ibrmpp_umad *transport, struct ibrmpp_address *address);

/* As ibrmpp_send(), and transmits at once. -EINVAL for a message of another class. */
int ibrmpp_umad_send(struct ibrmpp_umad *transport, const struct ibrmpp_address *to,
		     const void *message, size_t length, const struct ibrmpp_send_options *options);

/*
 * Runs all transfers until there is an event (1) or the time is up (0). -EINTR after a signal.
 * It reads the port, and drops what is there for other classes.
 */
int ibrmpp_umad_wait(struct ibrmpp_umad *transport, struct ibrmpp_event *event, int timeout);

/*
 * Waits until every send has ended, and discards all events on the way. Returns the error of the
 * first that failed, or -ETIMEDOUT.
 */
int ibrmpp_umad_flush(struct ibrmpp_umad *transport, int timeout);

/*
 * In place of ibrmpp_umad_wait(), for a caller that reads the port itself. Feed what umad_recv()
 * gave, with its length; -ENOMSG if it is of another class. After that, and at the endpoint's
 * deadline, take events until the result is 0.
 */
int ibrmpp_umad_feed(struct ibrmpp_umad *transport, const void *umad, int length);
int ibrmpp_umad_take_event(struct ibrmpp_umad *transport, struct ibrmpp_event *event);

/* For poll(), on hardware. */
int ibrmpp_umad_fd(const struct ibrmpp_umad *transport);

/* A packet that the port refuses counts as lost. This returns the last such error, and clears it.
 */
int ibrmpp_umad_transmit_error(struct ibrmpp_umad *transport);

/* Writes every packet from now on to a pcap file, which it replaces. NULL ends the capture. */
int ibrmpp_umad_capture(struct ibrmpp_umad *transport, const char *path);

/* Why the capture ended by itself, or 0. Transfers go on without it. */
int ibrmpp_umad_capture_error(const struct ibrmpp_umad *transport);

#ifdef __cplusplus
}
#endif

#endif
