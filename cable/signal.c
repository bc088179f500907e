// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/signal.h"

_Static_assert(TG_SIGNALS == TG_TRAP_KINDS, "the policy takes every signal for a trap");

const struct tg_signal_row tg_signals[TG_SIGNALS] = {
	[TG_SIGNAL_INTEGRITY] = { "129", 129 },
	[TG_SIGNAL_OVERRUN] = { "130", 130 },
	[TG_SIGNAL_WATCHDOG] = { "131", 131 },
};

const char *tg_signal_key(unsigned int signal)
{
	return signal < TG_SIGNALS ? tg_signals[signal].key : NULL;
}
