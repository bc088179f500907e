/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Keeps routes off noisy ports, by OpenSM's health mark and its sweeps. */
#ifndef PLUGIN_ROUTING_H
#define PLUGIN_ROUTING_H

#include "plugin/plugin.h"

/* Brings the port's mark into line with its state. For the worker, under the subnet lock. */
void tg_routing_mark(struct tg_plugin *plugin, const struct tg_port *port);

/* For the worker: asks for the sweep that is due. Returns when it should run again. */
tg_time tg_routing_run(struct tg_plugin *plugin);

/* For OpenSM's sweeper: follows the stages of a heavy sweep. */
void tg_routing_follow(struct tg_plugin *plugin, osm_epi_event_id_t stage);

#endif
