/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Asks OpenSM for the sweeps that our traps call for. */
#ifndef PLUGIN_ROUTING_H
#define PLUGIN_ROUTING_H

#include "plugin/plugin.h"

/* For the worker: notes the sweep that the work calls for. */
void tg_routing_work(struct tg_plugin *plugin, const struct tg_port *port);

/* For the worker: asks for the sweep that is due. Returns when it should run again. */
tg_time tg_routing_run(struct tg_plugin *plugin);

/* For OpenSM's sweeper: follows the stages of a heavy sweep. */
void tg_routing_follow(struct tg_plugin *plugin, osm_epi_event_id_t stage);

#endif
