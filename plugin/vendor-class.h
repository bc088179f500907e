/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Sends the queries of NVIDIA's registers through OpenSM's port, which has no agent for their class
 * until we need one.
 */
#ifndef PLUGIN_VENDOR_CLASS_H
#define PLUGIN_VENDOR_CLASS_H

#include "plugin/state.h"

/* For the worker. */
bool tg_vendor_class_send(struct tg_plugin *plugin, const struct tg_mad *mad, uint32_t tid);

/* Once the worker has stopped. No answer reaches the core afterwards. */
void tg_vendor_class_close(struct tg_plugin *plugin);

#endif
