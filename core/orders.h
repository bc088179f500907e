/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Orders, and what routing has to say to them beforehand. For our own threads. */
#ifndef CORE_ORDERS_H
#define CORE_ORDERS_H

#include "core/state.h"

/* As `preview` and `order` in struct tg_backend. */
void tg_orders_preview(void *core, const struct tg_order *order, struct tg_preview *preview);
bool tg_orders_give(void *core, const struct tg_order *order, char outcome[TG_DETAIL_SIZE],
		    char warning[TG_DETAIL_SIZE]);

#endif
