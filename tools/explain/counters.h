/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A port's counters: which attribute holds each, and what two readings of one mean. */
#ifndef TOOLS_EXPLAIN_COUNTERS_H
#define TOOLS_EXPLAIN_COUNTERS_H

#include <stdbool.h>
#include <stdint.h>

enum tg_counter {
	TG_SYMBOL_ERRORS,
	TG_LINK_RECOVERIES,
	TG_INTEGRITY_ERRORS,
	TG_RECEIVE_ERRORS, /* the last that a bad cable raises directly */
	TG_LINK_DOWNED,
	TG_BUFFER_OVERRUNS,
	TG_REMOTE_ERRORS,
	TG_RELAY_ERRORS,
	TG_XMIT_DISCARDS,
	TG_XMIT_CONSTRAINT_ERRORS,
	TG_RECEIVE_CONSTRAINT_ERRORS,
	TG_VL15_DROPPED,
	TG_XMIT_WAIT,
	TG_PACKETS_RECEIVED,
	TG_COUNTERS,
};

struct tg_counters {
	uint64_t values[TG_COUNTERS];
	uint8_t bits[TG_COUNTERS]; /* 0 for one that was not read */
};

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

/* As in Linux's sysfs. */
const char *tg_counter_name(enum tg_counter counter);

/* Whether a port with this set of capabilities may be asked for PortCountersExtended. */
bool tg_counters_have_extended(unsigned int capabilities);

/* Takes each counter from the widest attribute that the port fills in. `extended` may be NULL. */
void tg_counters_decode(struct tg_counters *counters, unsigned int capabilities, uint8_t *basic,
			uint8_t *extended);

#endif
