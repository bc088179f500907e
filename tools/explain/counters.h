/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A port's counters: which attribute holds each. */
#ifndef TOOLS_EXPLAIN_COUNTERS_H
#define TOOLS_EXPLAIN_COUNTERS_H

#include <stdbool.h>
#include <stdint.h>

#include "trap/counter.h"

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

/* As in Linux's sysfs. */
const char *tg_counter_name(enum tg_counter counter);

/* Whether a port with this set of capabilities may be asked for PortCountersExtended. */
bool tg_counters_have_extended(unsigned int capabilities);

/* Takes each counter from the widest attribute that the port fills in. `extended` may be NULL. */
void tg_counters_decode(struct tg_counters *counters, unsigned int capabilities, uint8_t *basic,
			uint8_t *extended);

#endif
