// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "trap/port-counters.h"

#include <string.h>

#include "trap/wire.h"

/* In place of a kind. */
#define LINK_DOWNED TG_ERROR_KINDS
#define PACKETS (TG_ERROR_KINDS + 1)

enum offset {
	AT_PORT = 1,
	AT_SELECT = 2,
	AT_FEC_SELECT = 8,
	AT_CAPABILITIES = 2, /* these two are of ClassPortInfo */
	AT_CAPABILITIES_2 = 4, /* above five bits of a time */
};

static const struct counter {
	uint16_t attribute;
	uint8_t kind, offset, size;
	uint8_t select; /* its bit in CounterSelect */
} counters[] = {
	{ TG_PORT_COUNTERS, TG_ERRORS_SYMBOL, 4, 2, 0 },
	{ TG_PORT_COUNTERS, TG_ERRORS_RECOVERY, 6, 1, 1 },
	{ TG_PORT_COUNTERS, LINK_DOWNED, 7, 1, 2 },
	{ TG_PORT_COUNTERS, TG_ERRORS_RECEIVE, 8, 2, 3 },
	{ TG_PORT_COUNTERS, PACKETS, 36, 4, 0 },
	{ TG_PORT_COUNTERS_EXTENDED, PACKETS, 32, 8, 0 },
	{ TG_PORT_COUNTERS_EXTENDED, TG_ERRORS_SYMBOL, 72, 8, 0 },
	{ TG_PORT_COUNTERS_EXTENDED, TG_ERRORS_RECOVERY, 80, 8, 0 },
	{ TG_PORT_COUNTERS_EXTENDED, LINK_DOWNED, 88, 8, 0 },
	{ TG_PORT_COUNTERS_EXTENDED, TG_ERRORS_RECEIVE, 96, 8, 0 },
	{ TG_RS_FEC_COUNTERS, TG_ERRORS_UNCORRECTABLE, 144, 4, 0 },
};

#define EACH_COUNTER(of, each)                                                                    \
	for (const struct counter *(each) = counters; (each) < counters + G_N_ELEMENTS(counters); \
	     (each)++)                                                                            \
		if ((each)->attribute != (of)) {                                                  \
		} else

unsigned int tg_counter_sets_decode(const uint8_t *class_port_info)
{
	const bool wide = tg_get_be(class_port_info + AT_CAPABILITIES_2, 4) >> 5 & 1 << 1;
	const bool fec = tg_get_be(class_port_info + AT_CAPABILITIES, 2) & 1 << 14;

	return wide * TG_HAS_WIDE_ERRORS | fec * TG_HAS_FEC_COUNTERS;
}

bool tg_counts_decode(struct tg_counts *counts, uint16_t attribute, uint8_t port,
		      const uint8_t *data)
{
	if (data[AT_PORT] != port)
		return false;
	EACH_COUNTER (attribute, counter) {
		const uint64_t value = tg_get_be(data + counter->offset, counter->size);

		if (counter->kind == LINK_DOWNED)
			counts->link_downed = value;
		if (counter->kind == PACKETS)
			counts->packets = (float)value;
		if (counter->kind >= TG_ERROR_KINDS)
			continue;
		counts->errors[counter->kind] = value;
		counts->kinds |= 1 << counter->kind;
		if (counter->size < sizeof(value) && value + 1 == UINT64_C(1) << 8 * counter->size)
			counts->full |= 1 << counter->kind;
	}
	return true;
}

void tg_counts_select(uint8_t *data, uint16_t attribute, uint8_t port, unsigned int kinds)
{
	uint64_t select = 0;

	EACH_COUNTER (attribute, counter)
		select |= (uint64_t)(kinds >> counter->kind & 1) << counter->select;
	data[AT_PORT] = port;
	if (attribute == TG_RS_FEC_COUNTERS)
		tg_put_be(data + AT_FEC_SELECT, 8, select ? UINT64_MAX : 0);
	else
		tg_put_be(data + AT_SELECT, 2, select);
}

/* A counter that has fallen was cleared, and all that it has is new. */
static uint64_t growth_of(uint64_t before, uint64_t after, bool cleared)
{
	return cleared || after < before ? after : after - before;
}

enum tg_tally_outcome tg_tally_add(struct tg_tally *tally, enum tg_reader reader,
				   const struct tg_counts *counts, struct tg_growth *growth)
{
	const struct tg_counts before = tally->last[reader], *other = &tally->last[!reader];
	const bool cleared = before.to_be_cleared && counts->from_zero;
	const enum tg_tally_outcome outcome =
		!before.when						    ? TG_FIRST_READING :
		growth_of(before.link_downed, counts->link_downed, cleared) ? TG_LINK_WAS_LOST :
									      TG_TALLIED;

	*growth = (struct tg_growth){ 0 };
	for (enum tg_error_kind kind = 0; outcome == TG_TALLIED && kind < TG_ERROR_KINDS; kind++) {
		const uint64_t grown =
			growth_of(before.errors[kind], counts->errors[kind], cleared);
		uint32_t *told = &tally->told[!reader][kind];

		if (!((before.kinds & counts->kinds) >> kind & 1))
			continue;
		growth->errors[kind] = grown - MIN(grown, tally->told[reader][kind]);
		growth->intervals[kind] =
			tg_since(counts->when,
				 tg_later(before.when, other->kinds >> kind & 1 ? other->when : 0));
		tally->totals[kind] += growth->errors[kind];
		*told += MIN(growth->errors[kind], UINT32_MAX - *told);
	}
	tally->last[reader] = *counts;
	memset(tally->told[reader], 0, sizeof(tally->told[reader]));
	return outcome;
}

void tg_tally_restart(struct tg_tally *tally)
{
	memset(tally->last, 0, sizeof(tally->last));
}
