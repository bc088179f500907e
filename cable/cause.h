/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The ways in which a cable goes bad. Whatever counts, stores or shows them goes by this table. */
#ifndef CABLE_CAUSE_H
#define CABLE_CAUSE_H

#include "trap/time.h"

#define TG_EVIDENCE_SIZE 96
#define TG_SWAP_TEXT "a swap: exchange " /* how that evidence begins */
#define TG_MOST_FLAPS 16 /* that flap_count may ask for */

/* The silence that ends a run of traps, as in OpenSM. */
#define TG_ACTIVE_GAP (5 * TG_SEC)
#define TG_NOISY_GAP (60 * TG_SEC)

/*
 * The causes besides traps. A row has the cause's name, which is also that of its event and of its
 * file in cable/detect/, and the words that follow a count of such cables. One that the policy can
 * act on also has the default of its option on_NAME, and the end of that option's help.
 */
/* clang-format off */
#define TG_ACTIONABLE_CAUSES(ROW) \
	ROW(FLAPPING, flapping, "flapping", "avoid", "a cable that flaps") \
	ROW(ERRORS, errors, "with errors", "report", "a cable that counts errors") \
	ROW(DEGRADED, degraded, "degraded", "report", "a link that is too narrow or too slow")
#define TG_CAUSE_TABLE(ROW) \
	TG_ACTIONABLE_CAUSES(ROW) \
	ROW(MISWIRED, miswired, "miswired") \
	ROW(REBOOTING, rebooting, "at a host that keeps rebooting") \
	ROW(DOWN, down, "down")
/* clang-format on */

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
	bool preexisting; /* the cable was found so, and was not seen to go bad */
	char evidence[TG_EVIDENCE_SIZE];
};

/* What is behind a cable that is down. */
enum tg_outage {
	TG_NO_OUTAGE,
	TG_OUTAGE_CABLE,
	TG_OUTAGE_SWITCH, /* which is gone */
	TG_OUTAGE_HOST, /* which is probably off; this and the next raise no alarm */
	TG_OUTAGE_MAINTENANCE, /* the cable is drained */
};

/* Those of the causes that call for the operator. */
static inline unsigned int tg_alarming_causes(unsigned int causes, enum tg_outage outage)
{
	return outage >= TG_OUTAGE_HOST ? causes & ~(1u << TG_CAUSE_DOWN) : causes;
}

/* What is suspected when many cables go bad together. */
enum tg_suspect {
	TG_SUSPECT_NOTHING,
	TG_SUSPECT_SWITCH,
	TG_SUSPECT_SETTING,
};

/* Each is NULL beyond the last. */
const char *tg_cause_name(unsigned int value);
const char *tg_outage_name(unsigned int value);
const char *tg_suspect_name(unsigned int value);

#endif
