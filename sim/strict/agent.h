/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A node's management agents: ibsim's, with the checks and the memory that they lack. */
#ifndef SIM_STRICT_AGENT_H
#define SIM_STRICT_AGENT_H

#include "sim/strict/ibsim.h"
#include "sim/strict/model.h"

/* Whether it is a Get or Set for a node itself, and not for a program there. */
bool tg_agent_takes(const struct tg_datagram *request);

/*
 * Sends such a request from the client in `slot`, at `from`, to `arrival`. Returns false if
 * nothing comes of it: it was lost, or had the wrong M_Key, or its answer was lost.
 */
bool tg_agent_ask(unsigned int slot, const struct tg_sim_port *from, struct tg_sim_port *arrival,
		  struct tg_datagram *request, struct tg_output *answer, gint64 now);

#endif
