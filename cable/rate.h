/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A recent rate in four bytes: a count that loses a quarter with each tick of about a second. */
#ifndef CABLE_RATE_H
#define CABLE_RATE_H

#include "trap/time.h"

#define TG_TICK_BITS 30
#define TG_TICK ((tg_time)1 << TG_TICK_BITS)
#define TG_TICKS_KEPT 64

/* The count as it stands at `now`, if it was `level` at `then`. */
static inline float tg_rate_decay(float level, tg_time then, tg_time now)
{
	tg_time ticks = tg_since(now >> TG_TICK_BITS, then >> TG_TICK_BITS);

	if (ticks > TG_TICKS_KEPT)
		return 0;
	while (ticks--)
		level *= 0.75f;
	return level;
}

/* Events a second. At a steady rate the count holds three ticks' worth, and this tick's so far. */
static inline double tg_rate_read(float level, tg_time then, tg_time now)
{
	return tg_rate_decay(level, then, now) * (double)TG_SEC /
	       (double)(3 * TG_TICK + now % TG_TICK);
}

#endif
