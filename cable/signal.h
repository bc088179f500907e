/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The signs of a bad cable. Whatever counts, stores or shows them goes by this table. */
#ifndef CABLE_SIGNAL_H
#define CABLE_SIGNAL_H

#include "trap/notice.h"

/* The traps come first, so that a trap's signal is its kind. */
enum tg_signal {
	TG_SIGNAL_INTEGRITY,
	TG_SIGNAL_OVERRUN,
	TG_SIGNAL_WATCHDOG,
	TG_SIGNALS,
};

struct tg_signal_row {
	const char *key; /* in JSON, metrics, logs and the heads of tables */
	uint16_t trap;
};

extern const struct tg_signal_row tg_signals[TG_SIGNALS];

/* NULL beyond the last. */
const char *tg_signal_key(unsigned int signal);

static inline uint64_t tg_signals_total(const uint64_t counts[TG_SIGNALS])
{
	uint64_t total = 0;

	for (unsigned int signal = 0; signal < TG_SIGNALS; signal++)
		total += counts[signal];
	return total;
}

#endif
