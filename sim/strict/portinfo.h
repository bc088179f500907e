/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* PortInfo as hardware checks, keeps and shows it. */
#ifndef SIM_STRICT_PORTINFO_H
#define SIM_STRICT_PORTINFO_H

#include "sim/strict/model.h"

enum tg_set_result {
	TG_SET_ACCEPTED,
	TG_SET_INVALID,
	TG_SET_BAD_KEY
};

/* The port that a request names, or NULL. */
struct tg_sim_port *tg_portinfo_subject(struct tg_sim_port *arrival,
					const struct tg_datagram *request);
/* False for a reserved value, or a change of state that the port cannot make. */
bool tg_portinfo_is_valid(const struct tg_sim_port *port, struct tg_datagram *set);
/* Turns the fields that the port would ignore into "no change". */
void tg_portinfo_trim(const struct tg_sim_port *port, struct tg_datagram *set);
/* Does our part of a trimmed Set that ibsim has accepted. */
void tg_portinfo_apply(struct tg_sim_port *port, struct tg_datagram *set, gint64 now);
/* Corrects the PortInfo in ibsim's answer. */
void tg_portinfo_show(struct tg_sim_port *port, const struct tg_datagram *request, uint8_t *info);

void tg_portinfo_log(struct tg_sim_port *port, struct tg_datagram *set, enum tg_set_result result);
void tg_portinfo_print_log(const struct tg_sim_port *port);

/* Whether the port would act on this Get, Set or TrapRepress. */
bool tg_mkey_allows(struct tg_sim_port *port, const struct tg_datagram *smp, gint64 now);
/* For an SMP that has arrived: counts a violation, and starts or ends the lease. */
void tg_mkey_account(struct tg_sim_port *port, const struct tg_datagram *smp, gint64 now);
/* Writes the key, as far as the sender may know it, and the violations into a PortInfo. */
void tg_mkey_show(struct tg_sim_port *port, const struct tg_datagram *request, uint8_t *info);

#endif
