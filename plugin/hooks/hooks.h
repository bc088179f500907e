/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The places where the plugin stands between OpenSM and what it receives. Each hook is for good. */
#ifndef PLUGIN_HOOKS_HOOKS_H
#define PLUGIN_HOOKS_HOOKS_H

#include "plugin/state.h"

/* While the plugin is created: the dispatcher's handlers for traps, and for PortInfo. */
void tg_traps_hook(struct tg_plugin *plugin);
void tg_port_info_hook(struct tg_plugin *plugin);

/* At the first sweep. The second fails if the port's bind handle is not as we know it. */
void tg_engines_hook(struct tg_plugin *plugin);
bool tg_port_hook(struct tg_plugin *plugin);

/* At each sweep, as perfmgr may bind after the first. Until then no counters are read. */
void tg_perfmgr_hook(struct tg_plugin *plugin);
bool tg_perfmgr_send(struct tg_plugin *plugin, const struct tg_mad *mad, uint32_t tid);

/* Takes the SMP if it is one of our traps, and that needs no waiting. The caller frees it. */
bool tg_traps_try_take(struct tg_plugin *plugin, const osm_madw_t *madw);

/* For the thread that reports the event, which holds perfmgr's lock and so excludes the others. */
void tg_perfmgr_note(struct tg_plugin *plugin, const osm_epi_pe_event_t *event);
bool tg_perfmgr_is_on(const osm_opensm_t *osm);

/* As in struct tg_sm_ops and struct tg_table_ops. No LID-routed SMP can be sent. */
uint32_t tg_port_next_tid(void *plugin);
bool tg_port_send(void *plugin, const struct tg_mad *mad, uint32_t tid);
void tg_engines_hand_over_trees(void *plugin, bool wanted);

#endif
