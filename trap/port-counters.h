/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A port's error counters on the wire, and the errors that its readings add up to. */
#ifndef TRAP_PORT_COUNTERS_H
#define TRAP_PORT_COUNTERS_H

#include <stdbool.h>
#include <stdint.h>

#include "trap/error-rate.h"

/* Of the performance class. */
enum tg_counter_attribute {
	TG_CLASS_PORT_INFO = 0x01,
	TG_PORT_COUNTERS = 0x12,
	TG_PORT_COUNTERS_EXTENDED = 0x1d,
	TG_RS_FEC_COUNTERS = 0x1f,
};

/* What a node has besides PortCounters. */
enum tg_counter_set {
	TG_HAS_WIDE_ERRORS = 1 << 0,
	TG_HAS_FEC_COUNTERS = 1 << 1,
};

/* One reading. Each set has a bit for each kind of error. */
struct tg_counts {
	tg_time when; /* 0 if there is none */
	uint64_t errors[TG_ERROR_KINDS];
	uint64_t link_downed;
	uint8_t kinds; /* that were read */
	uint8_t full; /* at their maximum, where they stop */
	/* Only of the SM's own readings. */
	bool to_be_cleared; /* by the SM, right after it */
	bool from_zero; /* the SM takes the counters to have been cleared since its last */
	float packets; /* received; only ours have them, to show a reset */
};

/* Some SMs read the counters too, and may clear them before we have seen them. */
enum tg_reader {
	TG_READ_BY_US,
	TG_READ_BY_SM,
	TG_READERS,
};

/* Zeroed at first. */
struct tg_tally {
	struct tg_counts last[TG_READERS];
	uint32_t told[TG_READERS][TG_ERROR_KINDS]; /* by the other reader, since that one's last */
	uint64_t totals[TG_ERROR_KINDS];
};

/* What is new in a reading, and in what time. */
struct tg_growth {
	uint64_t errors[TG_ERROR_KINDS];
	tg_time intervals[TG_ERROR_KINDS];
};

enum tg_tally_outcome {
	TG_FIRST_READING,
	TG_LINK_WAS_LOST, /* so the errors are those of its training, and do not count */
	TG_TALLIED,
};

unsigned int tg_counter_sets_decode(const uint8_t *class_port_info);

/* Adds the attribute's counters to the reading. False if they are another port's. */
bool tg_counts_decode(struct tg_counts *counts, uint16_t attribute, uint8_t port,
		      const uint8_t *data);

/* Fills in a request, which as a Set clears these kinds. Those of RS-FEC go together. */
void tg_counts_select(uint8_t *data, uint16_t attribute, uint8_t port, unsigned int kinds);

/* An error that both readers see counts once. */
enum tg_tally_outcome tg_tally_add(struct tg_tally *tally, enum tg_reader reader,
				   const struct tg_counts *counts, struct tg_growth *growth);

/* The next reading is a first one. */
void tg_tally_restart(struct tg_tally *tally);

#endif
