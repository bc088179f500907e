// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/clock.h"

#define TOLERANCE (20 * TG_MSEC)

/* The offset is kept until the wall clock is set, so that a time always converts alike. */
struct tg_moment tg_moment_now(void)
{
	static _Atomic tg_time kept;
	const tg_time before = tg_now(), wall = tg_read_clock(CLOCK_REALTIME), now = tg_now();
	tg_time lead = kept;

	if (lead + TOLERANCE < before - wall || now - wall + TOLERANCE < lead)
		kept = lead = now - wall;
	return (struct tg_moment){ now, lead };
}
