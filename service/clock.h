/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The plugin's clock, which nobody can set, and its relation to the one on the wall. */
#ifndef SERVICE_CLOCK_H
#define SERVICE_CLOCK_H

#include <time.h>

#include "cable/record.h"

/* Leaves room for times before the machine started, which a state file brings. */
#define TG_CLOCK_BIAS ((tg_time)1 << 62)

static inline tg_time tg_read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * TG_SEC + now.tv_nsec;
}

static inline tg_time tg_now(void)
{
	return tg_read_clock(CLOCK_MONOTONIC) + TG_CLOCK_BIAS;
}

struct tg_moment tg_moment_now(void);

#endif
