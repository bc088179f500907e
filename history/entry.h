/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* One line of a history file. docs/history.md has the format. */
#ifndef HISTORY_ENTRY_H
#define HISTORY_ENTRY_H

#include <glib.h>

#include "cable/record.h"

#define TG_HISTORY_MAGIC "trapguard-history "
#define TG_HISTORY_VERSION 1
#define TG_HISTORY_HEADER TG_HISTORY_MAGIC G_STRINGIFY(TG_HISTORY_VERSION) "\n"
#define TG_ENTRY_SIZE 2048 /* no line is longer */

enum tg_entry_type {
	TG_ENTRY_EVENT,
	TG_ENTRY_KEPT, /* an event that a sum already includes */
	TG_ENTRY_COUNTS,
	TG_ENTRY_OUT, /* the cable was out of service when the plugin started */
	TG_ENTRY_SUM, /* replaces lines that were compacted */
	TG_ENTRY_TYPES,
};

enum tg_reliability {
	TG_NEVER_BAD,
	TG_HAS_BEEN_BAD, /* it has had a cause, or been disabled */
	TG_REPAIRED, /* and was put back in use after that */
	TG_RELIABILITIES,
};

/* What a cable has done in some time. */
struct tg_sum {
	tg_time from; /* 0 while nothing is in it */
	uint64_t totals[TG_TOTALS];
	tg_time out; /* of service */
	uint64_t disables;
	uint64_t repairs;
	uint64_t relapses;
	unsigned int causes; /* a bit for each */
};

/* Every type has the event's time and ends, and all but counts its operational state. */
struct tg_entry {
	enum tg_entry_type type;
	struct tg_event event;
	struct tg_sum sum;
	enum tg_reliability reliability; /* at the end of a sum */
	unsigned int file; /* which of those that are read together has it */
};

static inline bool tg_entry_is_event(const struct tg_entry *entry)
{
	return entry->type <= TG_ENTRY_KEPT;
}

/* Appends the line, with its newline. */
void tg_entry_format(GString *text, const struct tg_entry *entry);

/* Takes any bytes, without the newline. Texts are made safe to print. */
bool tg_entry_parse(struct tg_entry *entry, const char *line, size_t length);

#endif
