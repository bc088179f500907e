/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The core, as its host sees it. Unless a comment says otherwise, any of the host's threads may
 * call these with no lock held, and none of them waits for anything but a lock.
 */
#ifndef CORE_HOST_H
#define CORE_HOST_H

#include "core/sm.h"
#include "service/backend.h"

struct tg_core;

struct tg_host {
	const struct tg_sm_ops *ops;
	void *sm;
	uint64_t guid; /* of the SM's port */
	const char *options; /* our words, as in event_plugin_options */
	const struct tg_options *parsed; /* in place of those, or NULL */
	const char *config_file; /* or NULL */
	bool config_optional; /* this and the next are as in struct tg_backend */
	const char *watch_options;
	const char *cache_folder;
	tg_time mad_timeout; /* this and the next are as in mad/sequencer.h */
	unsigned int mad_retries;
	unsigned int link_window; /* SMPs for link speeds at once; 0 for one, as inside an SM */
};

/* NULL without memory. */
struct tg_core *tg_core_new(const struct tg_host *host);
void tg_core_free(struct tg_core *core);

/* Starts the worker and the router, or returns false. Stopping may be repeated, as freeing does. */
bool tg_core_start(struct tg_core *core);
void tg_core_stop(void *context);

/* One turn of each of those threads. They return when the next is due, unless it is woken first. */
tg_time tg_worker_turn(struct tg_core *core);
tg_time tg_router_turn(struct tg_core *core);

const struct tg_backend *tg_core_backend(const struct tg_core *core);
void tg_core_options(void *context, struct tg_options *options);

/* Wakes the worker. */
void tg_core_wake(struct tg_core *core);

/* Publishes an event that concerns no port. */
__attribute__((format(printf, 3, 4))) void
tg_core_say(struct tg_core *core, enum tg_event_kind kind, const char *format, ...);

/* So that the history shows when nobody was watching. A standby never was. */
void tg_core_say_stopped(struct tg_core *core);

/* From now on as with the option `observe`, whatever that says. */
void tg_core_observe_for_good(struct tg_core *core);
bool tg_core_is_observing(const struct tg_core *core);

/* For a host that takes the worker's turns itself. The polls are as in cable/ledger.h. */
bool tg_core_take_wakeup(struct tg_core *core);
void tg_core_begin_poll(struct tg_core *core, enum tg_poll_kind kind);
uint32_t tg_core_poll_left(struct tg_core *core);
bool tg_core_awaits_answers(struct tg_core *core);

/* Observations. The first three may come under the subnet lock. */

/* Trap 129, 130 or 131. `located` is TG_REPORTED, or else why `at` is no valid port. */
void tg_core_trap(struct tg_core *core, const struct tg_notice *notice, uint16_t sender,
		  struct tg_port_id at, enum tg_trap_outcome located);
enum tg_trap_128 tg_core_trap_128(struct tg_core *core, uint64_t guid);
void tg_core_switch_reset(struct tg_core *core, uint64_t guid);

/* The SM has read or set a switch's port, whose state it had as another, or found a host reset. */
void tg_core_port_changed(struct tg_core *core, const struct tg_port_reading *reading);
bool tg_core_wants_port_changes(const struct tg_core *core);

/* The SM has read a port's counters. The id has the node's GUID. */
void tg_core_counters(struct tg_core *core, struct tg_port_id of_node,
		      const struct tg_counts *counts);

void tg_core_report_sent(struct tg_core *core, const struct tg_report *report);

enum tg_sender {
	TG_SENT_BY_SM,
	TG_SENT_BY_CORE,
	TG_SENT_FOR_BOTH, /* by the core, and the SM is to see a good answer too */
};

/* For each SMP that has ended, the SM's own too. `response` is NULL if there was none. */
enum tg_sender tg_core_answer(struct tg_core *core, uint32_t tid, uint16_t attribute,
			      const uint8_t *response);

/* Sweeps. These are for the one thread that sweeps. */

enum tg_sweep_stage {
	TG_SWEEP_BEGUN,
	TG_SWEEP_DISCOVERED,
	TG_SWEEP_ROUTED, /* the unicast tables are sent */
	TG_SWEEP_ENDED,
	TG_REROUTED, /* the tables are sent after a routing with no discovery */
	TG_ROLE_CHANGED, /* which ends a sweep too */
};

/* `engine` has routed last, or is NULL. Returns whether the SM is to drop its cache of routes. */
bool tg_core_sweep_stage(struct tg_core *core, enum tg_sweep_stage stage,
			 const struct tg_engine *engine);

/* Before the first sweep, if another SM has been master since this one last ran. */
void tg_core_note_predecessor(struct tg_core *core);

/* Runs an engine, and returns whether it has routed. It is to avoid the channels in any `marks`. */
typedef bool tg_route_fn(void *context, const struct tg_topology *topology, const uint8_t *marks);

/*
 * With the subnet lock held for writing. The engine routes as if no entry had ever been moved, and
 * the detours are made afresh before the SM sends a block.
 */
void tg_core_route(struct tg_core *core, const struct tg_engine *engine, tg_route_fn *route,
		   void *context);

/* Likewise. Takes the tree that the SM has just built for that group off the avoided links. */
void tg_core_move_tree(struct tg_core *core, unsigned int group);

#endif
