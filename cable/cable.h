/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A cable: its two ends, what they have signalled, and whether it is in service. */
#ifndef CABLE_CABLE_H
#define CABLE_CABLE_H

#include "cable/cause.h"
#include "cable/event.h"
#include "fabric/port.h"
#include "cable/signal.h"
#include "cable/versions.h"
#include "route/avoidance.h"
#include "trap/error-rate.h"

#define TG_REASON_SIZE 128
#define TG_NOTE_MOST 160 /* so that it fits in an event, after the outcome */

/* Of an end, from best to worst. A cable's health is that of its worse end. */
enum tg_state {
	TG_QUIET,
	TG_ACTIVE,
	TG_NOISY,
	TG_HELD, /* it is to be disabled, and a guard says no */
	TG_DISABLED,
	TG_STATES,
};

/* The signals of one end. A trap that is held back touches only the first cache line. */
struct tg_meter {
	struct tg_port_id id;
	tg_time last;
	uint64_t counts[TG_SIGNALS];
	uint32_t run; /* traps in this run, or in the last one if the port is quiet */
	float level; /* see cable/rate.h */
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
};

enum tg_use {
	TG_IN_USE,
	TG_OFF,
	TG_UNKNOWN, /* only as `seen`: it may be off, and its port has yet to say */
};

/* An operator's own words. */
struct tg_note {
	tg_time time; /* 0 if there is none */
	uint32_t uid;
	char text[TG_NOTE_MOST + 1];
};

/* What outlasts a restart. All zero for a cable that is simply in use. */
struct tg_admin_record {
	enum tg_use wanted; /* stored before anything is sent */
	enum tg_use seen; /* only ever from an answer to a request of ours */
	uint8_t side; /* the end that is switched off, or else the one that was named */
	bool ordered; /* `wanted` is an operator's wish, and not the policy's */
	bool reset; /* that end's switch was reset after the port was last seen off */
	bool recabled; /* the cable that was disabled no longer ends there */
	bool forced; /* the operator has taken the risk of whatever is in doubt */
	bool drained; /* by order: routes are to stay off the link */
	bool avoided; /* the same because it is noisy */
	bool unexplained; /* the port was found disabled, and no record said why */
	bool inherited; /* another SM has been master since this one last saw the port off */
	uint8_t relapses; /* automatic releases in a row */
	tg_time since; /* when it was first seen off, or 0 */
	tg_time probation_until; /* a disable before then is a relapse */
	tg_time muted_until;
	char reason[TG_REASON_SIZE];
	struct tg_note disable_note;
	struct tg_note mute_note;
	struct tg_note drain_note;
	struct tg_version version; /* of the last decision or order */
};

/* What routing has made of a link between switches. */
struct tg_routes {
	tg_time told_at; /* 0 until there is an outcome; it stands still while the link is clear */
	struct tg_outcome outcome;
	enum tg_avoid avoid; /* the wish that it answers */
	uint8_t announced; /* enum tg_obstacle, that an event has told of */
	bool drain_announced;
	bool spare; /* by the last outcome that could tell; see `appraised` */
	bool appraised; /* there has been one since OpenSM last routed */
	bool returning; /* a drain is released, and its routes are yet to be put back */

	/* On whether the engine can do without the link. */
	bool asking; /* for the policy; a link that is wanted off asks until it is judged */
	bool judged; /* by the present routing and options */
	bool cleared; /* it may go down, so all its traffic is to leave */
	uint8_t verdict; /* enum tg_hold */
};

/* The few cables that have a service to remember, and how far the work on it has come. */
struct tg_admin {
	struct tg_admin_record stored;
	struct tg_routes routes;
	struct tg_cable *cable; /* NULL in a free slot */
	uint8_t subject; /* the end that babbled or was named, which events are about */
	uint8_t attempts; /* failed readings and Sets, since `wanted` or `seen` changed */
	uint8_t sets;
	uint8_t unread; /* ends that a release has yet to read, to find one that is disabled */
	uint8_t ends_on; /* ends that it has found not to be */
	uint8_t hold; /* enum tg_hold, of a link that was off and is to be so again */
	bool held; /* that guard still says no */
	bool announced; /* the `disabling` event is out */
	bool dry_run_disabled; /* dry_run would have disabled it */
	bool insisted; /* ordered off while seen off, which a reading has yet to bear out */
	bool surveying; /* the ends are read because a sweep saw one disabled, not for a release */
	bool probing;
	bool outdated; /* the probe under way began before the last order or reset */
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

/* Of a cable that has lost its link, counted errors, or had a cause. */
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
	bool dead; /* it has been lost, and OpenSM's last routing does not know */
	tg_time skipped_at; /* the last change of its link that OpenSM did not sweep for, or 0 */
	uint8_t uncounted; /* losses, until each switch at an end has shown that it was not reset */
	uint8_t unconfirmed; /* a bit for each end that has yet to */
	tg_time lost_at;

	uint64_t uncollected[TG_ERROR_KINDS];
	float excess[2][TG_ERROR_KINDS]; /* each end's errors, beyond those that it may have */
	tg_time excess_at[2];
	tg_time poll_gap; /* of perfmgr */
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

static inline enum tg_use tg_cable_wanted(const struct tg_cable *cable)
{
	return cable->admin ? cable->admin->stored.wanted : TG_IN_USE;
}

static inline enum tg_use tg_cable_seen(const struct tg_cable *cable)
{
	return cable->admin ? cable->admin->stored.seen : TG_IN_USE;
}

static inline bool tg_cable_is_in_use(const struct tg_cable *cable)
{
	return tg_cable_wanted(cable) == TG_IN_USE && tg_cable_seen(cable) == TG_IN_USE;
}

static inline enum tg_oper_state tg_cable_oper(const struct tg_cable *cable)
{
	if (tg_cable_seen(cable) == TG_OFF)
		return TG_OPER_DISABLED;
	return cable->admin && cable->admin->stored.drained ? TG_OPER_DRAINED : TG_OPER_IN_USE;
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

/* NULL beyond the last. */
const char *tg_state_name(unsigned int state);

void tg_end_read(const struct tg_end *end, struct tg_port *port);

/* Takes over what `port` knows, and keeps the rest. */
void tg_end_update(struct tg_end *end, const struct tg_port *port);

#endif
