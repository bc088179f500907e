/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the files of libibrmpp-umad share. */
#ifndef RMPP_UMAD_TRANSPORT_H
#define RMPP_UMAD_TRANSPORT_H

#include <infiniband/umad.h>
#include <stdbool.h>

#include "rmpp/umad/capture.h"
#include "rmpp/umad/ibrmpp-umad.h"

/* A request's next try, which waits until Linux has let go of the one before. */
struct tg_parked {
	struct tg_parked *next;
	struct ibrmpp_packet packet;
	uint64_t until;
};

struct ibrmpp_umad {
	struct ibrmpp_endpoint *endpoint;
	struct tg_capture capture;
	struct tg_parked *parked;
	size_t sends; /* whose event has not been taken */
	char ca[UMAD_CA_NAME_LEN];
	unsigned int reads;
	int port;
	int port_id;
	int agent_id;
	int transmit_error;
	uint32_t response_time; /* the longest of any request */
	uint8_t mgmt_class;
	bool owns_port;
	bool truncated;
};

void tg_address_to_umad(ib_mad_addr_t *umad, const struct ibrmpp_address *address);
void tg_address_from_umad(struct ibrmpp_address *address, const ib_mad_addr_t *umad);

/* Sends all that the endpoint has to send. */
void tg_wire_transmit(struct ibrmpp_umad *transport);

/* 1 if a MAD was there within the time, or 0. */
int tg_wire_receive(struct ibrmpp_umad *transport, int timeout);
void tg_wire_clear(struct ibrmpp_umad *transport);

#endif
