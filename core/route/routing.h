/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The present model, behind its lock, which comes after the subnet lock and before the ledger's.
 * The router holds it only for short steps, and whoever waits for it is next.
 */
#ifndef CORE_ROUTE_ROUTING_H
#define CORE_ROUTE_ROUTING_H

#include "core/state.h"

struct tg_routing_state *tg_routing_lock(struct tg_core *core);
void tg_routing_unlock(struct tg_core *core);

/* For our own threads, with no lock held. It first makes the model, if there is only a copy. */
struct tg_routing_state *tg_routing_lock_made(struct tg_core *core);

/* With the subnet lock for writing, whose hold is measured. For the router. */
struct tg_routing_state *tg_routing_enter(struct tg_core *core);
void tg_routing_leave(struct tg_core *core);

/* The rest are under the lock. */

/* Makes that the present model. NULL, if an engine has routed, is told of as too large. */
void tg_routing_set_model(struct tg_core *core, struct tg_model *model);

/* Whether that is the present model, and the switches may be changed by it. */
bool tg_routing_may_steer(struct tg_core *core, const struct tg_model *model);

/* Gives the ledger what has come of one request. tg_core_tell() is to follow. */
void tg_routing_tell(struct tg_core *core, struct tg_route_requests *requests, uint32_t index,
		     const struct tg_outcome *outcome);

/* Takes back each request's `clear` that the plan is about to undo. Likewise. */
void tg_routing_retract(struct tg_core *core, struct tg_route_requests *requests);

/* Copies the ledger's requests, and locates them unless `topology` is NULL. It needs no lock. */
void tg_routing_requests(struct tg_core *core, const struct tg_topology *topology,
			 struct tg_route_requests *requests);

/* As tg_core_sweep_stage(). */
bool tg_reroute_note(struct tg_core *core, enum tg_sweep_stage stage,
		     const struct tg_engine *engine);

#endif
