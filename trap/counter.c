// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "trap/counter.h"

#include <glib.h>

/*
 * Counters are meant to stop at their maximum, and managers clear them as they near it. So a
 * smaller reading is a reset, unless it is a short step from just under the top to just over 0.
 */
struct tg_counter_change tg_counter_change(uint64_t before, uint64_t after, unsigned int bits)
{
	const uint64_t max = UINT64_MAX >> (64 - bits);
	const uint64_t step = (after - before) & max;

	if (after >= before) {
		if (after == max)
			return (struct tg_counter_change){ TG_TREND_STUCK, step };
		return (struct tg_counter_change){ step ? TG_TREND_GREW : TG_TREND_STEADY, step };
	}
	if (before != max && after != 0 && step <= MIN(max / 4, TG_LARGEST_WRAP))
		return (struct tg_counter_change){ TG_TREND_WRAPPED, step };
	return (struct tg_counter_change){ TG_TREND_RESET, 0 };
}

const char *tg_trend_name(enum tg_trend trend)
{
	static const char *const names[] = { "steady", "grew", "stuck", "wrapped", "reset" };

	return names[trend];
}
