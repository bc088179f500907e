/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Each time their thread wakes, the outputs take turns. An output's turn is one function, which
 * does what is due and returns 0 or a negative errno value. After a failure it gets no turn for a
 * while, and then carries on where it was.
 */
#ifndef SERVICE_OUTPUTS_ROUND_H
#define SERVICE_OUTPUTS_ROUND_H

#include "service/outputs-gate.h"

enum tg_output {
	TG_OUTPUT_STATE, /* first, since it matters most */
	TG_OUTPUT_SYSLOG,
	TG_OUTPUT_JOURNAL,
	TG_OUTPUT_METRICS,
	TG_OUTPUTS,
};

struct tg_round {
	struct tg_gate *gate;
	struct tg_options options;
	tg_time now; /* CLOCK_MONOTONIC */
	tg_time next; /* when the next round is wanted */
	uint64_t latest; /* the last event of this round */
	uint64_t links_changed; /* the last event that may have changed the disabled links */
	bool urgent; /* nothing is put off: the options are new, or OpenSM exits */
	bool failing[TG_OUTPUTS];
};

static inline void tg_round_wake_at(struct tg_round *round, tg_time time)
{
	round->next = tg_earlier(round->next, time);
}

static inline const char *tg_output_name(enum tg_output output)
{
	static const char *const names[TG_OUTPUTS] = { "state_file", "syslog", "journal",
						       "metrics_file" };

	return names[output];
}

#endif
