/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What a port needs on ibsim and not on hardware. Only port.c and port-mad.c use this. */
#ifndef TOOLS_PORT_SIM_H
#define TOOLS_PORT_SIM_H

#include "tools/port.h"

/* Comes before the first call of libibumad, when it is not yet known whether this is ibsim. */
void tg_sim_prepare(void);
bool tg_sim_is_device(const char *ca);
bool tg_sim_read_state(struct tg_port *port, struct tg_port_state *state);

/* Asks for, and gives up, the requests that reach this port. */
bool tg_sim_claim(struct tg_port *port);
void tg_sim_release(struct tg_port *port);

/* Turns an SM's question into its answer; false for any other MAD. */
bool tg_sim_answer(const struct tg_port *port, union tg_mad *mad);

#endif
