/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * What the operator's services can ask of the plugin. They know nothing of OpenSM.
 *
 * Each call copies what it returns, and may wait for OpenSM's subnet lock, so none may be made on
 * one of OpenSM's threads. Times are nanoseconds since 1970, or 0 for never.
 */
#ifndef SERVICE_BACKEND_H
#define SERVICE_BACKEND_H

#include "config/options.h"
#include "config/port-spec.h"
#include "trap/outbox.h"

/* The states that the operator sees, from best to worst. */
enum tg_shown {
	TG_SHOWN_QUIET,
	TG_SHOWN_ACTIVE,
	TG_SHOWN_NOISY,
	TG_SHOWN_HELD,
	TG_SHOWN_DISABLED,
	TG_SHOWN_STATES,
};

/* What became of a trap. Each that was received has exactly one fate. */
enum tg_fate {
	TG_FATE_REPORTED,
	TG_FATE_HELD_BACK,
	TG_FATE_UNTRACKED,
	TG_FATE_UNKNOWN_LID,
	TG_FATE_FOREIGN,
	TG_FATE_NO_SUCH_PORT,
	TG_FATES,
};

enum tg_sm_state {
	TG_SM_NOT_ACTIVE,
	TG_SM_DISCOVERING,
	TG_SM_STANDBY,
	TG_SM_MASTER,
};

struct tg_status {
	struct tg_options options;
	uint64_t sm_guid;
	uint16_t sm_lid;
	enum tg_sm_state sm_state;
	bool babbling_port_policy;
	bool sweep_on_trap;
	tg_time started;

	uint64_t received;
	uint64_t fates[TG_FATES];
	uint32_t ports[TG_SHOWN_STATES];
	uint32_t chronic; /* and not muted */
	uint32_t muted;
	uint32_t unmuted[TG_SHOWN_STATES];
	uint64_t evicted;
	uint64_t evicted_traps;
	uint32_t disables_left; /* of max_disables, in this hour */

	struct tg_outbox_counts reports;
	uint32_t in_flight;
	uint64_t waiting;
	uint32_t subscribers;
	uint32_t silent_subscribers;
};

struct tg_row {
	struct tg_cable cable;
	enum tg_shown state;
	char reason[TG_REASON_SIZE]; /* why it is held or disabled */
	bool chronic;
	bool routed_around;
	tg_time first; /* trap */
	tg_time last;
	tg_time since; /* the start of its run, or when it was disabled */
	tg_time muted_until;
	tg_time release_at;
	double rate; /* traps a second, over the last few seconds */
	uint32_t run;
	uint64_t traps[TG_TRAP_KINDS];
	uint64_t reported[TG_TRAP_KINDS]; /* notices raised, reminders too */
	uint64_t sent[TG_TRAP_KINDS]; /* Reports, to all subscribers together */
	enum tg_shown peer_state;
	uint64_t peer_traps[TG_TRAP_KINDS];
};

struct tg_subscriber_row {
	struct tg_end end; /* its GUID is 0 if the port has left the subnet */
	uint32_t qpn;
	enum tg_standing standing;
	uint32_t subscriptions;
	uint32_t in_flight;
	uint32_t waiting;
	uint64_t sent;
	uint64_t answered;
	uint64_t failed;
};

/* A disabled link, as it is kept across restarts. */
struct tg_record {
	struct tg_row row; /* cable, reason, first, last, since and the counts matter */
	bool at_peer; /* the peer is the end that is switched off */
	bool ordered; /* by an operator, and so never released automatically */
	uint8_t relapses;
};

enum tg_order_kind {
	TG_ORDER_DISABLE,
	TG_ORDER_RELEASE,
	TG_ORDER_MUTE,
};

struct tg_order {
	enum tg_order_kind kind;
	uint64_t guid;
	uint8_t port;
	uint32_t uid;
	tg_time duration; /* of a mute; 0 ends it */
	const char *note; /* the operator's own words, or NULL */
};

struct tg_backend {
	void *context;
	const char *config_file; /* OpenSM's, or NULL */
	const char *cache_folder; /* where OpenSM keeps guid2lid */
	uint64_t sm_guid;

	void (*status)(void *context, struct tg_status *status);

	/* Each fills up to `room` rows and moves `cursor`, which starts at 0. 0 means the end. */
	size_t (*ports)(void *context, uint32_t *cursor, struct tg_row *rows, size_t room);
	size_t (*subscribers)(void *context, uint32_t *cursor, struct tg_subscriber_row *rows,
			      size_t room);
	size_t (*records)(void *context, uint32_t *cursor, struct tg_record *records, size_t room);

	/* Returns how many ports match best, trapped or not, and fills up to `room` of them. */
	size_t (*find)(void *context, const struct tg_port_spec *spec, struct tg_row *rows,
		       size_t room);

	/*
	 * Says in `outcome` what it did, or why it refused. A link shows as disabled, or stops
	 * doing so, once its port has confirmed it.
	 */
	bool (*order)(void *context, const struct tg_order *order, char outcome[TG_DETAIL_SIZE]);

	void (*restore)(void *context, const struct tg_record *record);

	/* Puts in force all but max_ports and max_subscribers, which need a restart. */
	void (*configure)(void *context, const struct tg_options *options);

	/* Logs the event, gives it its time, and passes it to tg_services_publish(). Any thread. */
	void (*publish)(void *context, struct tg_event *event);
};

#endif
