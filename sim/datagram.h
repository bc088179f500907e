/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What crosses ibsim's data socket, and what the layer reads in a MAD's header. */
#ifndef SIM_DATAGRAM_H
#define SIM_DATAGRAM_H

#include <endian.h>
#include <infiniband/umad_types.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#include "rmpp/ibrmpp.h"

union tg_sim_mad {
	struct umad_hdr header;
	struct umad_vendor_packet vendor;
	uint8_t bytes[IBRMPP_MAD_SIZE];
};

struct tg_datagram {
	uint32_t dlid, slid; /* big-endian 16-bit values in native fields; SLID 0 means our own */
	__be32 dqp, sqp;
	__be32 status; /* not 0: a packet of ours that ibsim could not deliver */
	__be16 pkey, pkey_complement; /* padding to ibsim; other clients leave anything there */
	__be64 length;
	union tg_sim_mad mad;
};

static inline bool tg_is_smp_class(uint8_t mgmt_class)
{
	return mgmt_class == UMAD_CLASS_SUBN_LID_ROUTED ||
	       mgmt_class == UMAD_CLASS_SUBN_DIRECTED_ROUTE;
}

static inline bool tg_is_response(const struct umad_hdr *header)
{
	return (header->method & UMAD_METHOD_RESP_MASK) ||
	       header->method == UMAD_METHOD_TRAP_REPRESS ||
	       (header->mgmt_class == UMAD_CLASS_BM && (be32toh(header->attr_mod) & 1));
}

/* In milliseconds. */
static inline uint64_t tg_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

#endif
