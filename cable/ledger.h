/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The ledger of cables, as everything outside cable/ sees it. It has no clock, thread or I/O: time
 * is an argument, and what is to be done comes out as values. What takes a const ledger changes
 * nothing. A function with a cursor, which starts at 0, does a little at a time, and returns false
 * at the end.
 */
#ifndef CABLE_LEDGER_H
#define CABLE_LEDGER_H

#include "cable/copy.h"
#include "cable/hold.h"
#include "cable/observation.h"
#include "cable/order.h"
#include "cable/requests.h"
#include "cable/record.h"
#include "mad/mad.h"
#include "trap/outbox.h"
#include "fabric/inventory.h"

#define TG_MOST_PORTS (1u << 20)

struct tg_ledger;

/* The SM's own settings, which can change at any time. */
struct tg_sm_rules {
	bool babbling_port_policy;
	bool sweep_on_trap;
	bool sweep_off; /* at OpenSM's console, so the fabric is to stay as it is */
	bool foreign; /* it is another process: routes are its alone, and a sweep is our discovery
		       */
	bool cut_off; /* we cannot reach the fabric, so nothing is polled */
};

/* Our options, as far as decisions go by them. */
struct tg_rules {
	tg_time report_interval;
	tg_time auto_release;
	tg_time flap_window;
	tg_time flap_quiet;
	uint32_t flap_count;
	tg_time down_after;
	tg_time poll_interval;
	double max_ber;
	bool registers; /* the vendor's may be read */
	uint8_t actions[TG_CAUSES]; /* enum tg_action; that for traps is TG_AVOID */
	uint32_t max_disables;
	uint32_t min_uplinks; /* per cent */
	bool dry_run; /* or `observe` */
	bool observe;
	bool copies; /* SMs pass their records on, so those of a former master still count */
	uint64_t sm_guid;
	const char *protect;
	bool (*is_listed)(const char *protect, const struct tg_port *port);
};

/*
 * `run` tells this start of the SM from all others. The functions marked "Looks" call `look`, so
 * their caller holds whatever lock that needs. NULL without memory.
 */
struct tg_ledger *tg_ledger_new(uint32_t max_ports, uint64_t run, tg_look_fn *look, void *context);
void tg_ledger_free(struct tg_ledger *ledger);
void tg_ledger_configure(struct tg_ledger *ledger, const struct tg_rules *rules, tg_time now);
void tg_ledger_set_sm_rules(struct tg_ledger *ledger, struct tg_sm_rules rules);

/* Observations. */

/* In constant time. A trap that names no valid port comes with its outcome in `located`. */
enum tg_trap_outcome tg_ledger_observe_trap(struct tg_ledger *ledger,
					    const struct tg_observation *observation,
					    enum tg_trap_outcome located);
enum tg_trap_128 tg_ledger_observe_trap_128(struct tg_ledger *ledger, uint64_t guid, tg_time now);

/* The switch has lost its LID, so it was reset, which enables all its ports. */
void tg_ledger_observe_reset(struct tg_ledger *ledger, uint64_t guid, tg_time now);

/* Each looks. */
void tg_ledger_observe_port(struct tg_ledger *ledger, const struct tg_port_reading *reading,
			    tg_time now);
void tg_ledger_observe_sm_counts(struct tg_ledger *ledger, struct tg_port_id at,
				 const struct tg_counts *counts, tg_time now);

/* Of an Active link, with what both ends have enabled. */
void tg_ledger_observe_training(struct tg_ledger *ledger, struct tg_port_id at,
				struct tg_training training);

/* The next Active link whose training is not known, by a node's GUID. */
bool tg_ledger_next_untrained(const struct tg_ledger *ledger, uint32_t *cursor,
			      struct tg_port_id *of_node);

/* A Report has gone out. */
void tg_ledger_count_report(struct tg_ledger *ledger, const struct tg_report *report);

/* Sweeps, and the SM's role. */

/* Looks. Before a new topology: finds where the cables with an administrative record lead now. */
bool tg_ledger_follow_cabling(struct tg_ledger *ledger, uint32_t *cursor, tg_time now);

/*
 * It takes the topology over, and is then master; false without memory. One with names says that a
 * sweep has ended.
 */
bool tg_ledger_set_topology(struct tg_ledger *ledger, struct tg_topology *topology, tg_time now);

/* Holds the links that a sweep has found against the inventory. A standby only learns them. `plan`
 * is as in fabric/learn.h. */
void tg_ledger_learn(struct tg_ledger *ledger, const struct tg_topology *topology,
		     const struct tg_inventory_list *plan, tg_time begun, tg_time now);

/* Looks. Then gives each cable the causes that follow from that. It needs no cursor. */
bool tg_ledger_judge(struct tg_ledger *ledger, uint32_t *cursor, tg_time now);

/* Looks. After a sweep has ended: has ports read that are disabled with no record of it. */
bool tg_ledger_find_disabled(struct tg_ledger *ledger, uint32_t *cursor, tg_time now);

/* Another SM has been master and may have released any link, so no record disables one anew. */
void tg_ledger_mark_inherited(struct tg_ledger *ledger, tg_time now);

/* On losing mastership: nothing more is sent, and disables that have not begun are dropped. */
void tg_ledger_stand_down(struct tg_ledger *ledger, tg_time now);
bool tg_ledger_is_master(const struct tg_ledger *ledger);

/* Actions. */

enum tg_poll_kind {
	TG_POLL_PACED, /* one of those that poll_interval asks for */
	TG_POLL_FIRST,
	TG_POLL_SECOND, /* this and the next read the bit error rates too */
	TG_POLL_ONLY, /* there is no other, so the totals are judged */
};

struct tg_task {
	enum {
		TG_NO_TASK,
		TG_SEND_MAD,
		TG_REPORT_TRAPS,
		TG_ASK_FOR_SWEEP
	} kind;
	union {
		struct tg_mad mad; /* it must come back through tg_ledger_answer() */
		struct tg_work {
			struct tg_source source;
			uint32_t slot;
			uint8_t reports[TG_SIGNALS];
			bool light_sweep; /* OpenSM would have answered the trap with one */
		} work;
		struct tg_sweep_request {
			bool heavy; /* a link has gone off, or waits for the next routing */
			tg_time after; /* if not 0, a heavy sweep must begin after this time */
			bool required; /* whatever sweep_on_trap says */
		} sweep;
	};
};

/* When there is next a step to take. The second is quicker, and knows only of traps. */
tg_time tg_ledger_deadline(const struct tg_ledger *ledger);
bool tg_ledger_has_work(const struct tg_ledger *ledger);

/* Looks. Takes one step, which may yield a task. */
void tg_ledger_next_task(struct tg_ledger *ledger, tg_time now, struct tg_task *task);

/* Has every Active cable's counters read without a pause, whatever poll_interval says. */
void tg_ledger_begin_poll(struct tg_ledger *ledger, enum tg_poll_kind kind, tg_time now);

/* How many cables that poll has yet to begin with. */
uint32_t tg_ledger_poll_left(const struct tg_ledger *ledger);

/* For a TG_MODIFY of the ledger's, as tg_modify_fn. */
bool tg_ledger_modify(struct tg_ledger *ledger, struct tg_mad *mad, tg_time now);

/* Looks. Returns whether it has made `mad` the next of the same query, which is to be sent too. */
bool tg_ledger_answer(struct tg_ledger *ledger, struct tg_mad *mad, tg_time now);

enum tg_news {
	TG_NEWS_TO_STORE = 1 << 0, /* a new revision, or counts for the history */
	TG_NEWS_FOR_ROUTING = 1 << 1,
	TG_NEWS_EVENTS = 1 << 2,
};

/* What has changed since the last call. */
unsigned int tg_ledger_take_news(struct tg_ledger *ledger);
bool tg_ledger_take_event(struct tg_ledger *ledger, struct tg_event *event);

/* Routing. */

void tg_ledger_copy_requests(const struct tg_ledger *ledger, struct tg_route_requests *requests);

/* When that copy should be made again. */
tg_time tg_ledger_requests_due(const struct tg_ledger *ledger,
			       const struct tg_route_requests *requests);

/* Looks. The SM is about to route, or else has taken its last routes from the cache. */
void tg_ledger_follow_routing(struct tg_ledger *ledger, bool engine_runs, tg_time now);

/* What has come of one request. Either is ignored if the ledger asks for something else by now. */
void tg_ledger_set_outcome(struct tg_ledger *ledger, const struct tg_route_requests *requests,
			   uint32_t index, const struct tg_outcome *outcome, tg_time now);
void tg_ledger_set_check(struct tg_ledger *ledger, const struct tg_route_requests *requests,
			 uint32_t index, enum tg_hold objection, tg_time now);

/* Orders. */

/* Looks. Of a whole switch, links that are down count too, as they may come up. */
void tg_ledger_list_links(const struct tg_ledger *ledger, const struct tg_order *order,
			  struct tg_link_list *links);

/* Looks. Why a drain or a disable would be refused, or NULL. */
const char *tg_ledger_check_order(const struct tg_ledger *ledger, const struct tg_order *order,
				  tg_time now);

/* Looks. Says in `outcome` what it did, or why it refused. */
bool tg_ledger_order(struct tg_ledger *ledger, const struct tg_order *order, tg_time now,
		     char outcome[TG_DETAIL_SIZE]);

/* For an order that was given. Rewrites `outcome` if a reading has changed it. */
enum tg_order_progress tg_ledger_order_progress(const struct tg_ledger *ledger,
						const struct tg_order *order,
						char outcome[TG_DETAIL_SIZE]);

/* Reading. */

/* The next port that has a row in `ports`. The id is zero for a place that has none. */
bool tg_ledger_next_row(const struct tg_ledger *ledger, uint32_t *cursor, tg_time now,
			struct tg_port_id *id);

/* The same for the expected cables that are not Active, whether they are down yet or not. */
bool tg_ledger_next_inactive(const struct tg_ledger *ledger, uint32_t *cursor, tg_time now,
			     struct tg_port_id *id);

/* The same for the ports of Active cables that gave no counters when they were last asked. */
bool tg_ledger_next_unread(const struct tg_ledger *ledger, uint32_t *cursor, tg_time now,
			   struct tg_port_id *id);

/* Looks. The row of any port, whether the ledger has it or not. */
void tg_ledger_read_row(const struct tg_ledger *ledger, struct tg_port_id id,
			struct tg_moment moment, struct tg_record *record);

/* As it was last seen. False if it is the end of no cable in the ledger. */
bool tg_ledger_read_port(const struct tg_ledger *ledger, struct tg_port_id id,
			 struct tg_port *port);

/* The ends of the cables with an administrative record that are out of service, or of the rest. */
bool tg_ledger_visit_ends(const struct tg_ledger *ledger, uint32_t *cursor, bool out_of_service,
			  void (*visit)(void *context, struct tg_port_id id, const char *name),
			  void *context);

/* Each adds to a summary that starts zeroed. */
bool tg_ledger_summarize_inventory(const struct tg_ledger *ledger, uint32_t *cursor, tg_time now,
				   struct tg_inventory_summary *summary);
bool tg_ledger_summarize(const struct tg_ledger *ledger, uint32_t *cursor, tg_time now,
			 struct tg_summary *summary);

/* Storing. */

/* It rises with each change that should be stored at once. A Set waits until its own is. */
uint64_t tg_ledger_revision(const struct tg_ledger *ledger);

/* All changes up to that revision are stored, or cannot be. Returns whether that is news. */
bool tg_ledger_stored(struct tg_ledger *ledger, uint64_t revision);

/* All of a snapshot but its records, and then each of those. */
void tg_ledger_begin_snapshot(const struct tg_ledger *ledger, struct tg_moment moment,
			      struct tg_snapshot *snapshot);
bool tg_ledger_next_stored(const struct tg_ledger *ledger, uint32_t *cursor,
			   struct tg_moment moment, struct tg_record *record);

/* Likewise. Counts are added up, and a cable that is out of service stays as it is. */
void tg_ledger_begin_restore(struct tg_ledger *ledger, const struct tg_snapshot *snapshot,
			     struct tg_moment moment);
void tg_ledger_restore(struct tg_ledger *ledger, const struct tg_record *record,
		       struct tg_moment moment);

/*
 * Takes one step of a merge, and returns false once it is done. Of each cable the later record
 * stands. Where neither SM knew of the other's, it is that of the SM that was master last.
 */
bool tg_ledger_merge(struct tg_ledger *ledger, struct tg_merge *merge, tg_time now);

/* It changes with what is expected, and is never 0 once anything is. */
uint32_t tg_ledger_inventory_version(const struct tg_ledger *ledger);
bool tg_ledger_list_inventory(const struct tg_ledger *ledger, uint32_t *cursor,
			      struct tg_inventory_list *list);

/* A master adds the list to what it expects. Any other SM expects nothing else from then on. */
void tg_ledger_expect(struct tg_ledger *ledger, const struct tg_inventory_list *list);

/* Hands out the next page of counts. No count is handed out twice. */
void tg_ledger_collect(struct tg_ledger *ledger, struct tg_collection *collection);

#endif
