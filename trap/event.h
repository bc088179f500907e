/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Something that the operator may want to know of, as a value that can be queued and printed. */
#ifndef TRAP_EVENT_H
#define TRAP_EVENT_H

#include "trap/port.h"

#define TG_NAME_SIZE 128 /* a description has 64 bytes; a node name map may give more */
#define TG_DETAIL_SIZE 256
#define TG_EVENT_TEXT_SIZE 1024

struct tg_end {
	uint64_t guid; /* 0 if the end is not known */
	uint16_t lid;
	uint8_t port;
	char name[TG_NAME_SIZE];
};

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
	TG_EVENT_ACTIVE,
	TG_EVENT_NOISY,
	TG_EVENT_KEPT,
	TG_EVENT_SUMMARY,
	TG_EVENT_DISABLING,
	TG_EVENT_DISABLE_FAILED,
	TG_EVENT_DISABLED,
	TG_EVENT_ENABLED,
	TG_EVENT_RECOVERED,
	TG_EVENT_KINDS,
};

struct tg_event {
	enum tg_event_kind kind;
	struct tg_cable cable; /* zero if it concerns no port */
	uint64_t traps[TG_TRAP_KINDS];
	char detail[TG_DETAIL_SIZE];
};

const char *tg_event_name(enum tg_event_kind kind);

/* One line, without a newline: the kind, both ends of the cable, the detail and the counts. */
void tg_event_format(char text[TG_EVENT_TEXT_SIZE], const struct tg_event *event);

#endif
