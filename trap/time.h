/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Time as a value: nanoseconds on any clock. The arithmetic saturates and never wraps. */
#ifndef TRAP_TIME_H
#define TRAP_TIME_H

#include <stdbool.h>
#include <stdint.h>

typedef uint64_t tg_time;

#define TG_USEC ((tg_time)1000)
#define TG_MSEC (1000 * TG_USEC)
#define TG_SEC (1000 * TG_MSEC)
#define TG_MINUTE (60 * TG_SEC)
#define TG_HOUR (60 * TG_MINUTE)
#define TG_NEVER UINT64_MAX

static inline tg_time tg_after(tg_time start, tg_time span)
{
	return start > TG_NEVER - span ? TG_NEVER : start + span;
}

/* Zero if the clock went back, as it seems to when two threads read it. */
static inline tg_time tg_since(tg_time now, tg_time then)
{
	return now > then ? now - then : 0;
}

static inline bool tg_is_due(tg_time deadline, tg_time now)
{
	return deadline <= now && deadline != TG_NEVER;
}

static inline tg_time tg_earlier(tg_time a, tg_time b)
{
	return a < b ? a : b;
}

static inline tg_time tg_later(tg_time a, tg_time b)
{
	return a > b ? a : b;
}

static inline tg_time tg_clamp(tg_time span, tg_time least, tg_time most)
{
	return tg_earlier(tg_later(span, least), most);
}

#endif
