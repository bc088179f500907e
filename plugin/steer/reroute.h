/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * What goes with each of OpenSM's own routings. The engine routes the whole fabric as if we had
 * never moved an entry, and the detours are made afresh before OpenSM sends a block. For its
 * sweeper.
 */
#ifndef PLUGIN_STEER_REROUTE_H
#define PLUGIN_STEER_REROUTE_H

#include "plugin/steer/routing.h"

/* Runs an engine's steps, and returns whether it has routed. */
typedef bool tg_route_fn(void *context);

/* With the subnet lock held for writing. */
void tg_reroute_run(struct tg_routing *routing, struct osm_routing_engine *engine,
		    tg_route_fn *route, void *context);

/* At each stage of a heavy sweep, with no lock held. */
void tg_reroute_note(struct tg_routing *routing, osm_epi_event_id_t stage, const void *data);

/* Takes a tree that OpenSM has just built off the avoided links. With the lock for writing. */
void tg_reroute_tree(struct tg_routing *routing, uint16_t mlid);

#endif
