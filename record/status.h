/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The plugin's totals and its subscribers, as data. */
#ifndef RECORD_STATUS_H
#define RECORD_STATUS_H

#include <limits.h>

#include "cable/record.h"
#include "config/options.h"
#include "trap/outbox.h"

#define TG_VERSION_SIZE 32
#define TG_MOST_WARNINGS 8

enum tg_sm_state {
	TG_SM_NOT_ACTIVE,
	TG_SM_DISCOVERING,
	TG_SM_STANDBY,
	TG_SM_MASTER,
};

struct tg_routing_status {
	char engine[TG_VERSION_SIZE]; /* in use; empty if none is */
	/* The longest that we have held the subnet lock for writing, in microseconds. */
	uint64_t longest_hold; /* between routings */
	uint64_t longest_addition; /* to one of OpenSM's own routings */
};

struct tg_sm_record {
	struct tg_port port;
	enum tg_sm_state state;
	uint8_t priority;
	tg_time copied; /* when it last had all our records, since 1970; 0 if never */
};

/* This SM's copy of the master's records. */
struct tg_copy_status {
	tg_time time; /* when it was last known to be whole, since 1970; 0 if there is none */
	uint16_t lid; /* of the SM that was asked last */
	char failure[TG_REASON_SIZE]; /* of the last try */
};

enum tg_warning_kind {
	TG_WARNING_STATE_FILE,
	TG_WARNING_MASTER_PLUGIN,
	TG_WARNING_UNWATCHED,
	TG_WARNING_PLAN,
	TG_WARNING_DISCOVERY,
	TG_WARNING_KINDS,
};

/* A lasting fault. It carries its own text, so that a command can show one it does not know. */
/* How the message begins while `watch` cannot discover the fabric at all. */
#define TG_CUT_OFF_TEXT "no cable is watched: "

struct tg_warning {
	char name[TG_VERSION_SIZE];
	tg_time since; /* since 1970 */
	char message[TG_DETAIL_SIZE + TG_PATH_SIZE];
	char advice[TG_DETAIL_SIZE];
};

struct tg_status {
	char plugin_version[TG_VERSION_SIZE];
	tg_time started; /* since 1970 */
	uint32_t pid;
	bool watch; /* this is trapguard watch, and the SM is another process */
	char config_file[PATH_MAX]; /* OpenSM's, or empty */
	struct tg_options options;
	char unmatched[TG_LIST_SIZE]; /* the entries of `protect` that match no port */
	struct tg_warning warnings[TG_MOST_WARNINGS];
	unsigned int warning_count;

	uint64_t sm_guid;
	uint16_t sm_lid;
	enum tg_sm_state sm_state;
	uint8_t sm_priority;
	uint8_t subnet_timeout;
	char routing_engine[TG_DETAIL_SIZE]; /* OpenSM's list as it was given, or empty */
	struct tg_sm_record other_sms[TG_MOST_SMS];
	unsigned int other_sm_count;
	struct tg_copy_status copy;
	bool babbling_port_policy;
	bool sweep_on_trap;
	bool perfmgr;
	struct tg_routing_status routing;

	struct tg_summary summary;

	struct tg_outbox_counts reports;
	uint32_t in_flight;
	uint64_t waiting;
	uint32_t subscribers;
	uint32_t silent_subscribers;
};

struct tg_subscriber_record {
	struct tg_port port; /* its GUID is 0 if it has left the subnet */
	uint32_t qpn;
	enum tg_standing standing;
	uint32_t subscriptions;
	uint32_t in_flight;
	uint32_t waiting;
	uint64_t sent;
	uint64_t answered;
	uint64_t failed;
	uint64_t no_pkey;
};

/* Each is NULL beyond the last. */
const char *tg_sm_state_name(unsigned int value);
const char *tg_trap_outcome_name(unsigned int value);
const char *tg_standing_name(unsigned int value);
const char *tg_warning_name(unsigned int value);

bool tg_status_warns(const struct tg_status *status, enum tg_warning_kind kind);

#endif
