/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the kernel's MAD layer does between the agents and the wire. */
#ifndef SIM_TRAFFIC_H
#define SIM_TRAFFIC_H

#include "sim/agents.h"

int tg_traffic_send(struct tg_agent *agent, const struct ib_user_mad *umad, size_t length,
		    uint64_t now);
void tg_traffic_receive(const struct tg_datagram *datagram, uint64_t now);

/* Sends what the agents have ready, until the wire is busy. */
void tg_traffic_flush(uint64_t now);

uint64_t tg_traffic_deadline(void);
void tg_traffic_expire(uint64_t now);

#endif
