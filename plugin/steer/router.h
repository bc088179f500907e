/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The thread that takes routes off links and puts them back, and gives the ledger its verdicts. */
#ifndef PLUGIN_STEER_ROUTER_H
#define PLUGIN_STEER_ROUTER_H

#include "plugin/act/sweeps.h"
#include "plugin/osm/wire.h"
#include "plugin/steer/routing.h"

/* NULL if it cannot be started. */
struct tg_router *tg_router_start(struct tg_routing *routing, struct tg_wire *wire,
				  struct tg_sweeper *sweeper);

/* It may be repeated, and is done by freeing too. */
void tg_router_stop(struct tg_router *router);
void tg_router_free(struct tg_router *router);

#endif
