/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* All that the core holds. Each part belongs to the file that its comment names, with its lock. */
#ifndef CORE_STATE_H
#define CORE_STATE_H

#include <pthread.h>
#include <stdatomic.h>

#include "service/copies.h"
#include "core/host.h"
#include "core/inbox.h"
#include "core/route/model.h"
#include "fabric/directory.h"
#include "mad/sequencer.h"
#include "service/thread.h"
#include "trap/limiter.h"
#include "plan/plan.h"

#define TG_REJECT_BURST 5

enum tg_thread {
	TG_WORKER,
	TG_ROUTER,
	TG_THREADS,
};

/* core/lock.c */
struct tg_guarded {
	pthread_mutex_t lock;
	struct tg_ledger *ledger;
	struct tg_options options;
	bool must_observe;
	atomic_bool observing; /* it is read without the lock, for every trap */
};

/* core/log.c */
struct tg_log {
	pthread_mutex_t lock;
	struct tg_limiter limit;
	uint64_t unlogged;
};

/* core/names.c */
struct tg_names {
	pthread_mutex_t lock;
	struct tg_directory directory;
	_Atomic tg_time stale_at;
	uint64_t reviewed; /* the directory's `changes`, when `protect` was last held against it */
	char unmatched[TG_LIST_SIZE];
};

/* core/mads.c */
struct tg_mads {
	pthread_mutex_t lock;
	struct tg_sequencer sequencer;
	tg_time expires;
	/* Of the SM's own SMPs. */
	_Atomic tg_time failed_at;
	_Atomic uint64_t multicast_sets;
	atomic_bool multicast_awaited;
};

/* core/sweeps.c */
struct tg_sweeper {
	pthread_mutex_t lock;
	struct tg_sweeps sweeps;
	bool ordered; /* sweep_on_trap has no say in the sweep that is wanted */
};

/* core/observe.c */
struct tg_observer {
	struct tg_inbox readings;
	struct tg_inbox counts; /* that the SM has read */
	atomic_bool established; /* a sweep has ended since this SM became master */
	_Atomic tg_time intercepted_at; /* a trap 128, since the last sweep began */

	pthread_mutex_t lock; /* of the traps that acted on no port */
	struct tg_limiter limit;
	struct tg_reject {
		struct tg_notice notice;
		uint16_t sender;
		enum tg_trap_outcome outcome;
		uint64_t total;
	} rejects[TG_REJECT_BURST];
	unsigned int waiting;
	uint64_t rejected;
};

/* core/link-query.c */
struct tg_link_query {
	struct tg_port_id of_node;
	struct tg_port_info answers[2];
	unsigned int answered; /* a bit for each end */
	bool asking;
};

struct tg_link_queries {
	atomic_bool wanted; /* another round */
	/* The worker's own. */
	uint32_t cursor; /* TG_NO_SLOT between rounds */
	tg_time retry_at; /* of another round, after a port has not answered; or 0 */
	struct tg_link_query queries[TG_LINK_WINDOW];
};

/* core/discovery.c */
struct tg_discovery {
	_Atomic unsigned int news; /* from the thread that sweeps */
	_Atomic tg_time begun_at; /* its last sweep */
	pthread_mutex_t lock; /* it comes before the subnet lock */
	enum tg_sm_state state;
	bool established; /* this SM has ended a sweep as master since it last stood down */
	bool stood_by; /* since it was last master */
	_Atomic unsigned int role_changes; /* for the worker to tell of */
	/* core/plan.c, under the same lock */
	struct tg_plan *plan; /* or NULL */
	bool plan_followed; /* by the inventory, with the nodes as they were at: */
	uint64_t plan_nodes; /* the directory's `changes` and `present` together */
};

enum tg_stage {
	TG_STAGE_IDLE,
	TG_STAGE_FINISHING, /* the unicast tables are sent, and the SM goes on to multicast */
	TG_STAGE_DISCOVERY, /* the model still holds, and the SM sends no multicast block */
	TG_STAGE_STALE, /* until there is a model of the SM's next routing */
	TG_STAGE_ROUTED, /* there is one, whose tables the SM is sending */
};

struct tg_routing_state {
	enum {
		TG_NEVER_ROUTED,
		TG_MODEL_PENDING, /* it is yet to be made from `copy` */
		TG_MODEL_MADE,
	} progress;
	struct tg_routing_copy copy;
	struct tg_model *model; /* NULL until it is made, and if that has failed */
	uint32_t routings; /* so far */
	enum tg_stage stage;
	char too_large_for[TG_ENGINE_NAME_SIZE]; /* the engine for which an event has said so */
	struct tg_routing_status status;
};

/* core/route/routing.c */
struct tg_routing {
	pthread_mutex_t building; /* while a model is made from the copy; it comes first */
	pthread_mutex_t turnstile; /* or the router could take the lock again and again */
	pthread_mutex_t lock;
	struct tg_routing_state state;
	tg_time entered_at;
};

/* core/route/multicast.c */
struct tg_multicast {
	struct tg_model *model; /* held: that of the last pass */
	uint64_t changes; /* the steering's, and the SM's Sets, as that began */
	uint64_t sets;
	enum {
		TG_PASS_OVER,
		TG_PASS_READING,
		TG_PASS_MOVING,
		TG_PASS_CUTTING,
		TG_PASS_JOINING
	} step;
	unsigned int block;
	uint32_t crossing; /* its groups that have yet to be tried */
	uint64_t sets_at_read;
	unsigned int out;
	bool failed;
};

/* core/route/router.c and unicast.c */
struct tg_router {
	struct tg_model *model; /* held: that in which the requests are located; or NULL */
	struct tg_route_requests requests;
	tg_time copy_at; /* even if the ledger asks for nothing new */
	tg_time planning_since; /* 0 once the plan is done */
	tg_time listen_at; /* new requests wait until then, so that they starve no rollout */
	bool untold;
	tg_time tell_at;
	unsigned int out; /* SMPs; it changes under the routing lock, where others may read it */
	unsigned int queries_out;
	bool queried; /* a switch has answered, so the requests are to be followed again */
};

struct tg_core {
	struct tg_host host;
	struct tg_backend backend;
	struct tg_warnings warnings;
	struct tg_copies copies;
	tg_time started; /* since 1970 */

	struct tg_wakeup wakeups[TG_THREADS];
	pthread_t threads[TG_THREADS];
	unsigned int running;
	atomic_bool stopping;
	struct tg_arena arena;

	struct tg_guarded guarded;
	struct tg_log log;
	struct tg_names names;
	struct tg_mads mads;
	struct tg_sweeper sweeper;
	struct tg_observer observer;
	struct tg_link_queries links;
	struct tg_discovery discovery;
	struct tg_routing routing;
	struct tg_multicast multicast;
	struct tg_router router;
};

/* Calls one of the host's operations. */
#define TG_SM(core, operation, ...) ((core)->host.ops->operation((core)->host.sm, ##__VA_ARGS__))

static inline void tg_core_wake_thread(struct tg_core *core, enum tg_thread thread)
{
	tg_wakeup_signal(&core->wakeups[thread]);
}

#endif
