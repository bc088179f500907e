/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The plugin's clock, which nobody can set, and its relation to the one on the wall. */
#ifndef PLUGIN_CLOCK_H
#define PLUGIN_CLOCK_H

#include <time.h>

#include "trap/time.h"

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

static inline tg_time tg_clock_lead(void)
{
	return tg_now() - tg_read_clock(CLOCK_REALTIME);
}

/* Both give 0 for never. */
static inline tg_time tg_to_wall(tg_time time)
{
	return time == TG_NEVER ? 0 : tg_since(time, tg_clock_lead());
}

/* For a time in the past. */
static inline tg_time tg_from_wall(tg_time wall)
{
	return wall ? tg_earlier(tg_after(wall, tg_clock_lead()), tg_now()) : 0;
}

#endif
