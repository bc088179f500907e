/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The present model, behind its lock, which comes after OpenSM's subnet lock and before the
 * ledger's. The router holds it only for short steps, and whoever waits for it is next.
 */
#ifndef PLUGIN_STEER_ROUTING_H
#define PLUGIN_STEER_ROUTING_H

#include "plugin/core.h"
#include "plugin/steer/model.h"
#include "record/status.h"

enum tg_stage {
	TG_STAGE_IDLE,
	TG_STAGE_FINISHING, /* the unicast tables are sent, and OpenSM goes on to multicast */
	TG_STAGE_DISCOVERY, /* the model still holds, and OpenSM sends no multicast block */
	TG_STAGE_STALE, /* until OpenSM has routed */
	TG_STAGE_ROUTED, /* there is a new model, whose tables OpenSM is sending */
};

struct tg_routing_state {
	struct tg_model *model; /* NULL if no engine has routed, or the fabric is too large */
	enum tg_stage stage;
	bool tried; /* OpenSM has been through a routing */
	struct tg_routing_status status;
};

/* NULL without memory. */
struct tg_routing *tg_routing_new(struct tg_core *core);
void tg_routing_free(struct tg_routing *routing);

struct tg_core *tg_routing_core(const struct tg_routing *routing);

struct tg_routing_state *tg_routing_lock(struct tg_routing *routing);
void tg_routing_unlock(struct tg_routing *routing);

/* The same with the subnet lock for writing, whose hold is measured. For the router. */
struct tg_routing_state *tg_routing_enter(struct tg_routing *routing);
void tg_routing_leave(struct tg_routing *routing);

/* Whether that is the present model, and the switches may be changed by it. Under the lock. */
bool tg_routing_may_steer(const struct tg_routing *routing, const struct tg_model *model);

/* Copies the ledger's claims, and locates them unless `fabric` is NULL. */
void tg_routing_claims(struct tg_routing *routing, const struct tg_topology *topology,
		       struct tg_route_requests *requests);

/* Gives the ledger what has come of one claim. Under the lock; tg_core_tell() is to follow. */
void tg_routing_tell(struct tg_routing *routing, struct tg_route_requests *requests, uint32_t index,
		     const struct tg_outcome *outcome);

/* Takes back each claim's `clear` that the plan is about to undo. Likewise. */
void tg_routing_retract(struct tg_routing *routing, struct tg_route_requests *requests);

#endif
