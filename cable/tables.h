/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The inside of the ledger: its tables, queues and timers. All but the names get their memory at
 * the start, and touch it only as it is used. A port is an end of one cable at most.
 */
#ifndef CABLE_TABLES_H
#define CABLE_TABLES_H

#include "cable/cable.h"
#include "cable/heap.h"
#include "cable/ledger.h"
#include "fabric/pool.h"
#include "cable/reach.h"
#include "fabric/index.h"
#include "mad/sequencer.h"
#include "fabric/inventory.h"

#define TG_MOST_DETOURS (TG_MOST_ADMINS / 2) /* the rest is left to orders and disables */
#define TG_MOST_HEALTHS 32768
#define TG_MOST_SWITCHES 8192
#define TG_LEDGER_EVENTS 320 /* one call raises a few, or one for each port of a switch */

/* Apart from its meter, because no trap of a flood touches it. */
struct tg_report_counts {
	uint64_t collected[TG_SIGNALS]; /* of the meter's counts, those that a history has */
	uint64_t sent[TG_SIGNALS];
	uint32_t reported[TG_SIGNALS];
};

/* A switch that has sent trap 128, been reset, or has many bad cables. */
struct tg_switch_record {
	struct tg_port_id id; /* that of its port 0 */
	tg_time touched;
	tg_time trap_at;
	uint32_t run; /* of trap 128 */
	tg_time lost_at; /* when it last lost a link to another switch */
	tg_time booted_at; /* earlier losses of link went with a reset; TG_NEVER while it boots */

	/* The state of its query. */
	bool intercepted; /* a trap was kept from OpenSM, so that the sweep is ours to ask for */
	bool busy;
	bool again;
	uint8_t attempts;
	tg_time sampled_at; /* when only its ports to failing switches were last read */
	tg_time cleared_at; /* its PortStateChange, by us */
	tg_time undecided_since;

	tg_time suspect_until; /* 0 unless it is suspect */
	tg_time announce_at; /* the suspicion; 0 once that is done */
	uint8_t bad_cables, cables;
};

/* The steps are explained in cable/port-query.c. */
struct tg_port_query {
	struct tg_admin *admin; /* NULL while it is idle */
	struct tg_port_id target;
	unsigned int step;
	struct tg_path near, far;
	uint64_t far_guid;
	uint8_t hop;
	bool unconfigured; /* by its port 0, the switch has been reset */
	struct tg_port_info info;
};

/* The steps are explained in cable/switch-query.c. */
struct tg_switch_query {
	struct tg_switch_record *record; /* NULL while it is idle */
	unsigned int step;
	struct tg_path path;
	unsigned int number, ports;
	bool intercepted; /* as in the record, when the query began */
	bool changed; /* some port that is not damped is not as OpenSM has it */
	bool state_change; /* PortStateChange, as it was read */
	tg_time sent_at;
	uint8_t sm_state; /* the port's, as OpenSM had it then */
};

/* The steps are explained in cable/counter-query.c. */
struct tg_counter_query {
	struct tg_known_cable *cable; /* NULL while it is idle */
	struct tg_port_id ends[2];
	unsigned int side, step;
	bool urgent;
	bool present; /* the cable, as the query began; otherwise only its modules are read */
	uint8_t modules; /* enum tg_module_need */
	struct tg_counts counts;
	struct tg_counts first_counts; /* of the end before, or zero */
	struct tg_register_query registers;
};

/* The rounds in which every Active cable's counters are read. */
struct tg_poll {
	tg_time round_at; /* 0 before the first */
	enum tg_poll_kind kind;
	uint32_t rounds;
	uint32_t cursor;
	uint32_t silent_devices; /* in a row */
	tg_time devices_rest_until; /* no new one is asked for its registers before then */
	uint32_t first_urgent; /* no cable below this slot has `poll_now` */
	struct tg_counter_query queries[TG_COUNTER_WINDOW];
	uint64_t errors[TG_ERROR_KINDS];
};

/* The passes in which the inventory is turned into causes. */
struct tg_judging {
	tg_time due; /* TG_NEVER while there is nothing to go by */
	tg_time next; /* the same for the pass after this */
	enum {
		TG_JUDGE_HEALTHS,
		TG_JUDGE_CABLES
	} phase;
	uint32_t cursor;
	uint32_t unlisted, unlisted_so_far; /* findings that have got no health record */
	bool compared; /* a sweep has ended since this SM became master */
	tg_time swept_at; /* when the last began */
};

struct tg_ledger {
	struct tg_rules rules;
	struct tg_sm_rules sm;
	bool policy_reviewed; /* babbling_port_policy, when the causes were last reviewed */
	tg_look_fn *look;
	void *look_context;

	struct tg_pool meters;
	struct tg_index meter_index;
	struct tg_report_counts *report_counts; /* by the meter's slot */
	uint32_t *queue; /* of meters that need attention */
	uint32_t queue_head;
	uint32_t queue_length;
	struct tg_heap timers;
	struct tg_heap spare; /* candidates for eviction, checked when they are taken */
	uint64_t outcomes[TG_TRAP_OUTCOMES];
	uint64_t evicted;
	uint64_t evicted_traps;
	enum {
		TG_COLLECTED,
		TG_COUNTED,
		TG_COUNTS_TOLD
	} counting; /* for the history */

	struct tg_pool cables;
	struct tg_index end_index;
	uint32_t unchecked; /* the cables below this slot are yet to be checked after a sweep */

	struct tg_inventory inventory;
	struct tg_judging judging;
	struct tg_poll poll;

	struct tg_pool healths;
	tg_time health_due; /* when they are next to be gone through */
	tg_time health_next; /* the same for the round after this */
	uint32_t health_cursor;
	tg_time health_pruned_at;

	struct tg_pool switches;
	struct tg_index switch_index;
	struct tg_heap switch_timers;
	struct tg_switch_query switch_queries[TG_SWITCH_WINDOW];
	uint32_t suspects;
	tg_time suspects_due;
	bool setting_announced;

	struct tg_pool admins;
	struct tg_heap admin_timers;
	struct tg_port_query port_queries[TG_PORT_WINDOW];
	struct tg_budget budget;
	struct tg_budget dry_run_budget;
	uint64_t revision; /* rises with each change that should be stored at once */
	uint64_t stored; /* the last revision that was stored, or that could not be */

	uint64_t run; /* this start of the SM, as in struct tg_version */
	struct tg_version_vector versions;
	uint64_t took_over; /* the highest version before this SM became master */
	uint32_t copies; /* of another SM's records, that have been merged */

	uint64_t requests; /* rises with each change in what is asked of routing */
	uint64_t revision_told, requests_told; /* by tg_ledger_take_news() */
	tg_time more_losses_until; /* a switch is dying, so a plan made before then is in vain */
	tg_time listening_since; /* no silence before then counts */

	struct tg_reach *reach; /* NULL unless this SM is master */
	uint64_t other_sms[TG_MOST_SMS]; /* their port GUIDs, or 0 */
	bool settled; /* no sweep is known to be under way, or owed to a reset switch */
	struct tg_sweep_request sweep;

	struct tg_event events[TG_LEDGER_EVENTS];
	uint32_t event_head;
	uint32_t event_count;
	struct tg_arena arena;
};

/* Slots below each pool's `high` may be read. In a free one, the id or the cable is zero. */
#define tg_meter_at(ledger, slot) ((struct tg_meter *)(ledger)->meters.slots + (slot))
#define tg_cable_at(ledger, slot) ((struct tg_cable *)(ledger)->cables.slots + (slot))
#define tg_admin_at(ledger, slot) ((struct tg_admin *)(ledger)->admins.slots + (slot))
#define tg_health_at(ledger, slot) ((struct tg_health *)(ledger)->healths.slots + (slot))
#define tg_switch_at(ledger, slot) ((struct tg_switch_record *)(ledger)->switches.slots + (slot))

/* Every slot that has been used, the free ones too. */
#define TG_EACH_SLOT(pool, type, each)                                                             \
	for (__typeof__(type) *(each) = (pool).slots; (each) < (type *)(pool).slots + (pool).high; \
	     (each)++)
#define TG_ALL_ADMINS(ledger, each) TG_EACH_SLOT((ledger)->admins, struct tg_admin, each)
#define TG_ALL_HEALTHS(ledger, each) TG_EACH_SLOT((ledger)->healths, struct tg_health, each)
#define TG_ALL_SWITCHES(ledger, each) \
	TG_EACH_SLOT((ledger)->switches, struct tg_switch_record, each)

static inline uint32_t tg_meter_slot(const struct tg_ledger *ledger, const struct tg_meter *meter)
{
	return meter - tg_meter_at(ledger, 0);
}

static inline struct tg_cable *tg_meter_cable(const struct tg_ledger *ledger,
					      const struct tg_meter *meter)
{
	return tg_cable_at(ledger, meter->cable);
}

static inline struct tg_port_id tg_meter_key(const void *table, uint32_t slot)
{
	return ((const struct tg_meter *)table)[slot].id;
}

static inline struct tg_meter *tg_ledger_find_meter(const struct tg_ledger *ledger,
						    struct tg_port_id id)
{
	const uint32_t slot = tg_index_find(&ledger->meter_index, tg_meter_key, id);

	return slot == TG_NO_SLOT ? NULL : tg_meter_at(ledger, slot);
}

/* By either end. */
struct tg_cable *tg_ledger_find_cable(const struct tg_ledger *ledger, struct tg_port_id id);

/* Finds or adds a port's cable. Before the next call, use a new one or drop it. */
struct tg_cable *tg_ledger_get_cable(struct tg_ledger *ledger, struct tg_port_id id);

/* Drops the cable if it has no meter, administrative record or health record. */
void tg_ledger_drop_if_unused(struct tg_ledger *ledger, struct tg_cable *cable);

/* Gives the cable an end that no other has, where it has none. */
void tg_ledger_add_end(struct tg_ledger *ledger, struct tg_cable *cable, struct tg_port_id id);

/* Moves an end, with its meter, to where `to` has none. */
void tg_ledger_move_end(struct tg_ledger *ledger, struct tg_cable *from, unsigned int side,
			struct tg_cable *to);

/* Takes an end off its cable. If it has a meter it gets a cable of its own. */
void tg_ledger_split(struct tg_ledger *ledger, struct tg_cable *cable, unsigned int side);

/*
 * Finds or adds the port's meter. A full table evicts the port that has been quiet longest, or else
 * an active one. NULL if all are noisy or queued, or have a record or a cause.
 */
struct tg_meter *tg_ledger_get_meter(struct tg_ledger *ledger, struct tg_port_id id);

void tg_meters_enqueue(struct tg_ledger *ledger, struct tg_meter *meter);

/* The first queued meter, or else one whose time has come, or NULL. File it when done with it. */
struct tg_meter *tg_meters_take(struct tg_ledger *ledger, tg_time now);
void tg_meters_file(struct tg_ledger *ledger, struct tg_meter *meter, tg_time deadline);

/* When tg_meters_take() will next return a meter. */
tg_time tg_meters_deadline(const struct tg_ledger *ledger);

/* Finds or adds the cable's record; a new one is about `side`. NULL if `most` exist already. */
struct tg_admin *tg_ledger_get_admin(struct tg_ledger *ledger, struct tg_cable *cable,
				     unsigned int side, uint32_t most);
void tg_ledger_drop_admin(struct tg_ledger *ledger, struct tg_admin *admin);

/* Whether what is stored of its causes is kept on standing down, for the next master. */
static inline bool tg_ledger_passes_on(const struct tg_ledger *ledger, const struct tg_cable *cable)
{
	return ledger->rules.copies && cable->admin &&
	       (cable->admin->stored.avoided || tg_cable_has_lasting_cause(cable));
}

/* Whether we can keep routes off the link. */
static inline bool tg_ledger_steers(const struct tg_ledger *ledger, const struct tg_cable *cable)
{
	return !ledger->sm.foreign && tg_cable_joins_switches(cable);
}

/* Marks the record as last changed by this SM. */
static inline void tg_admin_new_version(struct tg_ledger *ledger, struct tg_admin *admin)
{
	admin->stored.version = tg_versions_next(&ledger->versions, ledger->run);
}

/* Asks for a heavy sweep that begins after that time, whatever sweep_on_trap says. */
static inline void tg_ledger_require_sweep(struct tg_ledger *ledger, tg_time change)
{
	ledger->sweep.after = tg_later(ledger->sweep.after, change);
	ledger->sweep.required = true;
}

static inline void tg_ledger_look(const struct tg_ledger *ledger, struct tg_port_id id,
				  struct tg_port_snapshot *snapshot)
{
	ledger->look(ledger->look_context, id, snapshot);
}

/* Has the inventory judged at that time, or sooner. */
static inline void tg_ledger_judge_at(struct tg_ledger *ledger, tg_time when)
{
	if (!ledger->judging.compared)
		return;
	ledger->judging.due = tg_earlier(ledger->judging.due, when);
	ledger->judging.next = tg_earlier(ledger->judging.next, when);
}

/* Has its counters read out of turn if it is Active, and its modules if they need it. */
static inline void tg_ledger_poll_now(struct tg_ledger *ledger, struct tg_known_cable *known)
{
	known->poll_now = true;
	ledger->poll.first_urgent =
		MIN(ledger->poll.first_urgent, known - tg_known_cable_at(&ledger->inventory, 0));
}

/* There is more for the history to collect. */
static inline void tg_totals_changed(struct tg_ledger *ledger)
{
	ledger->counting = ledger->counting ?: TG_COUNTED;
}

/* After any change to a cable that routing or the directed routes may go by. */
void tg_ledger_touch(struct tg_ledger *ledger, const struct tg_cable *cable);

/* The one place where an administrative state changes. */
void tg_admin_change(struct tg_ledger *ledger, struct tg_admin *admin, enum tg_admin_input input);

/* Sets when the record is next due. During a port query, the timer waits for its end. */
void tg_ledger_schedule(struct tg_ledger *ledger, struct tg_admin *admin, tg_time when);

/* Queues an event about one end of the cable, and returns it for more to be filled in. */
__attribute__((format(printf, 6, 7))) struct tg_event *
tg_ledger_say(struct tg_ledger *ledger, enum tg_event_kind kind, const struct tg_cable *cable,
	      unsigned int side, tg_time now, const char *format, ...);

/* The same for the end that the record is about. */
#define tg_admin_say(ledger, admin, kind, now, ...) \
	tg_ledger_say(ledger, kind, (admin)->cable, (admin)->subject, now, __VA_ARGS__)

#endif
