/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* NVIDIA's class 0x0a, which ibsim lacks: GeneralInfo, and the registers PLIB, PPCNT and PDDR. */
#ifndef SIM_STRICT_REGISTERS_H
#define SIM_STRICT_REGISTERS_H

#include "sim/strict/model.h"

#define TG_VENDOR_MADS 0x0a

/* Makes the node's answer from the request. False if it gives none, for a wrong key. */
bool tg_registers_answer(struct tg_sim_port *arrival, const struct tg_datagram *request,
			 struct tg_datagram *answer);

/* Takes words such as serial=MT01 temperature=80. Returns why it failed, or NULL. */
const char *tg_registers_set(struct tg_sim_port *port, const char *words);

#endif
