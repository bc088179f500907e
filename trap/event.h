/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Something that the operator may want to know of, as a value that can be queued and printed. */
#ifndef TRAP_EVENT_H
#define TRAP_EVENT_H

#include <stdarg.h>

#include "trap/port.h"

#define TG_NAME_SIZE 128 /* a description has 64 bytes; a node name map may give more */
#define TG_REASON_SIZE 128
#define TG_DETAIL_SIZE 256
#define TG_EVENT_TEXT_SIZE 1024

struct tg_end {
	uint64_t guid; /* 0 if the end is not known */
	uint64_t node_guid; /* what a node name map goes by */
	uint16_t lid;
	uint8_t lmc;
	uint8_t port;
	char name[TG_NAME_SIZE];
};

static inline bool tg_is_end(const struct tg_end *end, uint64_t guid, uint8_t port)
{
	return guid && end->guid == guid && end->port == port;
}

struct tg_cable {
	struct tg_end end;
	struct tg_end peer;
};

enum tg_event_kind {
	TG_EVENT_STARTED,
	TG_EVENT_OPTION,
	TG_EVENT_ERROR,
	TG_EVENT_REJECTED,
	TG_EVENT_STANDBY,
	TG_EVENT_ACTIVE, /* the first that is routine */
	TG_EVENT_CHRONIC,
	TG_EVENT_NOISY,
	TG_EVENT_KEPT,
	TG_EVENT_SUMMARY,
	TG_EVENT_HELD,
	TG_EVENT_RECOVERED, /* the last that is routine */
	TG_EVENT_DISABLING,
	TG_EVENT_DISABLE_FAILED,
	TG_EVENT_DISABLED,
	TG_EVENT_RELEASE_FAILED,
	TG_EVENT_ENABLED,
	TG_EVENT_DISABLE,
	TG_EVENT_RELEASE,
	TG_EVENT_MUTE,
	TG_EVENT_RELOAD,
	TG_EVENT_KINDS,
};

struct tg_event {
	uint64_t number;
	tg_time time; /* since 1970 */
	enum tg_event_kind kind;
	struct tg_cable cable; /* zero if it concerns no port */
	uint64_t traps[TG_TRAP_KINDS];
	bool muted;
	bool ordered; /* by the operator with `uid` */
	uint32_t uid;
	char detail[TG_DETAIL_SIZE];
};

/* Whether it comes of traps alone, so that a storm can bring thousands. Logs limit these. */
static inline bool tg_event_is_routine(enum tg_event_kind kind)
{
	return kind >= TG_EVENT_ACTIVE && kind <= TG_EVENT_RECOVERED;
}

/* Sets the detail, as text that is safe to print. */
__attribute__((format(printf, 2, 0))) void tg_event_describe(struct tg_event *event,
							     const char *format, va_list arguments);

const char *tg_event_name(enum tg_event_kind kind);

/* One line, without a newline: the kind, both ends of the cable, the detail and the counts. */
void tg_event_format(char text[TG_EVENT_TEXT_SIZE], const struct tg_event *event);

#endif
