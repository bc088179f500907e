/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Something that the operator may want to know of, as a value that can be queued and printed. */
#ifndef CABLE_EVENT_H
#define CABLE_EVENT_H

#include <stdarg.h>

#include "cable/cause.h"
#include "cable/signal.h"
#include "fabric/port.h"
#include "trap/time.h"

#define TG_DETAIL_SIZE 256
#define TG_EVENT_NAME_SIZE 24
#define TG_EVENT_TEXT_SIZE 1024

/*
 * Each kind, with its name and its level in syslog. Those from ACTIVE to RECOVERED are routine. The
 * event of each cause follows NOISY, which is that of traps. DOWN also tells of a loss of link.
 */
/* clang-format off */
#define TG_EVENT_TABLE(ROW, CAUSE) \
	ROW(STARTED, "started", NOTICE) \
	ROW(STOPPED, "stopped", NOTICE) \
	ROW(OPTION, "option", WARNING) \
	ROW(ERROR, "error", ERR) \
	ROW(REJECTED, "rejected", WARNING) \
	ROW(STANDBY, "standby", NOTICE) \
	ROW(MASTER, "master", NOTICE) \
	ROW(ENGINE, "engine", WARNING) \
	ROW(SUSPECT, "suspect", WARNING) \
	ROW(GONE, "gone", ERR) \
	ROW(ACTIVE, "active", INFO) \
	ROW(QUIET, "quiet", INFO) \
	ROW(CHRONIC, "chronic", WARNING) \
	ROW(NOISY, "noisy", WARNING) \
	TG_CAUSE_TABLE(CAUSE) \
	ROW(UP, "up", INFO) \
	ROW(KEPT, "kept", WARNING) \
	ROW(SUMMARY, "summary", INFO) \
	ROW(HELD, "held", WARNING) \
	ROW(FOUND, "found", INFO) \
	ROW(IDENTIFIED, "identified", INFO) \
	ROW(COPIED, "copied", INFO) \
	ROW(SUBSCRIBER, "subscriber", WARNING) \
	ROW(RECOVERED, "recovered", INFO) \
	ROW(DISABLING, "disabling", NOTICE) \
	ROW(DISABLE_FAILED, "disable-failed", ERR) \
	ROW(DISABLED, "disabled", WARNING) \
	ROW(RELEASE_FAILED, "release-failed", ERR) \
	ROW(ENABLED, "enabled", NOTICE) \
	ROW(CHECKED, "checked", NOTICE) \
	ROW(DRAINED, "drained", NOTICE) \
	ROW(RESET, "reset", WARNING) \
	ROW(RECABLED, "recabled", NOTICE) \
	ROW(REPLACED, "replaced", NOTICE) \
	ROW(RECOGNISED, "recognised", WARNING) \
	ROW(CLOSED, "closed", NOTICE) \
	ROW(DISABLE, "disable", NOTICE) \
	ROW(DRAIN, "drain", NOTICE) \
	ROW(RELEASE, "release", NOTICE) \
	ROW(MUTE, "mute", NOTICE) \
	ROW(ACCEPT, "accept", NOTICE) \
	ROW(RELOAD, "reload", NOTICE)
/* clang-format on */

#define TG_EVENT_ID(id, ...) TG_EVENT_##id,
enum tg_event_kind {
	TG_EVENT_TABLE(TG_EVENT_ID, TG_EVENT_ID) TG_EVENT_KINDS,
	TG_EVENT_OTHER = TG_EVENT_KINDS, /* "missed", or that of a later release; see `name` */
};

/* What a cable does for the fabric. */
enum tg_oper_state {
	TG_OPER_IN_USE,
	TG_OPER_DRAINED,
	TG_OPER_DISABLED,
	TG_OPER_DOWN, /* and not merely at a host that is off */
	TG_OPER_STATES,
};

struct tg_event {
	uint64_t number;
	tg_time time; /* since 1970 */
	enum tg_event_kind kind;
	char name[TG_EVENT_NAME_SIZE]; /* only for TG_EVENT_OTHER */
	struct tg_port port; /* zero if it concerns no port */
	struct tg_port peer;
	uint64_t traps[TG_SIGNALS];
	bool muted;
	bool lasting; /* of DOWN: it tells of that cause, and not of a loss */
	bool ordered; /* by the operator with `uid` */
	uint32_t uid;
	uint64_t missed; /* how many lost events this one stands for */
	char detail[TG_DETAIL_SIZE];

	/* Only the history has these. */
	enum tg_oper_state oper; /* of the cable afterwards */
	bool refused; /* an order */
	bool down; /* a line has TG_OPER_DOWN as this key, since its states have fixed numbers */
};

/* Whether it comes of the fabric alone, so that a storm can bring thousands. Logs limit these. */
static inline bool tg_event_is_routine(enum tg_event_kind kind)
{
	return kind >= TG_EVENT_ACTIVE && kind <= TG_EVENT_RECOVERED;
}

/* The cause that the event announces, or TG_CAUSES. */
static inline enum tg_cause tg_event_cause(const struct tg_event *event)
{
	const enum tg_event_kind kind = event->kind;

	if (kind == TG_EVENT_CHRONIC)
		return TG_CAUSE_TRAPS;
	if (kind == TG_EVENT_DOWN)
		return event->oper == TG_OPER_DOWN ? TG_CAUSE_DOWN : TG_CAUSES;
	return kind >= TG_EVENT_NOISY && kind < TG_EVENT_NOISY + TG_CAUSES ? kind - TG_EVENT_NOISY :
									     TG_CAUSES;
}

/* Whether it is about the cable of `port`. `peer` is that cable's other end, or zero. */
bool tg_event_concerns(const struct tg_event *event, const struct tg_port *port,
		       const struct tg_port *peer);

/* Stands in for the events before `next` that an output was too slow for, as the last of them. */
struct tg_event tg_event_gap(const struct tg_event *next, uint64_t missed, const char *output);

/* Sets the detail, as text that is safe to print. */
__attribute__((format(printf, 2, 0))) void tg_event_describe(struct tg_event *event,
							     const char *format, va_list arguments);

/* Each is NULL beyond the last. */
const char *tg_oper_state_name(unsigned int value);
const char *tg_event_kind_name(unsigned int value);

enum tg_event_kind tg_event_kind_of(const char *name);
const char *tg_event_name(const struct tg_event *event);

/* One line, without a newline: the kind, both ends of the cable, the detail and the counts. */
void tg_event_format(char text[TG_EVENT_TEXT_SIZE], const struct tg_event *event);

#endif
