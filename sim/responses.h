/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Linux refuses a response while its port has one with the same class, TID and LID that has not
 * completed. Here each completes at the end of the millisecond in which it was sent.
 */
#ifndef SIM_RESPONSES_H
#define SIM_RESPONSES_H

#include "sim/agents.h"

/* False if an equal one is still in progress. */
bool tg_response_begin(const struct tg_agent *agent, const struct umad_hdr *response, uint16_t lid,
		       uint64_t now);

#endif
