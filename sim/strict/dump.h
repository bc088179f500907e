/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Fills the model from ibsim's Dump, so that ibsim alone reads the topology. */
#ifndef SIM_STRICT_DUMP_H
#define SIM_STRICT_DUMP_H

#include "sim/strict/model.h"

void tg_dump_read_all(void);
/* After a console command that has changed the node's LIDs. */
void tg_dump_read_lids(const struct tg_sim_node *node);

#endif
