/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Carries the steering's requests to the switches. For the router, under the routing lock. */
#ifndef CORE_ROUTE_UNICAST_H
#define CORE_ROUTE_UNICAST_H

#include "core/state.h"

/* A Get for a switch of the model, by a path that avoids what its routes do. */
struct tg_mad tg_unicast_address(const struct tg_model *model, uint32_t at, enum tg_queue queue,
				 uint16_t attribute);

/* Takes the answers, and returns whether any is to a switch query. */
bool tg_unicast_collect(struct tg_core *core);

/* Until the window is full, or there are no more. */
void tg_unicast_send(struct tg_core *core);

/* True once, when the last switch query that was out has been answered. */
bool tg_unicast_end_queries(struct tg_router *router);

#endif
