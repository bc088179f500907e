/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * ibsim's data socket, with the faults. Nothing here blocks: ibsim spins while our socket is full,
 * so waiting for room in its socket without reading ours would stop both.
 */
#ifndef SIM_WIRE_H
#define SIM_WIRE_H

#include "sim/datagram.h"
#include "sim/settings.h"

void tg_wire_init(int fd, const struct tg_settings *settings,
		  void (*receive)(const struct tg_datagram *datagram, uint64_t now));

/* A packet that finds the backlog full is lost. */
void tg_wire_send(const struct ibrmpp_address *to, const void *mad, uint64_t now);

/* Whether packets are waiting for room in the socket. */
bool tg_wire_is_busy(void);
void tg_wire_flush(void);

/* Passes a batch of packets to `receive`. True if more may be waiting. */
bool tg_wire_read(uint64_t now);

/* For the packets that reordering holds back. */
uint64_t tg_wire_deadline(void);
void tg_wire_expire(uint64_t now);
void tg_wire_release(uint64_t now);

#endif
