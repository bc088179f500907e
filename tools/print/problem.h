/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The one thing to say first about a cable, from either of its rows. */
#ifndef TOOLS_PRINT_PROBLEM_H
#define TOOLS_PRINT_PROBLEM_H

#include "cable/record.h"

/* The worst first. */
enum tg_problem {
	TG_PROBLEM_SWITCH_GONE,
	TG_PROBLEM_DISABLED,
	TG_PROBLEM_HELD,
	TG_PROBLEM_DOWN,
	TG_PROBLEM_MISWIRED,
	TG_PROBLEM_FLAPPING,
	TG_PROBLEM_ERRORS,
	TG_PROBLEM_DEGRADED,
	TG_PROBLEM_REBOOTING,
	TG_PROBLEM_NOISY,
	TG_PROBLEM_CHRONIC,
	TG_PROBLEM_RELAPSED,
	TG_PROBLEM_FAILED_CHECK,
	/* From here on the cable is not known to be bad. */
	TG_PROBLEM_FAILED_ORDER,
	TG_PROBLEM_PENDING,
	TG_PROBLEM_PROVING,
	TG_PROBLEM_JUST_DOWN,
	TG_PROBLEM_TRAINING,
	TG_PROBLEM_ACTIVE,
	TG_PROBLEM_DRAINED,
	TG_PROBLEM_HOST_OFF,
	TG_PROBLEM_FOUND_OFF,
	TG_NO_PROBLEM,
};

enum tg_problem tg_row_problem(const struct tg_record *row);

static inline bool tg_problem_is_fault(enum tg_problem problem)
{
	return problem <= TG_PROBLEM_FAILED_CHECK;
}

/* The problem in a word; "quiet" for none. */
const char *tg_row_state(const struct tg_record *row);

/* The cause that this word stands for, or TG_CAUSES. */
enum tg_cause tg_row_cause(const struct tg_record *row);

/* When the problem began, or 0. */
tg_time tg_row_since(const struct tg_record *row);

#endif
