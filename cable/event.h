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

#define TG_CAUSE_EVENT(id, ...) TG_EVENT_##id,

enum tg_event_kind {
	TG_EVENT_STARTED,
	TG_EVENT_OPTION,
	TG_EVENT_ERROR,
	TG_EVENT_REJECTED,
	TG_EVENT_STANDBY,
	TG_EVENT_MASTER,
	TG_EVENT_ENGINE,
	TG_EVENT_SUSPECT,
	TG_EVENT_ACTIVE, /* the first that is routine */
	TG_EVENT_QUIET,
	TG_EVENT_CHRONIC,
	TG_EVENT_NOISY, /* the event of each cause follows, in the same order */
	TG_CAUSE_TABLE(TG_CAUSE_EVENT) TG_EVENT_DOWN,
	TG_EVENT_UP,
	TG_EVENT_KEPT,
	TG_EVENT_SUMMARY,
	TG_EVENT_HELD,
	TG_EVENT_FOUND,
	TG_EVENT_COPIED,
	TG_EVENT_SUBSCRIBER,
	TG_EVENT_RECOVERED, /* the last that is routine */
	TG_EVENT_DISABLING,
	TG_EVENT_DISABLE_FAILED,
	TG_EVENT_DISABLED,
	TG_EVENT_RELEASE_FAILED,
	TG_EVENT_ENABLED,
	TG_EVENT_DRAINED,
	TG_EVENT_RESET,
	TG_EVENT_RECABLED,
	TG_EVENT_CLOSED,
	TG_EVENT_DISABLE,
	TG_EVENT_DRAIN,
	TG_EVENT_RELEASE,
	TG_EVENT_MUTE,
	TG_EVENT_RELOAD,
	TG_EVENT_KINDS,
	TG_EVENT_OTHER = TG_EVENT_KINDS, /* "missed", or that of a later release; see `name` */
};

/* What a cable does for the fabric. */
enum tg_oper_state {
	TG_OPER_IN_USE,
	TG_OPER_DRAINED,
	TG_OPER_DISABLED,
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
	bool ordered; /* by the operator with `uid` */
	uint32_t uid;
	uint64_t missed; /* how many lost events this one stands for */
	char detail[TG_DETAIL_SIZE];

	/* Only the history has these. */
	enum tg_oper_state oper; /* of the cable afterwards */
	bool refused; /* an order */
};

/* Whether it comes of the fabric alone, so that a storm can bring thousands. Logs limit these. */
static inline bool tg_event_is_routine(enum tg_event_kind kind)
{
	return kind >= TG_EVENT_ACTIVE && kind <= TG_EVENT_RECOVERED;
}

/* The cause that an event of this kind announces, or TG_CAUSES. */
static inline enum tg_cause tg_event_cause(enum tg_event_kind kind)
{
	if (kind == TG_EVENT_CHRONIC)
		return TG_CAUSE_TRAPS;
	return kind >= TG_EVENT_NOISY && kind < TG_EVENT_DOWN ? kind - TG_EVENT_NOISY : TG_CAUSES;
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
const char *tg_oper_state_name(unsigned int oper);
const char *tg_event_kind_name(unsigned int kind);

enum tg_event_kind tg_event_kind_of(const char *name);
const char *tg_event_name(const struct tg_event *event);

/* One line, without a newline: the kind, both ends of the cable, the detail and the counts. */
void tg_event_format(char text[TG_EVENT_TEXT_SIZE], const struct tg_event *event);

#endif
