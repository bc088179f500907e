/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The text of the state file, without any I/O. docs/files.md describes it. */
#ifndef RECORD_STATE_H
#define RECORD_STATE_H

#include "record/json.h"
#include "cable/budget.h"

#define TG_STATE_VERSION 2
#define TG_STATE_MOST_LINE 32768
#define TG_STATE_MOST_MIB 32
#define TG_STATE_WHY_SIZE (TG_WHY_SIZE + 24)

enum tg_state_result {
	TG_STATE_GOOD,
	TG_STATE_DAMAGED,
	TG_STATE_NEWER,
};

/* Takes any bytes, in format 1 or 2. Fills an empty snapshot if they are good, or else says why. */
enum tg_state_result tg_state_parse(const char *text, size_t length, struct tg_snapshot *snapshot,
				    char why[TG_STATE_WHY_SIZE]);

/* In format 2. g_free() it. NULL without memory. */
char *tg_state_format(const struct tg_snapshot *snapshot);

/* Fills a zeroed record. That format has no budget but its links, so the link is charged to it. */
bool tg_state_1_read(const json_t *json, struct tg_record *record, struct tg_budget *budget,
		     char why[TG_WHY_SIZE]);

#endif
