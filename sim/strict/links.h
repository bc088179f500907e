/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A link is up in ibsim only while it has a cable, power and two enabled ports, and has trained. */
#ifndef SIM_STRICT_LINKS_H
#define SIM_STRICT_LINKS_H

#include "sim/strict/model.h"

/* It holds for the links that are training, too. */
void tg_links_set_training_time(gint64 time);
/* Brings up the links that have trained, and returns when the next will have. */
gint64 tg_links_finish_training(gint64 now);

/* Both ports must be free. */
void tg_link_plug(struct tg_sim_port *port, struct tg_sim_port *peer, gint64 now);
/* With `quiet`, neither end's trap 128 reaches the SM. */
void tg_link_unplug(struct tg_sim_port *port, bool quiet, gint64 now);
/* What a Set of the physical state does. Any but Disabled makes the link train anew. */
void tg_link_set_physical_state(struct tg_sim_port *port, enum tg_physical_state state, gint64 now);
/* Takes the link down, and lets it train if it can. */
void tg_link_restart(struct tg_sim_port *port, gint64 now);

/* Notes the block of a table that a Set has changed, so that a reset can clear it. */
void tg_power_note_set(struct tg_sim_node *node, const struct tg_datagram *set);
void tg_power_off(struct tg_sim_node *node, gint64 now);
void tg_power_on(struct tg_sim_node *node, gint64 now);

#endif
