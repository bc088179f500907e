/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What a port needs on ibsim and not on hardware. Only port.c and port-mad.c use this. */
#ifndef TOOLS_MAD_LOCAL_SIM_H
#define TOOLS_MAD_LOCAL_SIM_H

#include "tools/mad/local.h"

/* Comes before the first call of libibumad, when it is not yet known whether this is ibsim. */
void tg_sim_prepare(void);
bool tg_sim_is_device(const char *ca);
bool tg_sim_read_state(struct tg_local *port, struct tg_local_state *state);

/* Asks for, and gives up, the requests that reach this port. */
bool tg_sim_claim(struct tg_local *port);
void tg_sim_release(struct tg_local *port);

/* Turns an SM's question into its answer; false for any other MAD. */
bool tg_sim_answer(const struct tg_local *port, union tg_mad *mad);

#endif
