/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Answers that a slow node has yet to send. */
#ifndef SIM_STRICT_DELAYS_H
#define SIM_STRICT_DELAYS_H

#include "sim/strict/clients.h"

/* Sends the answer once it is as old as the node's delay, whatever that is by then. */
void tg_delays_send(const struct tg_sim_node *node, struct tg_sim_client *client,
		    const struct tg_datagram *answer, const struct tg_datagram *failure,
		    gint64 now);
/* Sends those that are due, or their failure if the node is off. Returns when the next is due. */
gint64 tg_delays_release(gint64 now);

#endif
