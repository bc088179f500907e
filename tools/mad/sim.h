/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What a local port needs on ibsim and not on hardware. */
#ifndef TOOLS_MAD_SIM_H
#define TOOLS_MAD_SIM_H

#include "tools/mad/local.h"

bool tg_sim_read_state(struct tg_local *port, struct tg_local_state *state);

/* Asks for the requests that reach this port, until port->issm_fd is closed. */
bool tg_sim_claim(struct tg_local *port);

#endif
