/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * A cable as data, as the socket, the state file and the in-band table carry it. Times are
 * nanoseconds since 1970, or 0 for never. Texts are safe to print.
 */
#ifndef CABLE_RECORD_H
#define CABLE_RECORD_H

#include <glib.h>

#include "cable/budget.h"
#include "cable/event.h"
#include "cable/versions.h"
#include "trap/error-rate.h"

#define TG_MOST_ADMINS 8192 /* cables with an administrative record */
#define TG_MOST_SMS 64 /* besides this one */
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

/* What is stored of a cable besides its administrative state. All zero if it is simply in use. */
struct tg_admin_record {
	uint8_t side; /* the end that is switched off, or else the one that was named */
	bool ordered; /* the last decision was an operator's, and not the policy's */
	bool forced; /* the operator has taken the risk of whatever is in doubt */
	bool unexplained; /* the port was found disabled, and no record said why */
	bool reset; /* its switch was reset after the port was last seen off */
	bool recabled; /* the cable that was disabled no longer ends there */
	bool inherited; /* another SM has been master since this one last saw the port off */
	bool drained; /* an order to drain stands, also while the link is disabled */
	bool avoided; /* routes keep off the link for one of its causes */
	bool proving; /* it is released, and gets no routes until it has shown that it is sound */
	tg_time check; /* how long it is then to be without an error or a loss, or 0 */
	uint8_t relapses; /* automatic releases in a row */
	tg_time since; /* when it was first seen off, or 0 */
	tg_time probation_until; /* a disable before then is a relapse */
	tg_time muted_until;
	char reason[TG_REASON_SIZE]; /* for the disable, or why its proof has failed */
	struct tg_note disable_note;
	struct tg_note mute_note;
	struct tg_note drain_note;
	struct tg_version version; /* of the last decision or order */
};

struct tg_end_record {
	struct tg_port port;
	enum tg_state state;
	bool tracked; /* it has a row of its own in `ports` */
	bool chronic;
	bool routed_around;
	bool switched_off; /* this is the end that is disabled */
	tg_time first; /* trap */
	tg_time last;
	tg_time since; /* the start of its run, or when it was disabled */
	double rate; /* traps a second, over the last few seconds */
	uint32_t run;
	uint64_t traps[TG_SIGNALS];
	uint64_t reported[TG_SIGNALS]; /* notices raised, reminders too */
	uint64_t sent[TG_SIGNALS]; /* Reports, to all subscribers together */
	uint64_t errors[TG_ERROR_KINDS]; /* that its counters have shown to this run of the SM */
};

/* What the fabric has yet to confirm. */
enum tg_pending {
	TG_PENDING_NOTHING,
	TG_PENDING_DISABLE,
	TG_PENDING_RELEASE,
	TG_PENDING_DRAIN,
};

/* What is left on a link that routes are to avoid. */
struct tg_routes_record {
	tg_time time; /* when they were counted; 0 if they are not */
	uint64_t routes;
	uint32_t groups;
	char why[TG_REASON_SIZE];
};

enum tg_link_status {
	TG_STATUS_UNKNOWN,
	TG_STATUS_ACTIVE,
	TG_STATUS_INIT,
	TG_STATUS_DOWN,
};

struct tg_condition_record {
	tg_time since; /* 0 unless it holds */
	tg_time last;
	tg_time until; /* if it does not show again; 0 if no time ends it */
	uint8_t relapses;
	bool preexisting;
	char evidence[TG_EVIDENCE_SIZE];
};

/* A row of `ports` is the record of a cable, seen from the row's port. */
struct tg_record {
	struct tg_end_record end;
	struct tg_end_record peer; /* zero if it is not known */
	enum tg_use wanted; /* it is stored before anything is sent */
	enum tg_use seen; /* only ever from an answer to a query of ours */
	struct tg_admin_record admin; /* its `side` is 0 for `end`, and 1 for `peer` */
	char reason[TG_REASON_SIZE]; /* why `end` is held or disabled */
	struct tg_routes_record left;
	tg_time release_at;
	enum tg_pending pending;
	char failure[TG_REASON_SIZE]; /* why the last order is not carried out */
	uint32_t causes; /* a bit for each */
	uint8_t suspect; /* enum tg_suspect */
	uint64_t flaps;
	struct tg_condition_record conditions[TG_CAUSES];
	uint8_t outage; /* enum tg_outage */
	uint8_t link; /* enum tg_link_status */
	tg_time proving_until;
	struct tg_port expected; /* what a miswired `end` should lead to, or zero */
};

/* NULL beyond the last. */
const char *tg_state_name(unsigned int value);

static inline unsigned int tg_record_alarms(const struct tg_record *record)
{
	return tg_alarming_causes(record->causes, record->outage);
}

static inline bool tg_record_is_muted(const struct tg_record *record)
{
	return record->admin.muted_until;
}

/* The port that is switched off and on, or else the one that was named. */
static inline struct tg_port_id tg_record_target(const struct tg_record *record)
{
	return (record->admin.side ? &record->peer : &record->end)->port.id;
}

/* Whether a ledger could have written its ends. Nothing else may be put into one. */
static inline bool tg_record_is_cable(const struct tg_record *record)
{
	return record->end.port.id.guid && tg_record_target(record).guid &&
	       !tg_same_port(record->end.port.id, record->peer.port.id);
}

/* Whether this row's peer has a row too, which is the one to stand for the cable. */
bool tg_record_is_second(const struct tg_record *record);

/* The one ranking, for qsort(): by state or having a cause, unmuted first, then by traps. */
int tg_record_worst_first(const void *first, const void *second);

/* Sorts an array of struct tg_record so, and keeps the first `most`, each port once. */
void tg_records_keep_worst(GArray *records, size_t most);

/* Adds a record, and keeps the array at about twice `most`. End with tg_records_keep_worst(). */
void tg_records_offer(GArray *records, const struct tg_record *record, size_t most);

/* Each trap that was received has exactly one. The policy gives the first three. */
enum tg_trap_outcome {
	TG_REPORTED,
	TG_HELD_BACK,
	TG_UNTRACKED, /* the ledger is full of ports that matter more */
	TG_UNKNOWN_LID,
	TG_FOREIGN,
	TG_NO_SUCH_PORT,
	TG_TRAP_OUTCOMES,
};

/* Of ports, or of cables. A cable is in the state of its worse end. */
struct tg_census {
	uint64_t all[TG_STATES];
	uint64_t unmuted[TG_STATES];
	uint64_t chronic; /* and not muted */
	uint64_t muted;
	uint64_t drained;
	uint64_t unexplained; /* and so in no state above */
};

#define TG_MOST_GONE 16 /* switches that are listed */

struct tg_gone_switch {
	struct tg_port port;
	uint32_t hosts; /* behind it */
	char host_names[TG_REASON_SIZE]; /* as many as fit */
};

/* The inventory, held against the fabric. What is muted is in none of its findings. */
struct tg_inventory_summary {
	bool pending; /* no sweep has ended since this SM became master */
	uint64_t expected;
	uint64_t planned; /* of those */
	uint64_t active;
	uint64_t at_hosts_off;
	uint64_t at_gone_switches;
	uint64_t unlisted; /* for lack of room, in the inventory or in the ledger */
	uint64_t unread; /* Active, with a port that does not give its counters */
	struct tg_port unread_port; /* one of those */
	uint64_t without_registers; /* nodes of NVIDIA's that have not said whether they have any */
	uint64_t errors[TG_ERROR_KINDS];
	uint32_t gone_count;
	struct tg_gone_switch gone[TG_MOST_GONE];
};

/* The ledger's totals. */
struct tg_summary {
	uint64_t received;
	uint64_t outcomes[TG_TRAP_OUTCOMES];
	struct tg_census ports;
	struct tg_census cables;
	uint64_t causes[TG_CAUSES]; /* of cables that are not muted, if they raise an alarm */
	struct tg_inventory_summary inventory;
	enum tg_suspect suspect;
	uint32_t suspect_switches;
	struct tg_port suspect_switch; /* one of them */
	uint64_t evicted;
	uint64_t evicted_traps;
	uint32_t disables_left; /* of max_disables, in this hour */
};

/* All that outlasts a restart. */
struct tg_snapshot {
	uint32_t version; /* of the file that it was read from */
	GArray *records; /* struct tg_record, one for each cable */
	struct tg_budget budget; /* in times since 1970 */
	struct tg_version_vector versions; /* every change up to these is in the records */
	uint32_t inventory; /* its version, which only a copy has */
};

/* Declares an empty one that lasts as long as its scope. */
#define TG_SNAPSHOT(name) \
	__attribute__((cleanup(tg_snapshot_clear))) struct tg_snapshot name = tg_snapshot_empty()

struct tg_snapshot tg_snapshot_empty(void);
void tg_snapshot_clear(struct tg_snapshot *snapshot);

static inline bool tg_snapshot_is_empty(const struct tg_snapshot *snapshot)
{
	return !snapshot->records->len && !snapshot->budget.count;
}

/* What each cable has counted since the history last asked. */
#define TG_COLLECTION_PAGE 32

enum tg_total {
	TG_TOTAL_TRAPS, /* one for each signal */
	TG_TOTAL_PEER_TRAPS = TG_TOTAL_TRAPS + TG_SIGNALS,
	TG_TOTAL_LOSSES = TG_TOTAL_PEER_TRAPS + TG_SIGNALS,
	TG_TOTAL_FORGIVEN, /* earlier losses, which turned out to be a switch's reset */
	TG_TOTAL_ERRORS, /* one for each kind, of both ends */
	TG_TOTALS = TG_TOTAL_ERRORS + TG_ERROR_KINDS,
};

struct tg_cable_totals {
	struct tg_port port, peer;
	uint64_t totals[TG_TOTALS];
};

/* One pass through the ledger, a page at a time. Zeroed at first. */
struct tg_collection {
	uint32_t cursor;
	bool done;
	bool noisy; /* some port may count on without any news of it */
	unsigned int count;
	struct tg_cable_totals cables[TG_COLLECTION_PAGE];
};

/* The ledger's clock at this moment, and how far it is ahead of the one on the wall. */
struct tg_moment {
	tg_time now;
	tg_time lead;
};

static inline tg_time tg_to_wall(tg_time time, struct tg_moment moment)
{
	return time == TG_NEVER ? 0 : tg_since(time, moment.lead);
}

static inline tg_time tg_from_wall(tg_time wall, struct tg_moment moment)
{
	return wall ? tg_after(wall, moment.lead) : 0;
}

static inline void tg_admin_convert_times(struct tg_admin_record *stored, struct tg_moment moment,
					  tg_time (*convert)(tg_time time, struct tg_moment moment))
{
	stored->since = convert(stored->since, moment);
	stored->probation_until = convert(stored->probation_until, moment);
	stored->muted_until = convert(stored->muted_until, moment);
	stored->disable_note.time = convert(stored->disable_note.time, moment);
	stored->mute_note.time = convert(stored->mute_note.time, moment);
	stored->drain_note.time = convert(stored->drain_note.time, moment);
}

#endif
