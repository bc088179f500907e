/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reads both ends of a cable twice, through libibmad. It changes nothing, counters included. */
#ifndef TOOLS_EXPLAIN_READINGS_H
#define TOOLS_EXPLAIN_READINGS_H

#include "fabric/port.h"
#include "tools/explain/counters.h"
#include "tools/explain/link.h"
#include "trap/time.h"
#include "standalone/keys.h"
#include "trap/registers.h"

#define TG_ENDS 2

struct tg_reading {
	struct tg_link link;
	struct tg_counters counters;
};

struct tg_evidence {
	/* Given by the caller. */
	struct tg_port port;
	const char *label; /* NAME/PORT, safe to print; NULL if there is no such end */

	const char *problem; /* why something was not read, or NULL */
	unsigned int capabilities;
	bool may_have_fdr10;
	struct tg_reading first, second;
	struct tg_figures figures;
};

/* Uses the port that tg_local_options chose. Each request has a time-out. */
void tg_read_ends(struct tg_evidence ends[TG_ENDS], tg_time interval, const struct tg_keys *keys,
		  bool registers);

static inline const struct tg_link *tg_latest_link(const struct tg_evidence *end)
{
	return end->second.link.known ? &end->second.link : &end->first.link;
}

/* The second reading, unless it lacks the counter or has it at another width. */
static inline const struct tg_counters *tg_latest_counters(const struct tg_evidence *end,
							   enum tg_counter counter)
{
	const struct tg_counters *first = &end->first.counters, *second = &end->second.counters;

	return first->bits[counter] == second->bits[counter] ? second : first;
}

/* False unless the counter was read twice, at one width. */
static inline bool tg_change_of(const struct tg_evidence *end, enum tg_counter counter,
				struct tg_counter_change *change)
{
	const struct tg_counters *first = &end->first.counters, *second = &end->second.counters;

	if (!first->bits[counter] || first->bits[counter] != second->bits[counter])
		return false;
	*change = tg_counter_change(first->values[counter], second->values[counter],
				    first->bits[counter]);
	return true;
}

#endif
