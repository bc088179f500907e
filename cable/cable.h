/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A cable: its two ends, what they have signalled, and whether it is in service. */
#ifndef CABLE_CABLE_H
#define CABLE_CABLE_H

#include "cable/hold.h"
#include "cable/states.h"
#include "trap/error-rate.h"

/* The signals of one end. A trap that is held back touches only the first cache line. */
struct tg_meter {
	struct tg_port_id id;
	tg_time last;
	uint64_t counts[TG_SIGNALS];
	uint32_t run; /* traps in this run, or in the last one if the port is quiet */
	float level; /* see cable/detect/traps.h */
	uint8_t state;
	uint8_t in_run; /* a bit for each signal that has come in this run */
	uint8_t held_back; /* a bit for each signal that is owed a reminder */
	uint8_t streak; /* traps under a minute apart, whatever the runs */
	bool chronic;
	bool queued;
	bool reminding; /* a timer is set for what is held back */

	tg_time first;
	tg_time run_start;
	tg_time guards_due; /* when they may be asked again */
	tg_time reported_at[TG_SIGNALS];
	uint32_t cable; /* its slot in the ledger */
	uint32_t producer; /* this and `notice_type` are echoed in Reports */
	uint16_t changes; /* enum tg_change, not yet handed out */
	uint8_t reports[TG_SIGNALS]; /* the same for Reports */
	uint8_t notice_type;
	uint8_t hold; /* enum tg_hold */
} __attribute__((aligned(64)));

/* A struct tg_port as it was last seen, kept small. */
struct tg_end {
	struct tg_port_id id; /* zero while this end is not known */
	uint64_t node_guid;
	char *name; /* or NULL */
	struct tg_meter *meter; /* NULL until it has trapped or an order has named it */
	uint16_t lid;
	uint8_t lmc;
	uint8_t type;
	uint8_t panel;
};

/* Whether the routing engine can do without a link. */
enum tg_check {
	TG_UNCHECKED, /* a link that is to be disabled asks until it is checked */
	TG_CHECK_WANTED, /* by the policy, before it decides */
	TG_CHECKED, /* by the present routing and options */
};

/* Whether any table would change if a damped link went. */
enum tg_spare {
	TG_SPARE_UNKNOWN, /* no outcome has told since OpenSM last routed */
	TG_SPARE,
	TG_NOT_SPARE,
};

/* What routing has made of a link between switches. */
struct tg_routes {
	tg_time told_at; /* 0 until there is an outcome; it stands still while the link is clear */
	struct tg_outcome outcome;
	enum tg_avoid avoid; /* the request that it answers */
	enum tg_avoid announced_avoid; /* this and the next are what events have told of */
	enum tg_obstacle announced_obstacle;
	enum tg_spare spare;
	enum tg_check check;
	enum tg_hold objection; /* from the last check */
};

enum tg_query_state {
	TG_NO_QUERY,
	TG_QUERY_RUNNING,
	TG_QUERY_OUTDATED, /* it began before the last order or reset */
};

/* How far a released link has come in showing that it is sound. */
struct tg_proof {
	tg_time step_at; /* when it began to wait for the link, or for a reading; 0 at first */
	tg_time active_at; /* when the link became Active, once its check has begun */
	tg_time ask_at; /* when its counters may next be asked for */
	tg_time clean_since; /* 0 until both ends' counters have been read */
	uint64_t errors; /* of both ends, at that time */
	tg_time until; /* when it will have passed or failed, at the latest */
};

/* The administrative record, which only a cable that is not simply in service has. */
struct tg_admin {
	struct tg_cable *cable; /* NULL in a free slot */
	enum tg_admin_state state; /* only tg_admin_change() sets it */
	struct tg_admin_record stored;
	struct tg_routes routes;
	struct tg_proof proof;
	enum tg_query_state query;
	enum tg_hold hold; /* the last that an event has told of */
	uint8_t subject; /* the end that babbled or was named, which events are about */
	uint8_t attempts; /* failed readings and Sets, since `wanted` or `seen` changed */
	uint8_t sets;
	uint8_t ends_left; /* that a search has yet to read */
	uint8_t ends_on; /* that it has found not to be disabled */
	bool announced; /* the `disabling` event is out */
	uint32_t copy; /* the last of the ledger's `copies` that had this cable */
	uint64_t revision; /* of the ledger, when `wanted` last changed */
	tg_time due;
	tg_time wanted_at;
	tg_time retry_at;
	tg_time set_at;
	tg_time enabled_at;
	tg_time kept_until; /* so that whoever gave an order can read its outcome */
	const char *finding; /* what has become of the last order, or NULL */
	const char *failure; /* why the last order is not carried out, or NULL */
};

/* The health record, of a cable that has lost its link, counted errors, or had a cause. */
struct tg_health {
	struct tg_cable *cable; /* NULL in a free slot */
	struct tg_condition conditions[TG_CAUSES];
	tg_time touched;
	uint8_t subject; /* the end that events are about */
	uint8_t hold; /* enum tg_hold, for a cause other than traps */
	bool reconsider; /* the guards are to be asked when its meter is next served */
	tg_time guards_due;

	uint64_t flaps;
	uint64_t collected_flaps; /* those that a history has */
	tg_time losses[TG_MOST_FLAPS]; /* the last that were counted, by `flaps` */
	uint8_t port_state; /* enum tg_phase */
	tg_time changed_at;
	bool dead; /* routes avoid the lost link until OpenSM reroutes */
	tg_time skipped_at; /* the last change of its link that OpenSM did not sweep for, or 0 */
	uint8_t uncounted; /* losses, until each switch at an end has shown that it was not reset */
	uint8_t unconfirmed; /* a bit for each end that has yet to */
	tg_time lost_at;
	uint8_t latest_losses; /* counted since the link was last Active */
	bool up_untold; /* the link has come up, and its peer has yet to be confirmed */
	uint8_t up_side; /* the end that showed it first */
	uint8_t reboots; /* of its host, in a row */
	tg_time rebooted_at;
	uint8_t outage; /* enum tg_outage */

	uint64_t uncollected[TG_ERROR_KINDS];
	tg_time poll_gap; /* between the readings that last showed errors */
};

struct tg_cable {
	struct tg_end ends[2];
	struct tg_admin *admin; /* or NULL */
	struct tg_health *health; /* likewise */
};

static inline bool tg_cable_has(const struct tg_cable *cable, enum tg_cause cause)
{
	return cable->health && cable->health->conditions[cause].since;
}

/* A bit for each. */
unsigned int tg_cable_causes(const struct tg_cable *cable);

static inline enum tg_use tg_admin_wanted(const struct tg_admin *admin)
{
	return tg_admin_states[admin->state].wanted;
}

static inline enum tg_use tg_admin_seen(const struct tg_admin *admin)
{
	return tg_admin_states[admin->state].seen;
}

static inline bool tg_admin_is_reading(const struct tg_admin *admin)
{
	return admin->state == TG_ADMIN_SEARCHING || admin->state == TG_ADMIN_CONFIRMING;
}

static inline void tg_admin_outdate_query(struct tg_admin *admin)
{
	admin->query = admin->query ? TG_QUERY_OUTDATED : TG_NO_QUERY;
}

static inline void tg_routes_expire_check(struct tg_routes *routes)
{
	routes->check = routes->check == TG_CHECKED ? TG_UNCHECKED : routes->check;
}

static inline enum tg_use tg_cable_wanted(const struct tg_cable *cable)
{
	return cable->admin ? tg_admin_wanted(cable->admin) : TG_IN_USE;
}

static inline enum tg_use tg_cable_seen(const struct tg_cable *cable)
{
	return cable->admin ? tg_admin_seen(cable->admin) : TG_IN_USE;
}

static inline bool tg_cable_is_in_use(const struct tg_cable *cable)
{
	return tg_cable_wanted(cable) == TG_IN_USE && tg_cable_seen(cable) == TG_IN_USE;
}

static inline enum tg_outage tg_cable_outage(const struct tg_cable *cable)
{
	return tg_cable_has(cable, TG_CAUSE_DOWN) ? cable->health->outage : TG_NO_OUTAGE;
}

static inline enum tg_oper_state tg_cable_oper(const struct tg_cable *cable)
{
	const enum tg_outage outage = tg_cable_outage(cable);

	if (tg_cable_seen(cable) == TG_OFF)
		return TG_OPER_DISABLED;
	if (cable->admin && cable->admin->stored.drained)
		return TG_OPER_DRAINED;
	return outage && outage != TG_OUTAGE_HOST ? TG_OPER_DOWN : TG_OPER_IN_USE;
}

/* Whether it has a cause that a restart could not find again, or not at once. */
static inline bool tg_cable_has_lasting_cause(const struct tg_cable *cable)
{
	const unsigned int lasting = 1 << TG_CAUSE_FLAPPING | 1 << TG_CAUSE_ERRORS |
				     1 << TG_CAUSE_REBOOTING | 1 << TG_CAUSE_DOWN;

	return tg_alarming_causes(tg_cable_causes(cable), tg_cable_outage(cable)) & lasting;
}

/* Whether it is drained because it has failed its proof. */
static inline bool tg_admin_has_failed_proof(const struct tg_admin *admin)
{
	return admin->state == TG_ADMIN_DRAINED && *admin->stored.reason;
}

static inline bool tg_cable_is_unexplained(const struct tg_cable *cable)
{
	return cable->admin && cable->admin->stored.unexplained;
}

static inline bool tg_cable_is_muted(const struct tg_cable *cable, tg_time now)
{
	return cable->admin && now < cable->admin->stored.muted_until;
}

static inline bool tg_cable_joins_switches(const struct tg_cable *cable)
{
	return cable->ends[0].type == TG_NODE_SWITCH && cable->ends[1].type == TG_NODE_SWITCH;
}

static inline bool tg_meter_is_noisy(const struct tg_meter *meter)
{
	return meter && (meter->state == TG_NOISY || meter->state == TG_HELD);
}

/* The port that is switched off and on. */
static inline const struct tg_end *tg_admin_target(const struct tg_admin *admin)
{
	return &admin->cable->ends[admin->stored.side];
}

/* Which of its ends the port is. */
static inline unsigned int tg_cable_side(const struct tg_cable *cable, struct tg_port_id id)
{
	return !tg_same_port(cable->ends[0].id, id);
}

/* What the operator is shown. */
enum tg_state tg_cable_state(const struct tg_cable *cable, unsigned int side);

void tg_end_read(const struct tg_end *end, struct tg_port *port);

/* Takes over what `port` knows, and keeps the rest. */
void tg_end_update(struct tg_end *end, const struct tg_port *port);

/* A copy of the cable, which may be NULL, with what the snapshot knows. It borrows the names. */
struct tg_cable tg_cable_as_seen(const struct tg_cable *cable, struct tg_port_snapshot *snapshot);

#endif
