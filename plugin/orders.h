/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Carries out what an operator orders, and what a state file says. For the services' threads. */
#ifndef PLUGIN_ORDERS_H
#define PLUGIN_ORDERS_H

#include "plugin/plugin.h"

void tg_orders_connect(struct tg_backend *backend);

#endif
