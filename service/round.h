/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Each time their thread wakes, its outputs take turns. A turn does what is due, and returns 0 or
 * a negative errno value. After a failure an output carries on where it was.
 */
#ifndef SERVICE_ROUND_H
#define SERVICE_ROUND_H

#include <stdatomic.h>

#include "service/claim.h"
#include "service/gate.h"

#define TG_RETRY_GAP (2 * TG_SEC)

enum tg_output {
	TG_OUTPUT_STATE,
	TG_OUTPUT_SYSLOG,
	TG_OUTPUT_JOURNAL,
	TG_OUTPUT_HISTORY,
	TG_OUTPUT_METRICS,
	TG_OUTPUTS,
};

struct tg_round {
	struct tg_gate *gate;
	struct tg_options options;
	tg_time now;
	tg_time next; /* when the next round is wanted */
	uint64_t latest; /* the last event of this round */
	bool urgent; /* nothing is put off: the options are new, or OpenSM exits */
	const char *place; /* a turn says here where it writes */
	struct tg_claim *claim; /* that of the output whose turn it is */
	atomic_bool *failing; /* by output, those of other threads too */
};

typedef int tg_turn_fn(void *data, struct tg_round *round);

static inline void tg_round_wake_at(struct tg_round *round, tg_time time)
{
	round->next = tg_earlier(round->next, time);
}

/* A turn that writes a file begins with this, and leaves the file alone if it fails. */
static inline int tg_round_claim(struct tg_round *round, const char *path)
{
	round->place = path;
	return tg_claim_take(round->claim, path);
}

static inline const char *tg_output_name(enum tg_output output)
{
	static const char *const names[TG_OUTPUTS] = { "state_file", "syslog", "journal",
						       "history_file", "metrics_file" };

	return names[output];
}

#endif
