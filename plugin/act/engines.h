/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Has OpenSM's routing engines count hops without the links that they are to avoid.
 *
 * A health mark alone is not enough. The hop count to a neighbour ignores it, and only least-hop
 * ports are used, so a spine whose one cable to a leaf is marked has no route to that leaf's
 * hosts, while every other leaf goes on sending it their traffic.
 */
#ifndef PLUGIN_ACT_ENGINES_H
#define PLUGIN_ACT_ENGINES_H

#include "plugin/core.h"

/* For OpenSM's sweeper, since the engines are set up after the plugins. It may be repeated. */
void tg_engines_wrap(struct tg_core *core);

#endif
