/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Puts ourselves around the steps of OpenSM's routing engines. */
#ifndef PLUGIN_STEER_ENGINES_H
#define PLUGIN_STEER_ENGINES_H

#include "plugin/steer/routing.h"

/* For OpenSM's sweeper, since the engines are set up after the plugins. */
void tg_engines_wrap(struct tg_routing *routing);

/*
 * Whether the multicast trees of the model's engine come past us: only while some link is avoided,
 * as OpenSM's own builder has no hook. The caller holds the subnet lock for writing.
 */
void tg_engines_follow(const struct tg_model *model);

#endif
