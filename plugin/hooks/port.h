/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Our SMPs go through OpenSM's port, but not through its queue or its count of outstanding SMPs,
 * for which each phase of a sweep waits. So we stand before the port's two callbacks. Our answers
 * end there, and so do our traps whenever the subnet lock is free. That spares each a trip through
 * OpenSM's dispatcher, which costs more than the rest together and is where SA requests wait.
 */
#ifndef PLUGIN_HOOKS_PORT_H
#define PLUGIN_HOOKS_PORT_H

#include "plugin/state.h"

/* For OpenSM's sweeper, once the port is bound. False if its bind handle is not as we know it. */
bool tg_port_hook(struct tg_plugin *plugin);

/* As in struct tg_sm_ops. Only directed-route SMPs can take this way. */
uint32_t tg_port_next_tid(void *plugin);
bool tg_port_send(void *plugin, const struct tg_mad *mad, uint32_t tid);

#endif
