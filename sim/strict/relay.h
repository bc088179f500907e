/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Carries each datagram from a client, through ibsim, to whoever gets it. */
#ifndef SIM_STRICT_RELAY_H
#define SIM_STRICT_RELAY_H

#include "sim/strict/clients.h"

/* Whether a trap from the SM's own port comes with SLID 0, as some drivers pass it up. */
void tg_relay_set_zero_slid(bool on);
/* Takes at most `limit` datagrams. */
void tg_relay_from(struct tg_sim_client *client, unsigned int limit);
/* Delivers the traps that ibsim has raised. */
void tg_relay_traps(void);
/* Repeats the questions that an SM has left open. Returns when the next is due. */
gint64 tg_relay_ask_again(gint64 now);

#endif
