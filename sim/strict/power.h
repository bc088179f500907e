/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Switching a node off and on, and what it forgets meanwhile. */
#ifndef SIM_STRICT_POWER_H
#define SIM_STRICT_POWER_H

#include "sim/strict/model.h"

/* Notes the block of a table that a Set has changed, so that a reset can clear it. */
void tg_power_note_set(struct tg_sim_node *node, const struct tg_datagram *set);
void tg_power_off(struct tg_sim_node *node, gint64 now);
void tg_power_on(struct tg_sim_node *node, gint64 now);

#endif
