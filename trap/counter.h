/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What two readings of a port's counter mean. */
#ifndef TRAP_COUNTER_H
#define TRAP_COUNTER_H

#include <stdint.h>

enum tg_trend {
	TG_TREND_STEADY,
	TG_TREND_GREW,
	TG_TREND_STUCK, /* at its maximum, so it may have grown by more than the delta */
	TG_TREND_WRAPPED,
	TG_TREND_RESET, /* its growth is not known, and the delta is 0 */
};

struct tg_counter_change {
	enum tg_trend trend;
	uint64_t delta;
};

/* No smaller reading gives a delta above this, nor above a quarter of the counter's range. */
#define TG_LARGEST_WRAP 65536

/* Between two readings of a counter that is 1 to 64 bits wide. */
struct tg_counter_change tg_counter_change(uint64_t before, uint64_t after, unsigned int bits);

const char *tg_trend_name(enum tg_trend trend);

#endif
