/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The text of the state file, without any I/O. docs/outputs.md describes it. */
#ifndef RECORD_STATE_H
#define RECORD_STATE_H

#include "cable/budget.h"
#include "record/fields.h"
#include "record/record.h"

#define TG_STATE_VERSION 2
#define TG_STATE_MOST_LINE 32768
#define TG_STATE_MOST_MIB 32
#define TG_STATE_WHY_SIZE (TG_WHY_SIZE + 24)

/* All that outlasts a restart. */
struct tg_snapshot {
	uint32_t version; /* of the file that it was read from */
	GArray *records; /* struct tg_record, one for each cable */
	struct tg_budget budget; /* in times since 1970 */
	struct tg_stamps stamps; /* every change up to these is in the records */
};

enum tg_state_verdict {
	TG_STATE_GOOD,
	TG_STATE_DAMAGED,
	TG_STATE_NEWER,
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

/* Takes any bytes, in format 1 or 2. Fills an empty snapshot if they are good, or else says why. */
enum tg_state_verdict tg_state_parse(const char *text, size_t length, struct tg_snapshot *snapshot,
				     char why[TG_STATE_WHY_SIZE]);

/* In format 2. g_free() it. NULL without memory. */
char *tg_state_format(const struct tg_snapshot *snapshot);

#endif
