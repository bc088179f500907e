/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Orders, and what routing has to say to them beforehand. For our own threads. */
#ifndef PLUGIN_SERVE_ORDERS_H
#define PLUGIN_SERVE_ORDERS_H

#include "cable/orders.h"
#include "cable/preview.h"
#include "plugin/steer/routing.h"

/* As `preview` and `order` in struct tg_backend. */
void tg_orders_preview(struct tg_routing *routing, const struct tg_order *order,
		       struct tg_preview *preview);
bool tg_orders_give(struct tg_routing *routing, const struct tg_order *order,
		    char outcome[TG_DETAIL_SIZE], char warning[TG_DETAIL_SIZE]);

#endif
