/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The M_Key check of an end port. */
#ifndef SIM_STRICT_MKEY_H
#define SIM_STRICT_MKEY_H

#include "sim/strict/model.h"

/* Whether the port would act on this Get, Set or TrapRepress. */
bool tg_mkey_allows(struct tg_sim_port *port, const struct tg_datagram *smp, gint64 now);
/* For an SMP that has arrived: counts a violation, and starts or ends the lease. */
void tg_mkey_account(struct tg_sim_port *port, const struct tg_datagram *smp, gint64 now);
/* Writes the key, as far as the sender may know it, and the violations into a PortInfo. */
void tg_mkey_show(struct tg_sim_port *port, const struct tg_datagram *request, uint8_t *info);

#endif
