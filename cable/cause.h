/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The ways in which a cable goes bad. Whatever counts, stores or shows them goes by this table. */
#ifndef CABLE_CAUSE_H
#define CABLE_CAUSE_H

#include "trap/time.h"

#define TG_EVIDENCE_SIZE 96
#define TG_MOST_FLAPS 16 /* that flap_count may ask for */

/*
 * The causes besides traps. A row has the cause's name, which is also that of its event, of its
 * option on_NAME and of its file in cable/detect/; the option's default and the end of its help;
 * and the words that follow a count of such cables.
 */
#define TG_CAUSE_TABLE(ROW)                                                    \
	ROW(FLAPPING, flapping, "avoid", "a cable that flaps", "flapping")     \
	ROW(ERRORS, errors, "report", "one that counts errors", "with errors") \
	ROW(DEGRADED, degraded, "report", "one that trained narrow or slow", "degraded")

#define TG_CAUSE_ID(id, ...) TG_CAUSE_##id,

enum tg_cause {
	TG_CAUSE_TRAPS,
	TG_CAUSE_TABLE(TG_CAUSE_ID) TG_CAUSES,
};

/* What is done about one. Each includes those before it. */
enum tg_action {
	TG_REPORT,
	TG_AVOID,
	TG_DISABLE,
};

/* One cause, on one cable. */
struct tg_condition {
	tg_time since; /* 0 while it does not hold */
	tg_time last; /* when it last showed */
	tg_time ended;
	uint8_t relapses; /* in a row, each within a day of its end */
	char evidence[TG_EVIDENCE_SIZE];
};

/* What is suspected when many cables go bad together. */
enum tg_suspect {
	TG_SUSPECT_NOTHING,
	TG_SUSPECT_SWITCH,
	TG_SUSPECT_SETTING,
};

/* Each is NULL beyond the last. */
const char *tg_cause_name(unsigned int value);
const char *tg_suspect_name(unsigned int value);

#endif
