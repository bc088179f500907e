/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Traps that are sent again until they are repressed. */
#ifndef SIM_STRICT_TRAPS_H
#define SIM_STRICT_TRAPS_H

#include "sim/strict/model.h"

/* 0 turns resending off, and forgets the traps that wait. */
void tg_traps_set_interval(gint64 interval);
/* A client has sent a trap in the name of this end port. */
void tg_traps_raised(struct tg_sim_port *port, const struct tg_datagram *trap, gint64 now);
/* ibsim has sent trap 128 if this is a switch, or has found no route for it. */
void tg_traps_link_changed(struct tg_sim_node *node, gint64 now);
void tg_traps_repressed(const struct tg_sim_port *port, const struct tg_datagram *repress);
void tg_traps_forget(const struct tg_sim_node *node);
unsigned int tg_traps_waiting(const struct tg_sim_node *node);
/* Sends those that are due, and returns when the next is. */
gint64 tg_traps_resend(gint64 now);

#endif
