/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Requests that no agent takes. The kernel of their host refuses a Get or Set, so that its sender
 * need not wait, even if no program runs there.
 */
#ifndef SIM_UNSERVED_H
#define SIM_UNSERVED_H

#include "sim/datagram.h"

/* Turns a request into its refusal. False if it gets none. */
bool tg_unserved_refuse(union tg_sim_mad *mad);

/*
 * ibsim returns a request alike if it has no route and if no program runs at its LID. So the
 * performance agent there is asked whether it can be reached. False if that does not matter.
 */
bool tg_unserved_ask(const struct tg_datagram *returned, struct tg_datagram *question);

/* Turns the answer to such a question into the refusal, and leaves other datagrams alone. */
void tg_unserved_translate(struct tg_datagram *datagram);

#endif
