/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The counters that ibsim lacks: LinkDowned, 64-bit errors, and those of RS-FEC. */
#ifndef SIM_STRICT_COUNTERS_H
#define SIM_STRICT_COUNTERS_H

#include "sim/strict/model.h"
#include "sim/strict/protocol.h"

/* The attribute to ask ibsim for in place of the request's, if ibsim does not know that; or 0. */
uint16_t tg_counters_stand_in(const struct tg_sim_node *node, const struct tg_datagram *request);

/* Turns ibsim's answer into the node's. */
void tg_counters_answer(struct tg_sim_port *arrival, struct tg_datagram *request,
			struct tg_datagram *answer);

/* Adds its capability to the PortInfo of a port that has a LID. */
void tg_counters_announce(const struct tg_sim_node *node, uint8_t *port_info);

#endif
